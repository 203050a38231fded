package subject

import (
	"slices"

	"github.com/mcpview/mcpview/client"
)

// restarting reports whether the resource has yet to be read from a server that was restarted.
func (w *watch) restarting() bool { return client.IsRestart(w.update.Err) }

// AwaitsRestart reports whether the row's content is that of before a restart, and will be read again.
func (m *Model) AwaitsRestart() bool {
	w := m.watches[m.row.Key]
	return w != nil && w.restarting()
}

// IsCalling reports whether any row has a call that is running.
func (m *Model) IsCalling() bool {
	return slices.ContainsFunc(m.calls, func(c *call) bool { return c.job.Running() })
}
