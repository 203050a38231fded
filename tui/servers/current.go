package servers

import "github.com/mcpview/mcpview/tui/connections"

// Current is the server under the cursor. It is nil if that is only a definition.
func (m *Model) Current() *connections.Server {
	e, _ := m.current()
	return e.server
}
