package tree_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/tree"
)

func comparedLayout() *catalog.Layout {
	resources := catalog.NewTree()
	for _, path := range []string{"docs/guide.md", "docs/notes.md", "new/a.go", "top.txt", "moved.txt"} {
		resources.Add([]resource.Resource{{URI: prefix + path, Size: resource.UnknownSize}})
	}
	key := func(path string) catalog.Key { return catalog.Key{Kind: catalog.Resource, ID: prefix + path} }
	return catalog.NewLayout(catalog.Source{
		Name: "s", Tree: resources, Tools: []resource.Tool{{Name: "stays"}},
		Differences: catalog.Differences{
			Changes: map[catalog.Key]catalog.Change{
				key("docs/guide.md"): catalog.Changed, key("new/a.go"): catalog.Added,
				key("moved.txt"): catalog.Renamed, key("old/b.go"): catalog.Removed,
				{Kind: catalog.Tool, ID: "gone"}: catalog.Removed,
			},
			Resources: []*resource.Resource{{URI: prefix + "old/b.go", Size: resource.UnknownSize}},
			Tools:     []resource.Tool{{Name: "gone", Description: "It was"}},
		},
	})
}

func TestRowsShowHowTheyDiffer(t *testing.T) {
	p := open(t, 20)
	p.await(p.SetLayout(comparedLayout()))
	p.await(p.Do(keys.UnfoldTree))
	var got []string
	for _, line := range p.View(func(catalog.Key, bool) tree.Badges { return tree.Badges{} }) {
		got = append(got, strings.Join(strings.Fields(string([]rune(line.String())[1:])), " "))
	}
	want := []string{
		"~▾ x://r 6", "~ ▾ docs 2", "~ guide.md", "notes.md", "+ ▾ new 1", "+ a.go", "- ▾ old 1", "- b.go",
		"> moved.txt", "top.txt", "~▾ Tools 2", "stays", "- gone",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if last := len(p.Layout().Rows) - 1; p.Layout().Tool(last).Description != "It was" {
		t.Errorf("the removed tool is %v", p.Layout().Tool(last))
	}
}

func TestTheFilterChoosesByChange(t *testing.T) {
	layout := comparedLayout()
	for filter, want := range map[string]string{
		"diff:any":               "docs/guide.md new/a.go old/b.go moved.txt gone",
		"diff:":                  "docs/guide.md new/a.go old/b.go moved.txt gone",
		"diff:removed":           "old/b.go gone",
		"DIFF:ch":                "docs/guide.md",
		"!diff:any":              "docs/notes.md top.txt stays",
		"diff:any !diff:re *.go": "new/a.go",
	} {
		query, err := catalog.ParseQuery(filter)
		if err != nil {
			t.Fatal(err)
		}
		var paths []string
		for list := range layout.Select(t.Context(), query, catalog.ByName) {
			paths = nil
			for _, i := range list.Rows {
				paths = append(paths, list.Path(int(i)))
			}
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("%s chose %s", filter, got)
		}
	}
	if _, err := catalog.ParseQuery("diff:new"); err == nil || !strings.Contains(err.Error(), "diff:added") {
		t.Errorf("an unknown change gave %v", err)
	}
}
