package servers

import (
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
)

// readConfig lists what the config files define now.
func (m *Model) readConfig() tea.Cmd {
	read := func() (*config.Config, error) { return m.workspace.Config(), nil }
	return feed.Do(m.ctx, read, func(defined *config.Config, _ error) tea.Cmd {
		m.defined = defined
		m.listEntries()
		return nil
	})
}

// open is enter: it browses a server that is attached, and connects to one that is only defined.
func (m *Model) open(e entry) tea.Cmd {
	switch {
	case e.server != nil:
		return tea.Batch(m.host.CloseScreen(), m.browser.GoTo(e.name), m.browser.Retry(e.server))
	case m.attached.Find(e.name) != nil:
		return notice.Fail(fmt.Errorf("another server called %s is connected: disconnect it first", e.name))
	case !e.defined.NeedsApproval:
		return m.connectDefined(*e.defined, m.workspace.ResolveDefined)
	}
	m.host.Footer.Confirm("Approve "+e.name+" and connect?", func() tea.Cmd {
		return m.connectDefined(*e.defined, m.workspace.Approve)
	})
	return nil
}

func (m *Model) connectDefined(server config.Server, resolve func(config.Server) (client.Target, error)) tea.Cmd {
	return m.connect(func() (workspace.Typed, error) {
		target, err := resolve(server)
		return workspace.Typed{Target: target}, err
	})
}

func (m *Model) askForServer() {
	m.host.Footer.AskLine("URL, folder or command", "", func(line string) tea.Cmd {
		return m.connect(func() (workspace.Typed, error) { return m.workspace.ResolveTyped(line) })
	})
}

// connect resolves a server in the background, and then adds it. Later keys wait, unless an old copy must exit first.
func (m *Model) connect(resolve func() (workspace.Typed, error)) tea.Cmd {
	return m.host.Queue.Await(feed.Do(m.ctx, resolve, func(server workspace.Typed, err error) tea.Cmd {
		if err != nil {
			return m.fail(err)
		}
		if old := m.workspace.OldCopy(server.Target); old != nil {
			return tea.Sequence(notice.Say("Waiting for %s to exit before it starts again", old.Name()), m.add(server))
		}
		return m.host.Queue.Await(m.add(server))
	}))
}

func (m *Model) add(server workspace.Typed) tea.Cmd {
	add := func() (*client.Conn, error) { return m.workspace.Add(m.ctx, server.Target) }
	return feed.Do(m.ctx, add, func(conn *client.Conn, err error) tea.Cmd {
		if errors.Is(err, workspace.ErrAlreadyWaiting) {
			return nil // the footer says so
		}
		if err != nil {
			return m.fail(err)
		}
		follow := m.attached.Attach(conn)
		m.listEntries()
		m.list.Cursor = slices.IndexFunc(m.entries, func(e entry) bool { return e.name == conn.Name() })
		m.detailTop = 0
		if server.CanSave {
			m.offerToSave(server, conn.Name())
		}
		return tea.Batch(follow, m.followCosts(), m.readConfig(), m.browser.GoTo(conn.Name()))
	})
}

func (m *Model) offerToSave(server workspace.Typed, suggestion string) {
	m.host.Footer.AskLine("Save in config.toml as (esc: just this once)", suggestion, func(name string) tea.Cmd {
		save := func() (struct{}, error) { return struct{}{}, server.Save(name) }
		return feed.Do(m.ctx, save, func(_ struct{}, err error) tea.Cmd {
			if err != nil {
				return m.fail(err)
			}
			return tea.Batch(m.readConfig(), notice.Say("Saved: next time, run mcpview %s", name))
		})
	})
}

func (m *Model) disconnect(server *connections.Server) tea.Cmd {
	m.attached.Detach(server)
	m.workspace.Remove(server.Conn)
	m.listEntries()
	return tea.Batch(m.browser.Drop(server), notice.Say("Disconnected from %s", server.Name()))
}

func (m *Model) fail(err error) tea.Cmd { return notice.Fail(advice.Add(err, m.host.Keys)) }
