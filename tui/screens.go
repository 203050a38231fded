package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/help"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/login"
	"github.com/mcpview/mcpview/tui/logpane"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
	"github.com/mcpview/mcpview/tui/textscreen"
	"github.com/mcpview/mcpview/tui/themepicker"
)

// openScreen is the screen that covers the panes.
type openScreen struct {
	screen.Screen
	// opener is the action that opened it, which also closes it.
	opener keys.Action
	// returnTo is the opener of the screen to go back to, if any.
	returnTo keys.Action
	stop     context.CancelFunc
}

// screenMaker makes a screen, whose work lasts as long as ctx.
type screenMaker func(ctx context.Context) (screen.Screen, tea.Cmd)

// openScreenFor opens the screen that an action stands for, if it stands for one. A new screen gets a case here.
func (m *model) openScreenFor(action keys.Action) (cmd tea.Cmd, opened bool) {
	var maker screenMaker
	switch action {
	case keys.Help:
		return m.showHelp(), true
	case keys.ShowContext:
		maker = m.context.Open
	case keys.ShowServers:
		maker = m.serverList.Open
	case keys.SearchAll:
		maker = m.search.Open
	case keys.ShowChanges:
		if !m.changes.Has(m.subject.Server()) {
			return notice.Say("No restart has changed a tool, prompt, template or the instructions"), true
		}
		maker = m.changes.Open
	case keys.ShowLog:
		maker = func(ctx context.Context) (screen.Screen, tea.Cmd) {
			return logpane.New(ctx, m.Host, m.options.Workspace.Log())
		}
	case keys.ShowThemes:
		sample := func() ([]paint.Line, int) { return m.rightSide(), m.layout.tree.Dx() }
		maker = func(ctx context.Context) (screen.Screen, tea.Cmd) {
			return themepicker.New(ctx, m.Host, m.activeTheme, m.options.ThemeDir, sample)
		}
	default:
		return nil, false
	}
	return m.showScreen(action, maker), true
}

func (m *model) showScreen(opener keys.Action, maker screenMaker) tea.Cmd {
	m.removeScreen()
	ctx, stop := context.WithCancel(m.ctx)
	made, start := maker(ctx)
	m.screen = &openScreen{Screen: made, opener: opener, stop: stop}
	return tea.Batch(start, m.Queue.Await(made.SetSize(m.layout.body.Dx(), m.layout.body.Dy())))
}

// removeScreen takes the open screen away, if there is one, and returns it. Otherwise the result is empty.
func (m *model) removeScreen() (removed openScreen) {
	if m.screen != nil {
		removed, m.screen = *m.screen, nil
		removed.Closed()
		removed.stop()
	}
	return removed
}

// closeScreen goes back to the panes, or from help to the screen that it was about.
func (m *model) closeScreen() tea.Cmd {
	cmd, _ := m.openScreenFor(m.removeScreen().returnTo)
	return cmd
}

// showHelp shows the keys over whichever screen is open.
func (m *model) showHelp() tea.Cmd {
	scope := m.scope()
	beneath := m.removeScreen()
	cmd := m.showScreen(keys.Help, func(context.Context) (screen.Screen, tea.Cmd) {
		return help.New(m.Host, scope), nil
	})
	m.screen.returnTo = beneath.opener
	return cmd
}

func (m *model) showText(title string, compose textscreen.Compose) tea.Cmd {
	return m.showScreen(keys.Info, func(ctx context.Context) (screen.Screen, tea.Cmd) {
		return textscreen.New(ctx, m.Host, title, compose), nil
	})
}

func (m *model) showInfo() tea.Cmd {
	if m.subject.Row().Item != nil {
		return m.showText("Metadata", m.subject.Details().Everything)
	}
	if server := m.subject.Server(); server != nil {
		return m.showText(server.Name(), textscreen.Server(server.Conn, m.Keys))
	}
	return nil
}

func (m *model) login(server *connections.Server) tea.Cmd {
	if err := login.Check(server); err != nil {
		return notice.Fail(err)
	}
	readAgain := func() {
		if row := m.subject.Row(); row.Server == server {
			server.Refresh(row.Key.ID)
		}
	}
	return m.showScreen(keys.Login, func(ctx context.Context) (screen.Screen, tea.Cmd) {
		return login.New(ctx, m.Host, server, readAgain)
	})
}

// retry does what a server that is not connected needs: a login, or another try.
func (m *model) retry(server *connections.Server) tea.Cmd {
	switch {
	case server == nil || server.Connected():
		return nil
	case server.NeedsLogin():
		return m.login(server)
	}
	server.Reconnect()
	return notice.Say("Connecting to %s again", server.Name())
}

func (m *model) openHit(item bundle.Item, part, line int) tea.Cmd {
	m.focusPreview(true)
	return m.navigator.OpenHit(item, part, line)
}

func (m *model) goToServer(name string) tea.Cmd {
	cmd, hasRow := m.navigator.GoToServer(name)
	if hasRow {
		m.focusPreview(false)
	}
	return cmd
}

// dropServer has the panes forget a server that has been disconnected.
func (m *model) dropServer(server *connections.Server) tea.Cmd {
	m.restarts.Drop(server)
	m.subject.DropServer(server.Name())
	return m.context.DropServer(server.Conn)
}
