// Package handover serves the context to an agent on loopback, and draws how to connect and what has been read.
//
// The context screen owns the Model, and tells it of each plan and build. The server is the gateway of `mcpview serve`.
package handover

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// Model is the serving of one context. It goes on while the context screen is closed.
type Model struct {
	// Version is the one that the server reports.
	Version string

	ctx  context.Context
	host screen.Host
	// changed is called when serving has started or stopped.
	changed func() tea.Cmd
	job     feed.Job
	// server is the newest that was started. It is kept once stopped, so that the next has its port and token.
	server *server
	on     bool

	snippets []config.Snippet
	// chosen is the place in snippets of the one that shows.
	chosen int
	reads  readList
	list   paint.List
}

// New returns a Model that is not serving. Serving ends with ctx.
func New(ctx context.Context, host screen.Host, changed func() tea.Cmd) *Model {
	return &Model{ctx: ctx, host: host, changed: changed}
}

// On reports whether the context is being served.
func (m *Model) On() bool { return m.on }

// Start begins to serve, and copies the lines for a host. Nothing is served until Follow is called.
func (m *Model) Start() tea.Cmd {
	ctx, previous, version := m.job.Restart(m.ctx), m.server, m.Version
	start := func() (*server, error) { return startServer(ctx, previous, version) }
	return m.host.Queue.Await(feed.Do(ctx, start, func(s *server, err error) tea.Cmd {
		if err != nil {
			return m.fail(err)
		}
		m.server, m.on, m.snippets = s, true, config.Snippets(s.url(), s.token)
		m.reads, m.list = readList{}, paint.List{}
		return tea.Batch(m.changed(), m.copySnippet(),
			feed.Follow(ctx, s.reads.follow(ctx), m.showReads),
			feed.Follow(ctx, feed.Receive(ctx, s.failed), m.fail))
	}))
}

// Stop ends the serving.
func (m *Model) Stop() tea.Cmd {
	if m.reads.count == 0 {
		return m.end(notice.Say("Stopped serving; nothing was read"))
	}
	return m.end(notice.Say("Stopped serving, after %s of %s", m.Status(), content.Count(m.reads.tokens, "token")))
}

func (m *Model) fail(err error) tea.Cmd {
	return m.end(notice.Fail(fmt.Errorf("the context cannot be served: %w", err)))
}

func (m *Model) end(report tea.Cmd) tea.Cmd {
	m.job.Stop()
	m.on = false
	return tea.Batch(report, m.changed())
}

// Follow has the server keep to a plan, and to the newest build, which may be of an earlier plan. It does not block.
func (m *Model) Follow(plan *bundle.Plan, build bundle.Build) {
	if m.on {
		m.server.follow(shown{plan, build})
	}
}

// showReads keeps the cursor on its read, unless it is on the newest.
func (m *Model) showReads(reads readList) tea.Cmd {
	if m.list.Cursor > 0 {
		m.list.Move(reads.count-m.reads.count, len(reads.newest))
	}
	m.reads = reads
	return nil
}

// Do acts on a key while the pane has the focus. It reports false for an action that is not the pane's.
func (m *Model) Do(action keys.Action, height int) (cmd tea.Cmd, done bool) {
	switch action {
	case keys.Left:
		return m.choose(m.chosen - 1), true
	case keys.Right:
		return m.choose(m.chosen + 1), true
	case keys.Copy:
		return m.copySnippet(), true
	}
	rows, moves := action.Distance(height)
	m.Scroll(rows)
	return nil, moves
}

// Scroll moves through the reads.
func (m *Model) Scroll(rows int) { m.list.Move(rows, len(m.reads.newest)) }

// choose copies too, so that the clipboard never has the lines of another host than the one that shows.
func (m *Model) choose(place int) tea.Cmd {
	m.chosen = (place + len(m.snippets)) % len(m.snippets)
	return m.copySnippet()
}

func (m *Model) copySnippet() tea.Cmd {
	snippet := m.snippets[m.chosen]
	return m.host.Export.CopyText("the lines to connect ("+snippet.Client+")", snippet.Text+"\n")
}
