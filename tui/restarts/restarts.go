// Package restarts is the loop of a server's author: it restarts a server for a key or a save, says how that went,
// and keeps what the edit did to its definitions. The connection stays the same, and with it the cursor, the folds,
// the marks and the history. A Model belongs to the update loop.
package restarts

import (
	"context"
	"fmt"
	"os"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/screen"
)

// Model restarts servers.
type Model struct {
	// KeepsMarks leaves the tree's marks of what differs alone, since they are of another comparison.
	KeepsMarks bool

	ctx      context.Context
	host     screen.Host
	servers  *connections.Set
	onSave   OnSave
	restarts map[*connections.Server]*restart
	// folder is the current one, which is left out of the paths that are shown.
	folder string
}

// restart is the latest of one server.
type restart struct {
	job feed.Job
	// pending lasts until the server has failed, or has said what it now offers.
	pending bool
	// failed lasts from a failure until the server is back.
	failed  bool
	forSave bool
	edits
}

// New returns a Model whose work ends with ctx.
func New(ctx context.Context, host screen.Host, servers *connections.Set, onSave OnSave) *Model {
	folder, _ := os.Getwd() // Without it, paths are shown whole.
	return &Model{
		ctx: ctx, host: host, servers: servers, onSave: onSave, folder: folder,
		restarts: map[*connections.Server]*restart{},
	}
}

// Restart restarts a server, which may be nil, because the user asked.
func (m *Model) Restart(server *connections.Server) tea.Cmd {
	if server == nil {
		return notice.Say("Connect to a server first")
	}
	return m.restart(server, "")
}

// Pending reports whether a server is restarting, so that what the edit did is not known yet.
func (m *Model) Pending(server *connections.Server) bool {
	r := m.restarts[server]
	return r != nil && r.pending
}

// Drop forgets a server that has been detached.
func (m *Model) Drop(server *connections.Server) { delete(m.restarts, server) }

func isCommand(server *connections.Server) bool { return len(server.Target().Command) > 0 }

// restart takes the words that name what was saved, if anything was.
func (m *Model) restart(server *connections.Server, why string) tea.Cmd {
	r := m.restarts[server]
	if r == nil {
		r = &restart{edits: edits{lastOf: map[catalog.Key]*Edit{}}}
		r.before = listedDefinitions(server, m.servers)
		m.restarts[server] = r
	}
	server.Restart()
	r.pending, r.forSave = true, why != ""
	ctx := r.job.Restart(server.Context)
	doing, done := "Restarting ", "Restarted "
	if !isCommand(server) {
		doing, done = "Reconnecting to ", "Reconnected to "
	}
	// A server that fails may yet come back, by itself or through another key.
	starting, hasStarted := context.WithCancel(ctx)
	follow := func(status client.Status) tea.Cmd {
		switch {
		case status.State == client.Connected:
			hasStarted()
			r.failed = false
			return m.reportEdit(ctx, server, done+server.Name())
		case status.Err != nil && r.pending:
			r.pending, r.failed = false, true
			err := fmt.Errorf("%s; %s shows the log", headline(server, status.State), m.host.Keys.Key(keys.ShowLog))
			return m.host.Footer.Show(notice.Failure(err))
		}
		return nil
	}
	return tea.Batch(
		m.host.Footer.Show(notice.Msg{Text: doing + server.Name() + "…" + why}),
		feed.Follow(starting, server.FollowStatus(starting), follow),
	)
}
