package servers

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/cost"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/paint"
)

// shownCost is what the screen has of a server's cost. It is worded in the background, since a server may have
// thousands of tools.
type shownCost struct {
	figures cost.Figures
	largest string
	err     error
}

// followCosts starts to count the attached servers that are not counted yet. It goes on while the screen is open.
func (m *Model) followCosts() tea.Cmd {
	var cmds []tea.Cmd
	for _, server := range m.attached.All() {
		if _, isFollowed := m.costs[server]; isFollowed {
			continue
		}
		m.costs[server] = shownCost{}
		ctx := m.whileOpen
		cmds = append(cmds, feed.Follow(ctx, costsOf(ctx, server), func(shown shownCost) tea.Cmd {
			m.costs[server] = shown
			return nil
		}))
	}
	return tea.Batch(cmds...)
}

func costsOf(ctx context.Context, server *connections.Server) iter.Seq[shownCost] {
	return func(yield func(shownCost) bool) {
		for counted, err := range cost.Follow(ctx, server.Conn) {
			shown := shownCost{err: err}
			if err == nil {
				shown.figures, shown.largest = counted.Figures, describeLargest(counted)
			}
			if !yield(shown) {
				return
			}
		}
	}
}

func describeLargest(counted *cost.Server) string {
	const shown = 3
	var words []string
	for _, item := range counted.Largest()[:min(len(counted.Items), shown)] {
		name := cmp.Or(item.Name, string(item.Kind))
		words = append(words, fmt.Sprintf("%.60s %s", paint.OneLine(name), content.Number(item.Tokens)))
	}
	return strings.Join(words, ", ")
}

func (m *Model) addCost(fields *paint.Fields, server *connections.Server) {
	switch shown := m.costs[server]; {
	case shown.err != nil && server.Connected():
		fields.AddStyled("Cost", "not known: "+shown.err.Error(), m.theme.Warning)
	case shown.figures.Tokens > 0:
		fields.Add("Cost", shown.figures.String())
		fields.Add("Largest", shown.largest)
	}
}
