package bundle

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcpview/mcpview/client/resource"
)

func TestASelectionOfTheFirstReleaseOpensHoweverItWasSaved(t *testing.T) {
	data, err := os.ReadFile("testdata/selection-1.txt")
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	want := []Entry{
		{"project", "file:///project/README.md", 0, 0, false, false},
		{"project", "file:///project/a b.go", 10, 20, false, false},
		{"", "docs://guide", 0, 0, false, false}, {"docs", "#odd\nuri", 3, 3, false, false},
	}
	for name, variant := range map[string]string{
		"plain": text, "BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": wide,
		"spaced": strings.ReplaceAll(text, "\n", " \n\n  "), "no last line break": strings.TrimSpace(text),
	} {
		if got, err := ReadSelection(strings.NewReader(variant)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %+v: %v", name, got, err)
		}
	}
}

func TestABadSelectionNamesItsLine(t *testing.T) {
	for _, line := range []string{
		"a\tb\t9-3", "a\tb\t0", "a\tb\tall", `{"name":"a"}`, `{"uri":`, strings.Repeat("a", 2*maxSelectionLine),
	} {
		if _, err := ReadSelection(strings.NewReader("a://b\n" + line)); err == nil ||
			!strings.HasPrefix(err.Error(), "line 2") {
			t.Errorf("%.20q: %v", line, err)
		}
	}
	if entries, err := ReadSelection(strings.NewReader(strings.Repeat("a", maxSelectionLine-1) +
		"\n")); len(entries) != 1 {
		t.Errorf("just under the limit: %v", err)
	}
}

func FuzzSelection(f *testing.F) {
	for _, seed := range []string{"a://b", " a\tb", "#a", "{\"uri\":\"a\\nb\"}", "a\u00a0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ReadSelection(strings.NewReader(text))
		uri := strings.ToValidUTF8(text, "?")
		if uri == "" {
			return
		}
		got, err := ReadSelection(strings.NewReader(Selection([]Item{
			{Resource: resource.Resource{URI: uri}, From: 1, To: 2},
		})))
		if err != nil || !slices.Equal(got, []Entry{{URI: uri, From: 1, To: 2}}) {
			t.Fatalf("%q came back as %+v: %v", uri, got, err)
		}
	})
}
