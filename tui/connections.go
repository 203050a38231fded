package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/servers"
)

// server is an attached connection.
type server struct {
	*client.Conn
	// ctx ends when it is detached.
	ctx    context.Context
	stop   context.CancelFunc
	status client.Status
	tools  toolCost
	// explained is set once the user has been told why its listing is incomplete.
	explained bool
	// replaced is set when it is closing, and its command is to start again afterwards.
	replaced bool
}

func (s *server) embedded() bool { return s.Target().Embedded != nil }

func (s *server) connected() bool { return s.status.State == client.Connected }

func (m *model) server(name string) *server {
	if at := slices.IndexFunc(m.servers, func(s *server) bool { return s.Name() == name }); at >= 0 {
		return m.servers[at]
	}
	return nil
}

// serverInView is the one that a key such as L is about, or nil.
func (m *model) serverInView() *server {
	switch entry, _ := m.serversPane.Current(); {
	case m.screen == m.serversPane && entry.Conn == nil:
		return nil
	case m.screen == m.serversPane:
		return m.server(entry.Name)
	case m.subject.server == nil && len(m.servers) > 0:
		return m.servers[0]
	}
	return m.subject.server
}

func (m *model) attach(conn *client.Conn) tea.Cmd {
	s := &server{Conn: conn}
	s.ctx, s.stop = context.WithCancel(m.ctx)
	m.servers = append(m.servers, s)
	m.catalog.Attach(s.ctx, conn)
	m.listServers()
	return feed.Follow(s.ctx, conn.FollowStatus(s.ctx), func(status client.Status) tea.Cmd {
		s.status = status
		return nil
	})
}

func (m *model) detach(s *server) tea.Cmd {
	s.stop()
	m.servers = slices.DeleteFunc(m.servers, func(other *server) bool { return other == s })
	m.catalog.Detach(s.Name())
	for key := range m.followers {
		if key.Server == s.Name() {
			delete(m.followers, key)
		}
	}
	m.calls = slices.DeleteFunc(m.calls, func(c *call) bool { return c.key.Server == s.Name() })
	m.listServers()
	m.closing = append(m.closing, s)
	closed := m.afterClosing(s, func() tea.Cmd { return nil })
	return tea.Batch(m.context.DropServer(s.Conn), notice.Say("Disconnected from %s", s.Name()), closed)
}

// afterClosing closes a detached server in the background, which may take seconds, and then calls next.
func (m *model) afterClosing(s *server, next func() tea.Cmd) tea.Cmd {
	return feed.Do(m.ctx, func() (*server, error) { return s, s.Close() }, func(*server, error) tea.Cmd {
		m.closing = slices.DeleteFunc(m.closing, func(other *server) bool { return other == s })
		return next()
	})
}

func (m *model) listServers() {
	conns := make([]*client.Conn, len(m.servers))
	for i, s := range m.servers {
		conns[i] = s.Conn
	}
	m.serversPane.Set(conns, m.defined)
}

func (m *model) readConfig() tea.Cmd {
	return feed.Do(m.ctx, func() (*config.Config, error) { return m.options.Config(), nil }, func(defined *config.Config, _ error) tea.Cmd {
		m.defined = defined
		m.listServers()
		return nil
	})
}

// openServer is enter on the servers screen.
func (m *model) openServer(entry servers.Entry) tea.Cmd {
	switch {
	case entry.Conn != nil:
		return tea.Batch(m.closeScreen(), m.goToServer(entry.Name), m.retryServer(m.server(entry.Name)))
	case m.server(entry.Name) != nil:
		return notice.Fail(fmt.Errorf("another server called %s is connected: disconnect it first", entry.Name))
	case !entry.Defined.NeedsApproval:
		return m.connect(func() (client.Target, error) { return m.options.ResolveDefined(*entry.Defined) }, nil)
	}
	return m.confirm("Approve "+entry.Name+" and connect?", func() tea.Cmd {
		return m.connect(func() (client.Target, error) {
			approved := *entry.Defined
			if err := approved.Approve(); err != nil {
				return client.Target{}, err
			}
			approved.NeedsApproval = false
			return m.options.ResolveDefined(approved)
		}, nil)
	})
}

