package search

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/screen"
)

func textItem(uri, text string) bundle.Item {
	return bundle.Item{
		Resource: resource.Resource{URI: uri}, Fixed: &resource.Reading{Parts: []resource.Part{{Data: text}}},
	}
}

func oneEach(items ...bundle.Item) Resources {
	all := Resources{Count: len(items), ByServer: []iter.Seq[bundle.Item]{}}
	for _, item := range items {
		all.ByServer = append(all.ByServer, slices.Values([]bundle.Item{item}))
	}
	return all
}

// searchUntil searches, and applies the results until the screen shows want.
func searchUntil(t *testing.T, all Resources, query, want string) *Model {
	t.Helper()
	host := screen.Host{Theme: &themes.Theme{}, CloseScreen: func() tea.Cmd { return nil }}
	m := New(t.Context(), host, Browser{
		Resources: func() Resources { return all },
		Marked:    func(bundle.Item) bool { return false },
	})
	m.SetSize(160, 12)
	m.input.SetValue(query)
	for cmd := m.Update(tea.KeyPressMsg{Code: tea.KeyEnter}); !strings.Contains(screenText(m), want); {
		apply, ok := cmd().(feed.Msg)
		if !ok {
			t.Fatalf("no %q in:\n%s", want, screenText(m))
		}
		cmd = apply()
	}
	return m
}

func screenText(m *Model) string {
	var text strings.Builder
	for _, line := range m.View() {
		for _, span := range line {
			text.WriteString(span.Text)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestAnEscapeIsNoCapital(t *testing.T) {
	searchUntil(t, oneEach(textItem("a", "NEEDLE in hay")), `needle\s\S`, "1 hit")
}

func TestTheSearchStopsAtItsLimit(t *testing.T) {
	m := searchUntil(t, oneEach(textItem("a", strings.Repeat("x\n", 3*maxHits))), "x", "stopped at the limit")
	if len(m.hits) != maxHits {
		t.Errorf("%d hits", len(m.hits))
	}
}

func TestAHitOpensThePageThatHasIt(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Put("demo://t?page=2", "hay\nneedle")
	table := textItem("demo://t", "hay")
	table.Conn = server.Connect(client.Options{})
	table.Fixed.Parts[0].Meta = []byte(`{"mcpview/next": "demo://t?page=2"}`)
	m := searchUntil(t, oneEach(table), "needle", "1 hit")
	var opened string
	m.browser.Open = func(item bundle.Item, _, line int) tea.Cmd {
		opened = item.At(line)
		return nil
	}
	m.Do(keys.Open)
	if opened != "demo://t?page=2:2" {
		t.Errorf("opened %q", opened)
	}
}

func TestWhatWasNotSearchedIsNamed(t *testing.T) {
	stream := textItem("demo://log", "end")
	stream.Fixed.Parts[0].Meta = []byte(`{"mcpview/dropped": 5000}`)
	searchUntil(t, oneEach(stream), "end", "demo://log was not searched in full")
	searchUntil(t, Resources{Unlisted: []error{errors.New("the listing broke off")}}, "x", "the listing broke off")
}

func TestASilentServerHoldsUpNoOther(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		<-t.Context().Done()
		return r.Default()
	})
	silent := bundle.Item{Conn: server.Connect(client.Options{}), Resource: resource.Resource{URI: "demo://silent"}}
	if m := searchUntil(t, oneEach(silent, textItem("a", "x"), textItem("b", "x")), "x", "2 hits"); m.failed > 0 {
		t.Errorf("the hits came only after: %v", m.firstErr)
	}
}
