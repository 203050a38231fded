package views

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// A small document must not ask for much memory, whether it is then laid out or refused.
func TestMemoryIsInProportion(t *testing.T) {
	times := strings.Repeat
	header := func(columns int) string { return times("|a", columns) + "|\n" + times("|-", columns) + "|\n" }
	var keys, definitions strings.Builder
	for i := range 499 {
		fmt.Fprintf(&keys, `"k%d":1,`, i)
	}
	for i := range 5000 {
		fmt.Fprintf(&definitions, "[r%d]: /a\n", i)
	}
	link := "\n\n[r]: /" + times("x", 50_000) + "\n"
	for _, c := range []struct{ name, data, warning string }{
		{"short rows.md", header(400) + times("|x|\n", 4000), "cells"},
		{"many tables.md", times(header(400)+times("|x|\n", 100)+"\n", 40), "cells"},
		{"empty cells.md", header(400) + times(times("|", 401)+"\n", 2000), "cells"},
		{"columns.md", header(20_000), "columns"},
		{"long.md", header(8) + times(times("|word", 8)+"|\n", 5000), ""},
		{"wide.md", header(400) + times("|x|\n", 20), ""},
		{"tall cell.md", header(400) + "|" + times("word ", 40_000) + "|\n", "8 times"},
		{"pipes.md", header(1) + times("|`\\|`|\n", 30_000), "pipes"},
		{"references.md", times("[r] ", 10_000) + link, "8 times"},
		{"references in cells.md", header(1) + times("|[r]|\n", 10_000) + link, "8 times"},
		{"definitions.md", definitions.String(), ""},
		{"quoted breaks.md", times(">", 190) + " a\\\n" + times("a\\\n", 60_000), "8 times"},
		{"nested.md", times("- ", 50_000) + "a", "deep"},
		{"brackets.md", "a" + times("[", 20_000) + times("]", 20_000), ""},
		{"tall cell.html", "<table><tr>" + times("<td>a", 400) + "<td>" + times("word ", 40_000), "8 times"},
		{"spans.html", "<table>" + times("<tr><td colspan=99999999 rowspan=99999999>a", 2000), ""},
		{"indented lines.html", times("<blockquote>", 190) + "<pre>" + times("a\n", 200_000), "8 times"},
		{"one line.csv", "a,b\n1,2\n" + times(",", 4<<20), "columns"},
		{"ragged.csv", times("a,", 499) + "a\n" + times("x\n", 100_000), ""},
		{"sparse.json", "[{" + keys.String() + `"z":1}` + times(`,{"z":1}`, 20_000) + "]", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			rendered := open(t, c.name, c.data)
			runtime.ReadMemStats(&after)
			wantWarning(t, rendered, c.warning)
			if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 100 {
				t.Errorf("%d kB took %d MB", len(c.data)>>10, allocated)
			}
		})
	}
}
