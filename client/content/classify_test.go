package content

import (
	"strings"
	"testing"
)

func TestClassifyJSONBelievesTheTypeThenTheNameThenTheText(t *testing.T) {
	for _, c := range []struct {
		mimeType, name, text string
		want                 JSONKind
	}{
		{"Application/LD+JSON; charset=utf-8", "a.txt", "broken", JSONDocument},
		{"text/markdown", "a.json", "{}", NotJSON},
		{"text/plain", "A.JSON", "broken", JSONDocument},
		{"", "a", `{"a": 1}`, JSONDocument},
		{"", "a", "[INFO] started", NotJSON},
		{"application/json", "a.ndjson", "{}", JSONLines},
		{"application/x-ndjson", "a", "", JSONLines},
		{"", "a", "{}\n{}\n", JSONLines},
	} {
		if got := ClassifyJSON(c.mimeType, c.name, c.text); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestLooksLikeJSONReadsOnlyTheStart(t *testing.T) {
	for text, want := range map[string]bool{
		"{}\n[1]":        true,
		`{"a": `:         false,
		"[INFO] started": false,
		"1":              false,
		"[" + strings.Repeat("1, ", 1000) + "oops": true,
	} {
		if got := LooksLikeJSON(text); got != want {
			t.Errorf("LooksLikeJSON(%.20q) = %v", text, got)
		}
	}
}
