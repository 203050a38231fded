package desktop

import (
	"cmp"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func TestFileNamesArePlain(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///p/a%20b.md":                        "a_b.md",
		"file:///p/Makefile":                        "Makefile",
		"demo://x/..%2F..%2F.bashrc":                "bashrc.json",
		"demo://x/-rf;$(reboot).sh":                 "rf___reboot_.sh",
		"db://main/users?page=2":                    "users.json",
		"demo://x/说明.txt":                           "说明.txt",
		"file:///p/12:30.log":                       "12_30.log",
		"urn:isbn:1":                                "urn_isbn_1.json",
		"demo://x/users/":                           "users.json",
		"demo://x/..":                               "resource.json",
		"x://" + strings.Repeat("é", 9000) + ".txt": strings.Repeat("é", 48) + ".txt",
	} {
		if got := FileName(resource.Part{URI: uri, MIMEType: "application/json; charset=utf-8"}); got != want {
			t.Errorf("%.60s is saved as %q, want %q", uri, got, want)
		}
	}
}

func TestTheSystemIsNeverAskedToOpenAProgram(t *testing.T) {
	t.Setenv("VISUAL", "myeditor --wait")
	if _, argv, isText, err := opener(resource.Part{URI: "x://run.desktop", Data: "[Desktop Entry]\n"}); err != nil ||
		!isText || argv[0] != "myeditor" {
		t.Errorf("text goes to %q (%v)", argv, err)
	}
	if name, _, _, err := opener(resource.Part{
		URI: "x://cat.exe", Data: "\x89PNG\r\n\x1a\n\x00\x00", Blob: true,
	}); err != nil || name != "cat.png" {
		t.Errorf("an image is opened as %q (%v)", name, err)
	}
	if _, argv, _, err := opener(resource.Part{
		URI: "x://cat.png", MIMEType: "image/png", Data: "MZ\x90\x00\x03\x00\x00\x00", Blob: true,
	}); err == nil {
		t.Errorf("a program goes to %q", argv)
	}
}

func TestANulIsNotHandedToTheWindowsClipboard(t *testing.T) {
	if checkCopyable("a\x00b", "windows") == nil {
		t.Error("a NUL is let through")
	}
	if err := cmp.Or(checkCopyable("ab", "windows"), checkCopyable("a\x00b", "linux")); err != nil {
		t.Error(err)
	}
}

func TestCopyingSaysWhenTheTerminalMayNotTakeIt(t *testing.T) {
	for _, c := range []struct {
		size     int
		onSystem bool
		want     string
	}{
		{safeForAnyTerminal, false, "Copied"}, {maxTerminal, false, "check the paste"},
		{10 * maxTerminal, false, "not copied"}, {10 * maxTerminal, true, "Copied"},
	} {
		if got := report("Copied it", c.size, c.onSystem); !strings.Contains(got.Text, c.want) {
			t.Errorf("%d bytes: %q, want %q", c.size, got.Text, c.want)
		}
	}
}
