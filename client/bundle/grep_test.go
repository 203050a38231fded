package bundle

import (
	"regexp"
	"slices"
	"testing"

	"github.com/mcpview/mcpview/client"
)

func TestGrepSearchesTheLinesOfTextParts(t *testing.T) {
	item := textItem("a", "one\r\ntwo\r\n")
	item.Fixed.Parts = append(item.Fixed.Parts, client.Part{Data: "\x00two", Blob: true}, client.Part{Data: "\xff\xfe2\x00 \x00T\x00W\x00O\x00", Blob: true})
	got := slices.Collect(Grep(t.Context(), regexp.MustCompile(`(?i)two$`), slices.Values([]Item{item, textItem("b", "three")})))
	if want := []Hit{{2, 0, 2, "two", 0, 3}, {3, 2, 1, "2 TWO", 2, 5}}; len(got) != 2 || !slices.Equal(got[0].Hits, want) || got[1].Hits != nil {
		t.Errorf("got %+v", got)
	}
}

func FuzzTheNeedleNeverHidesAMatch(f *testing.F) {
	f.Add(`(?i)task_é`, "TAſK_É")
	f.Add(`a(bc)+|d`, "d")
	f.Add(`x\x{FFFD}y?z`, "x\xffz")
	f.Add(`(?i)@\[`, "@[")
	f.Fuzz(func(t *testing.T, expression, line string) {
		if pattern, err := regexp.Compile(expression); err == nil && pattern.MatchString(line) && !requiredText(pattern).in(line) {
			t.Fatalf("%q matches %q, which lacks %+v", expression, line, requiredText(pattern))
		}
	})
}
