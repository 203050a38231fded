package details_test

import (
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/details"
)

func TestDetailsSayWhichHostCutsAToolsDescriptionOrResult(t *testing.T) {
	tool := details.Item{
		Key:    catalog.Key{Kind: catalog.Tool, ID: "search"},
		Listed: resource.Resource{Name: "search", Description: strings.Repeat("a", 5000)},
	}
	for _, height := range []int{2, 6} {
		wantText(t, tool.Lines(theme, 80, height), "Claude Code cuts its description after 4,096 characters")
	}

	tool.Reading = &resource.Reading{Parts: []resource.Part{{Data: strings.Repeat("a\n", 3000)}}}
	tool.Stat = &bundle.Stat{Cost: bundle.Cost{Tokens: 50_000}}
	wantText(t, tool.Lines(theme, 80, 6), "cut by Claude Code at line 1,501, OpenCode at line 2,001")
	wantText(t, tool.Everything(theme, 200), "Where hosts would cut the result", "about line 1,501", "truncate.ts")
}

func TestTwoNarrowLinesKeepTheCutAndOnlyWholeFigures(t *testing.T) {
	file := details.Item{
		Key:     catalog.Key{Kind: catalog.Resource, ID: "demo://a.md"},
		Listed:  resource.Resource{URI: "demo://a.md", Name: "a.md", MIMEType: "text/markdown"},
		Reading: &resource.Reading{Parts: []resource.Part{{Data: strings.Repeat("a\n", 600)}}},
		Stat:    &bundle.Stat{Cost: bundle.Cost{Tokens: 1200}},
	}
	lines := file.Lines(theme, 36, 2)
	if lines[0].String() != "a.md  cut by VS Code at line 501" || lines[1].String() != "text/markdown · 1,200 tokens" {
		t.Errorf("the lines are %q and %q", lines[0], lines[1])
	}
}