func (m *model) addServer() tea.Cmd {
	return m.askLine("URL, folder or command", "", func(spec string) tea.Cmd {
		return m.connect(func() (client.Target, error) { return m.options.Resolve(spec) }, func(conn *client.Conn) tea.Cmd {
			if _, defined := m.defined.Find(spec); defined || conn.Target().Embedded != nil {
				return nil
			}
			return m.askLine("Save in config.toml as (esc: just this once)", conn.Name(), func(name string) tea.Cmd {
				return feed.Do(m.ctx, func() (string, error) { return name, config.Add(name, spec) }, func(name string, err error) tea.Cmd {
					if err != nil {
						return notice.Fail(err)
					}
					return tea.Batch(m.readConfig(), notice.Say("Saved: next time, run mcpview %s", name))
				})
			})
		})
	})
}

func (m *model) connect(resolve func() (client.Target, error), then func(*client.Conn) tea.Cmd) tea.Cmd {
	return m.await(feed.Do(m.ctx, resolve, func(target client.Target, err error) tea.Cmd {
		if err != nil {
			return notice.Fail(err)
		}
		return m.connectTarget(target, then)
	}))
}

func (m *model) connectTarget(target client.Target, then func(*client.Conn) tea.Cmd) tea.Cmd {
	// A second copy of a command would load what the first has yet to save, and later save over it.
	for _, old := range m.closing {
		if len(target.Command) == 0 || !slices.Equal(old.Target().Command, target.Command) {
			continue
		}
		waiting := notice.Say("Waiting for %s to exit before it starts again", old.Name())
		if old.replaced {
			return waiting
		}
		old.replaced = true
		return tea.Batch(waiting, m.afterClosing(old, func() tea.Cmd { return m.connectTarget(target, then) }))
	}
	for name, n := target.Name, 2; m.server(target.Name) != nil; n++ {
		target.Name = fmt.Sprint(name, "-", n)
	}
	conn := m.options.Connect(target)
	cmd := tea.Batch(m.attach(conn), m.readConfig(), m.goToServer(conn.Name()))
	if then != nil {
		return tea.Batch(cmd, then(conn))
	}
	return cmd
}

func (m *model) goToServer(name string) tea.Cmd {
	if m.steered = len(m.servers) > 1; !m.steered {
		return nil
	}
	m.focusPreview(false)
	return m.tree.Go(catalog.Key{Server: name, Kind: catalog.Server})
}

// retryServer does what a server that is not connected needs: a login, or another try.
func (m *model) retryServer(s *server) tea.Cmd {
	switch {
	case s == nil || s.connected():
		return nil
	case errors.Is(s.status.Err, resource.ErrNeedsLogin):
		return m.login(s)
	}
	s.Reconnect()
	return notice.Say("Connecting to %s again", s.Name())
}

func (m *model) listAgain() tea.Cmd {
	for _, s := range m.servers {
		if !s.connected() {
			s.Reconnect()
		}
		s.Relist()
	}
	return notice.Say("Listing again")
}

// trouble is why a server's tree cannot be trusted, or nil.
func (m *model) trouble(s *server) error {
	if s.connected() {
		return m.snapshot.Listings[s.Name()].Err
	}
	return cmp.Or(s.status.Err, m.snapshot.Listings[s.Name()].Err)
}

// explainIncomplete says once why a listing stopped short. The header goes on saying that it did.
func (m *model) explainIncomplete() (cmd tea.Cmd) {
	for _, s := range m.servers {
		listing := m.snapshot.Listings[s.Name()]
		if errors.Is(listing.Err, resource.ErrIncomplete) && !s.explained {
			s.explained, cmd = true, notice.Fail(listing.Err)
		}
	}
	return cmd
}
