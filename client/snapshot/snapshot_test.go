package snapshot

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
)

// fixture is what the first release of snapshots wrote. Every later one must open it, so it must never be changed.
func fixture(t *testing.T) string {
	data, err := os.ReadFile("testdata/version1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "saved.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustOpen(t *testing.T, path string) *File {
	file, err := Open(path)
	if err != nil || !IsFile(path) {
		t.Fatalf("it does not open as a snapshot: %v", err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestVersion1OpensHoweverItWasCheckedOut(t *testing.T) {
	whole := fixture(t)
	for name, text := range map[string]string{
		"plain": whole, "BOM and CRLF": byteOrderMark + strings.ReplaceAll(whole, "\n", "\r\n"),
		"no last line break": strings.TrimSpace(whole), "blank last line": whole + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			file := mustOpen(t, save(t, text))
			about := file.About()
			if about.Name != "harbour" || about.Version != "3.1" || about.Label() != "masked; 1 unread" ||
				about.Instructions != "Read the tides first.\nThen moor." {
				t.Errorf("it is %+v", about)
			}
			for _, kind := range []Kind{Template, Tool, Prompt, Skill} {
				if got := file.Definitions(kind); len(got) != 1 {
					t.Errorf("the %ss are %v", kind, got)
				}
			}
			if got := file.Resources("harbour://"); len(got) != 9 {
				t.Errorf("the resources are %v", got)
			}
			for name, want := range map[string][]string{
				"tides.md": {"# Tides\r\nHigh water at noon.\nNo last line break ⚓"}, "empty": {""}, "none": nil,
				"latin.txt": {"ok\ncaf\xe9\n"}, "buoy.png": {"\x89PNG\r\n\x1a\n\x00\xff"},
				"parts": {"first\n", "second\n"}, "log?page=2": {"page two\n"},
			} {
				parts, err := file.Read("harbour://" + name)
				if err != nil || !slices.EqualFunc(
					parts, want, func(p resource.Part, s string) bool { return p.Data == s },
				) {
					t.Errorf("%s is %+v, %v", name, parts, err)
				}
			}
			if _, err := file.Read("harbour://torn"); !reflect.DeepEqual(err, &Failure{-32603, "the chart is torn"}) {
				t.Errorf("the recorded failure is %v", err)
			}
		})
	}
}

func TestVersion1OfAFolderOpens(t *testing.T) {
	file := mustOpen(t, "testdata/version1-folder.jsonl")
	parts, err := file.Read("mcp://file/src/a.txt")
	if about := file.About(); !about.Local || !about.Files || about.Label() != "masked; only *.txt" {
		t.Errorf("it is %+v", about)
	}
	if err != nil || parts[0].Data != "a\r\nb" {
		t.Errorf("the file is %+v, %v", parts, err)
	}
}

func TestAnyPartsReadBackExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "\n", "\r\n", "\r", `"`, `\`, "\x00", "\xff", "é", "\u2028", strings.Repeat("x", 150_000)}
	var parts []resource.Part
	for i := range 20 {
		part := resource.Part{URI: "demo://a", Blob: i%3 == 0, Meta: jsontext.Value(`{"n":1}`)}
		for range random.IntN(12) {
			part.Data += pieces[random.IntN(len(pieces))]
		}
		parts = append(parts, part)
	}
	parts = append(parts, resource.Part{URI: "demo://b", MIMEType: "text/plain", Data: strings.Repeat("y", 600_000)})
	var out strings.Builder
	writer := NewWriter(&out, &resource.Snapshot{})
	writer.Entry(Resource, `{"uri":"demo://a"}`)
	writer.Contents("demo://a", parts)
	if err := writer.End(); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		if !jsontext.Value(line).IsValid() {
			t.Fatalf("%.100q is not JSON", line)
		}
	}
	if got, err := mustOpen(t, save(t, out.String())).Read("demo://a"); !reflect.DeepEqual(got, parts) {
		t.Errorf("the parts differ; error: %v", err)
	}
}

func TestACutAnywhereIsNamed(t *testing.T) {
	whole := fixture(t)
	path := save(t, whole)
	for size := len(whole) - 2; size >= len(`{"format":"mcpv`); size-- {
		if whole[size-1] != '\n' && whole[size] != '\n' && size%7 != 0 {
			continue
		}
		if err := os.Truncate(path, int64(size)); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path); !errors.Is(err, ErrCut) || !IsFile(path) {
			t.Fatalf("cut after %q: %v", whole[max(0, size-20):size], err)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	whole := fixture(t)
	_, headless, _ := strings.Cut(whole, "\n")
	replace := func(old, new string) string { return strings.Replace(whole, old, new, 1) }
	for _, c := range []struct{ text, want string }{
		{replace("noon", "dusk"), "checksum does not match"},
		{replace(`{"text":"first\n"}`+"\n", ""), "checksum does not match"},
		{replace(`Then moor."`, `Then moor.`), "line 4 is not"},
		{replace(`{"tool"`, "<<<<<<< HEAD\n"+`{"tool"`), "line 6 starts a git merge conflict"},
		{"<<<<<<< HEAD\n" + whole + ">>>>>>> theirs\n", "line 1 starts a git merge conflict"},
		{replace(`"version":1,"masked":true`, `"version":2,"masked":"some"`), "has version 2"},
		{whole + whole, "goes on after its end"},
		{headless, "line 1 is not"},
		{replace(`{"format":`, "{\n  \"format\": "), "line 1 is not"},
		{utf16Mark + strings.Join(strings.Split(whole, ""), "\x00") + "\x00", "UTF-16"},
	} {
		path := save(t, c.text)
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), c.want) || !IsFile(path) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestOtherFilesAreNoSnapshots(t *testing.T) {
	for _, text := range []string{"", "{", `{"format":"mcpview-other"}`, "An example:\n```\n" + fixture(t) + "```\n"} {
		if IsContent(text) || IsFile(save(t, text)) {
			t.Errorf("%.40q is taken for one", text)
		}
	}
}

func TestAFileThatChangesWhileOpenGivesNoWrongContent(t *testing.T) {
	path := save(t, fixture(t))
	file := mustOpen(t, path)
	if err := os.WriteFile(path, []byte(strings.Replace(fixture(t), "noon", "dusk", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	if parts, err := file.Read("harbour://tides.md"); err == nil {
		t.Errorf("it gave %v", parts)
	}
}
