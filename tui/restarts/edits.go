package restarts

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/notice"
)

type edits struct{}

func (e *edits) keepBefore(*connections.Server, *connections.Set) {}

func (m *Model) reportEdit(_ context.Context, server *connections.Server, done string) tea.Cmd {
	m.restarts[server].pending = false
	return m.host.Footer.Show(notice.Msg{Text: done})
}
