package catalog

import (
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func TestWhereAndTheFilterChooseTheSame(t *testing.T) {
	entries := []resource.Resource{
		{URI: "file:///p/README.md", Size: 20_000},
		{URI: "file:///p/docs/a%20b.md", Size: 5},
		{URI: "note:docs/c.txt", Size: resource.UnknownSize},
	}
	layout := NewLayout(source(entries))
	for text, want := range map[string]int{
		"size>10k": 1, "!size>10k": 2, "size<1KiB": 1, "*.md": 2, "readme*": 1, "*.md size<10": 1, "a?b.*": 1,
		"docs/**": 1, "./docs/*": 1, "note:docs/*": 1, "**.txt": 1, "*": 3, "note:docs/**": 1, "{p,x}/*.md": 1,
	} {
		var where Where
		if err := where.Add(text); err != nil {
			t.Fatal(err)
		}
		held := 0
		for i := range entries {
			if where.HoldsIn(&Root{}, &entries[i]) {
				held++
			}
		}
		if filtered := len(selected(t, layout, text, ByName).Rows); held != want || filtered != want {
			t.Errorf("%q holds for %d and filters %d, want %d", text, held, filtered, want)
		}
	}
}

func TestWhereRefusesWhatTheFilterForgives(t *testing.T) {
	for _, text := range []string{"sise>10k", "size>", "size > 10k", "size>big", "readme", "*.{md", "!"} {
		if new(Where).Add(text) == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
