package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/feed"
)

// toolCost is what a server's tool definitions cost a model at every turn.
type toolCost struct {
	// first identifies the listing that was counted.
	first  *resource.Tool
	tokens int
	job    feed.Job
}

func (m *model) countTools() tea.Cmd {
	var cmds []tea.Cmd
	for _, s := range m.servers {
		i, offered := m.snapshot.Find(catalog.Key{Server: s.Name(), Kind: catalog.Branch, ID: "Tools"})
		if !offered {
			continue
		}
		tools := m.snapshot.Source(i).Tools
		if s.tools.first == &tools[0] {
			continue
		}
		s.tools.first = &tools[0]
		ctx := s.tools.job.Restart(s.ctx)
		cmds = append(cmds, feed.Do(ctx, func() (total int, _ error) {
			for _, tool := range tools {
				tokens, err := bundle.Tokens(ctx, tool.Raw)
				if err != nil {
					return 0, fmt.Errorf("counting %s: %w", tool.Name, err)
				}
				total += tokens
			}
			return total, nil
		}, func(total int, _ error) tea.Cmd {
			s.tools.tokens = total
			return nil
		}))
	}
	return tea.Batch(cmds...)
}
