package restarts

import (
	"fmt"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/saves"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
)

// OnSave says which servers to restart when files are saved. In the zero value there are none.
type OnSave struct {
	Watcher *saves.Watcher
	Conns   []*client.Conn
}

func (m *Model) restartsOnSave(server *connections.Server) bool {
	return slices.Contains(m.onSave.Conns, server.Conn)
}

// FollowSaves restarts the servers at each save from now on.
func (m *Model) FollowSaves() tea.Cmd {
	if m.onSave.Watcher == nil {
		return nil
	}
	return feed.Follow(m.ctx, m.onSave.Watcher.Follow(m.ctx), m.receive)
}

func (m *Model) receive(event saves.Event) tea.Cmd {
	if event.LeftOut != "" {
		return notice.Say("No restart for %s, which the server seems to write itself", filepath.Base(event.LeftOut))
	}
	why := filepath.Base(event.Saved[0])
	if more := len(event.Saved) - 1; more > 0 {
		why += fmt.Sprintf(" and %d more", more)
	}
	var cmds []tea.Cmd
	for _, server := range m.servers.All() {
		if m.restartsOnSave(server) {
			cmds = append(cmds, m.restart(server, " ("+why+" changed)"))
		}
	}
	return tea.Batch(cmds...)
}

// Update tells the watcher what the servers are doing, so that it can tell their writes from the user's. Call it
// after each change. calling says that a tool is running.
func (m *Model) Update(calling bool) {
	if m.onSave.Watcher == nil {
		return
	}
	activity := saves.Activity{Calling: calling}
	for _, conn := range m.onSave.Conns {
		status := conn.Status()
		activity.Run = max(activity.Run, status.Restarts)
		activity.Starting = activity.Starting || status.State == client.Connecting
	}
	m.onSave.Watcher.SetActivity(activity)
}
