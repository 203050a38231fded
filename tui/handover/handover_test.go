package handover

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/screen"
)

func named(uri string) bundle.Item { return bundle.Item{Resource: resource.Resource{URI: uri}} }

// built is a build of a plan in which only the ready items have been read.
func built(plan *bundle.Plan, ready ...bundle.Item) bundle.Build {
	build := bundle.Build{
		Plan: plan, Pending: len(plan.Items) - len(ready),
		Documents: map[bundle.ItemID]*bundle.Document{}, Bundle: &bundle.Bundle{},
	}
	for _, item := range ready {
		document := &bundle.Document{Item: item}
		build.Documents[item.ID()], build.Bundle.Documents = document, append(build.Bundle.Documents, document)
	}
	return build
}

func TestWhatIsServedWhileABuildIsOnItsWay(t *testing.T) {
	a, b, c, slow := named("a"), named("b"), named("c"), named("slow")
	first := &bundle.Plan{Items: []bundle.Item{a, b}}
	second := &bundle.Plan{Items: []bundle.Item{b, c, slow}}
	fitting := &bundle.Plan{Items: second.Items, Options: bundle.Options{Fit: true}}
	before := shown{first, built(first, a, b)}.toServe(served{})
	for name, test := range map[string]struct {
		now  shown
		want []string
	}{
		"a removal does not wait":           {shown{second, built(first, a, b)}, []string{"b"}},
		"a slow item holds up no other":     {shown{second, built(second, b, c)}, []string{"b", "c"}},
		"what may yet be dropped stays out": {shown{fitting, built(fitting, b, c)}, []string{"b"}},
	} {
		var got []string
		for _, item := range test.now.toServe(before).items {
			got = append(got, item.Resource.URI)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestReadsAreBoundedAndAllCounted(t *testing.T) {
	log := newReadLog()
	for i := range 3 * maxReads {
		log.add(embeddedserver.Access{Client: strings.Repeat("long", 1000), Tokens: 2}, fmt.Sprint("item", i))
	}
	for list := range log.follow(t.Context()) {
		newest := list.newest[0]
		if len(list.newest) != maxReads || list.count != 3*maxReads || list.tokens != 6*maxReads {
			t.Errorf("%d rows of %d reads and %d tokens", len(list.newest), list.count, list.tokens)
		}
		if newest.name != fmt.Sprint("item", 3*maxReads-1) || len(newest.client) > longestText {
			t.Errorf("the newest is %s, by a name of %d bytes", newest.name, len(newest.client))
		}
		break
	}
}

func TestThePaneFillsAnyAreaAndShowsWholeSnippets(t *testing.T) {
	s, err := startServer(t.Context(), nil, "test")
	if err != nil {
		t.Fatal(err)
	}
	s.reads.add(embeddedserver.Access{Client: "日本\x1b[2J\nclient", Tokens: 1200}, "src/main.go")
	s.reads.add(embeddedserver.Access{URI: strings.Repeat("x/", 900), Err: errors.New("not found")}, "")
	m := New(t.Context(), screen.Host{Theme: themes.Default(true), Keys: keys.Defaults()}, nil)
	m.server, m.snippets, m.reads = s, config.Snippets(s.url(), s.token), s.reads.readList
	draw := func(area Area) (text string) {
		m.Arrange(area)
		lines := m.View(area)
		for _, line := range lines {
			if line.Width() != area.Width || len(lines) != area.Height {
				t.Fatalf("%+v has %d lines, one of them %q", area, len(lines), line)
			}
			text += line.String() + "\n"
		}
		return text
	}
	for _, width := range []int{1, 3, 9, 40, 79, 80, 129, 130, 250} {
		for height := 1; height < 20; height++ {
			draw(Area{width, height, true})
			draw(Area{width, height, false})
		}
	}
	for i, snippet := range m.snippets {
		m.chosen = i
		text := draw(Area{80, 12, true})
		for word := range strings.FieldsSeq(snippet.Client + " " + snippet.Where + " " + snippet.Text) {
			if !strings.Contains(text, word) {
				t.Errorf("%q is not whole in\n%s", word, text)
			}
		}
	}
}
