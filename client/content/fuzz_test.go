package content

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func FuzzHunksRebuildTheNewText(f *testing.F) {
	f.Add("abcabba", "cbabac")
	f.Fuzz(func(t *testing.T, old, new string) {
		linePerByte := func(text string) (lines string) {
			return strings.Join(strings.Split(text, ""), "\n") + "\n"
		}
		old, new = linePerByte(old), linePerByte(new)
		if changed := changedLines(t, old, new); (changed == 0) != (old == new) {
			t.Fatalf("%d lines changed between %q and %q", changed, old, new)
		}
	})
}

func FuzzWordEditsRebuildBothTexts(f *testing.F) {
	f.Add("the tide\nis high", "the 潮 is\r\nlow\xff")
	f.Fuzz(func(t *testing.T, old, new string) {
		var before, after strings.Builder
		edits := WordEdits(t.Context(), old, new)
		for _, edit := range edits {
			before.WriteString(edit.Same + edit.Old)
			after.WriteString(edit.Same + edit.New)
		}
		if before.String() != old || after.String() != new {
			t.Fatalf("%q to %q gave %q", old, new, edits)
		}
	})
}

func FuzzJSONWithComments(f *testing.F) {
	f.Add(`{"a": [1, /* b */ "//",], // c` + "\n}")
	f.Add(`{"a":[1,"/*",{}],"b":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		standard := StandardJSON(text)
		if len(standard) != len(text) || strings.Count(standard, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%q became %q, with other offsets", text, standard)
		}
		if !jsontext.Value(text).IsValid() {
			return
		}
		if standard != text {
			t.Fatalf("%q is standard, but became %q", text, standard)
		}
		commented := "/* \" */" + text + "// ]"
		if got := StandardJSON(commented); strings.TrimSpace(got) != strings.TrimSpace(text) {
			t.Fatalf("%q became %q", commented, got)
		}
	})
}
