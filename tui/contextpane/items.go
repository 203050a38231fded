package contextpane

import "github.com/mcpview/mcpview/client/bundle"

// Items returns all that is marked. The slice is never changed: a change replaces it.
func (m *Model) Items() []bundle.Item { return m.items }
