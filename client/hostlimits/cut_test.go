package hostlimits

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

func TestADescriptionIsCutByCharactersAndNotBytes(t *testing.T) {
	for text, want := range map[string]int{
		"": 0, strings.Repeat("é", 2048): 0, strings.Repeat("é", 2049): 1, strings.Repeat("😀", 1025): 1,
		strings.Repeat("a", 4096): 1, strings.Repeat("a", 4097): 2,
	} {
		if cuts := OfDescription(text); len(cuts) != want {
			t.Errorf("%d bytes: %v", len(text), cuts)
		}
	}
}

func TestEachHostsFirstCutIsGiven(t *testing.T) {
	lines := func(count, width int) resource.Part {
		return resource.Part{Data: strings.Repeat(strings.Repeat("a", width-1)+"\n", count)}
	}
	embedded := lines(501, 2)
	embedded.URI = "demo://a"
	for _, c := range []struct {
		of     func(*resource.Reading, int) []Cut
		parts  []resource.Part
		tokens int
		want   string
	}{
		{OfResource, nil, 30_000, ""},
		{OfResource, []resource.Part{lines(500, 2)}, 0, ""},
		{OfResource, []resource.Part{lines(501, 2)}, 0, "VS Code cuts it at line 501 (after 500 lines)"},
		{OfResource, []resource.Part{{Data: lines(9000, 100).Data, Blob: true}}, 0, ""},
		{OfResult, []resource.Part{lines(501, 2)}, 0, ""},
		{OfResult, []resource.Part{embedded}, 0, "VS Code cuts it at line 501 (after 500 lines)"},
		{OfResult, []resource.Part{lines(2001, 2)}, 0, "OpenCode cuts it at line 2,001 (after 2,000 lines)"},
		{OfResult, []resource.Part{lines(210, 100), lines(210, 100)}, 0, ""},
		{
			OfResult, []resource.Part{lines(3000, 100)}, 75_000,
			"Gemini CLI cuts out its middle from line 81 (it keeps the first 8,000 and the last 32,000 characters); " +
				"OpenCode cuts it at line 513 (after 51,200 bytes); " +
				"Claude Code cuts it at about line 1,001 (after 25,000 tokens)",
		},
	} {
		if got := Describe(c.of(&resource.Reading{Parts: c.parts}, c.tokens)); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestTheManualHasEveryLimitWithItsSource(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cost.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.ReplaceAll(string(manual), "`", ""), "\n")
	for _, limit := range slices.Concat(DescriptionLimits, ResultLimits) {
		states := func(row string) bool {
			return strings.HasPrefix(row, "| "+limit.Host+" |") && strings.Contains(row, limit.Source) &&
				strings.Contains(row, content.Count(limit.Max, string(limit.Unit))) && strings.Contains(row, limit.Date)
		}
		if !slices.ContainsFunc(rows, states) {
			t.Errorf("docs/cost.md lacks %+v", limit)
		}
	}
}
