package details_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/paint"
)

var theme = themes.Default(true)

func wantText(t *testing.T, lines []paint.Line, wanted ...string) {
	t.Helper()
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.String() + "\n")
	}
	for _, want := range wanted {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
}

func itemWithMeta(meta string) details.Item {
	part := resource.Part{URI: "x://a", MIMEType: "text/csv", Data: "abc", Meta: jsontext.Value(meta)}
	return details.Item{
		Key: catalog.Key{Kind: catalog.Resource, ID: part.URI},
		Listed: resource.Resource{
			URI: part.URI, Name: "a", Description: "two\nlines", MIMEType: "text/plain", Size: 9,
		},
		Reading: &resource.Reading{Parts: []resource.Part{part}},
	}
}

func TestAnItemFitsItsHeightAndPrefersWhatWasReadToWhatWasListed(t *testing.T) {
	for _, height := range []int{2, 5, 6, 20} {
		lines := itemWithMeta("").Lines(theme, 60, height)
		wantText(t, lines, "two lines", "text/csv · 3 B")
		if len(lines) > height {
			t.Errorf("%d lines in %d", len(lines), height)
		}
	}
}

func TestOurOwnMetaIsSpeltOutAndAnyOtherIsShownAsItIs(t *testing.T) {
	for meta, want := range map[string]string{
		`{"mcpview/tags":["a","b"]}`:                                "#a #b",
		`{"mcpview/dropped":2000}`:                                  "! first 2.0 kB dropped",
		`{"mcpview/file":{"isRegularFile":true,"isReadable":true}}`: "read-only",
		`{"other":1}`:        `_meta {"other":1}`,
		`{"mcpview/tags":7}`: `_meta {"mcpview/tags":7}`,
	} {
		wantText(t, itemWithMeta(meta).Lines(theme, 60, 6), want)
	}
}

func TestAnOrdinaryFileHasNoTraits(t *testing.T) {
	meta := `{"mcpview/file":{"isRegularFile":true,"isReadable":true,"isWritable":true}}`
	for _, line := range itemWithMeta(meta).Lines(theme, 60, 6) {
		if text := strings.ToLower(line.String()); strings.Contains(text, "file") || strings.Contains(text, "able") {
			t.Errorf("it says %q", text)
		}
	}
}

func TestAFolderShowsEachChildsShareAndCountsTheRest(t *testing.T) {
	tree := catalog.NewTree()
	tree.Add([]resource.Resource{{URI: "x://r/d/a", Size: 50}, {URI: "x://r/b", Size: 25}, {URI: "x://r/c", Size: 25}})
	layout := catalog.NewLayout(catalog.Source{Name: "s", Tree: tree})
	wantText(t, details.Children(theme, layout, nil, 0, 48, 9), "1 resource · 50 B  ━━━━────", "25 B  ━━──────")
	wantText(t, details.Children(theme, layout, nil, 0, 48, 2), "… and 2 more")
}

func TestAnAgeHoldsForExactlyAsLongAsItSays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for age, want := range map[time.Duration]string{
			0: "just now", 59 * time.Second: "59 s ago", 90 * time.Second: "1 min ago", 150 * time.Minute: "2 h ago",
		} {
			then := time.Now().Add(-age)
			text, holds := details.Age(then)
			time.Sleep(holds - time.Nanosecond)
			justBefore, _ := details.Age(then)
			time.Sleep(time.Nanosecond)
			after, _ := details.Age(then)
			if text != want || justBefore != want || after == want {
				t.Errorf("%v is %q, then %q, then %q", age, text, justBefore, after)
			}
		}
	})
}
