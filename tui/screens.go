package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/logpane"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
	"github.com/mcpview/mcpview/tui/textscreen"
)

// opening makes a screen, whose work lasts as long as ctx.
type opening func(ctx context.Context) (screen.Screen, tea.Cmd)

// openScreen opens the screen that an action stands for, if it stands for one.
func (m *model) openScreen(action keys.Action) (cmd tea.Cmd, opened bool) {
	var open opening
	switch action {
	case keys.Help:
		open = m.pager("Keys", textscreen.Help(m.options.Keys, m.scope()))
	case keys.ShowContext:
		open = func(context.Context) (screen.Screen, tea.Cmd) {
			return contextScreen{m.context, m.options.Picking}, nil
		}
	case keys.ShowServers:
		open = func(context.Context) (screen.Screen, tea.Cmd) { return m.serversPane, m.await(m.readConfig()) }
	case keys.ShowLog:
		open = func(ctx context.Context) (screen.Screen, tea.Cmd) { return logpane.New(ctx, m.theme, m.options.Log) }
	case keys.ShowThemes:
		open = m.pickTheme
	case keys.SearchAll:
		m.search.Edit()
		open = func(context.Context) (screen.Screen, tea.Cmd) { return m.search, nil }
	default:
		return nil, false
	}
	return m.showScreen(action, open), true
}

func (m *model) showScreen(opener keys.Action, open opening) (cmd tea.Cmd) {
	m.dropScreen()
	m.opener = opener
	m.screen, cmd = open(m.screenJob.Restart(m.ctx))
	return tea.Batch(cmd, m.await(m.screen.SetSize(m.fitted.body.Dx(), m.fitted.body.Dy())))
}

func (m *model) dropScreen() {
	if picker, picking := m.screen.(*themePicker); picking {
		picker.Back()
	}
	m.screen, m.opener = nil, ""
	m.screenJob.Stop()
}

// closeScreen goes back to the browser, or from help to the screen that it was about.
func (m *model) closeScreen() tea.Cmd {
	reading, _ := m.screen.(*pagerScreen)
	m.dropScreen()
	if reading == nil {
		return nil
	}
	cmd, _ := m.openScreen(reading.beneath)
	return cmd
}

func (m *model) doOnScreen(action keys.Action) tea.Cmd {
	if action == keys.Back {
		if m.screen.Back() {
			return nil
		}
		return m.closeScreen()
	}
	switch s := m.screen.(type) {
	case contextScreen:
		return m.doInContext(action)
	case *logpane.Model:
		if action == keys.Copy {
			return m.copyText("the entry", s.Text())
		}
	}
	switch inView := m.serverInView(); {
	case action == keys.AddServer:
		return m.addServer()
	case action == keys.RemoveServer && inView != nil:
		return m.detach(inView)
	}
	return m.screen.Do(action)
}

// pagerScreen is help or metadata, over whichever screen was open.
type pagerScreen struct {
	*textscreen.Model
	beneath keys.Action
}

func (m *model) pager(title string, compose textscreen.Compose) opening {
	beneath := m.opener
	return func(ctx context.Context) (screen.Screen, tea.Cmd) {
		return &pagerScreen{textscreen.New(ctx, m.theme, title, compose), beneath}, nil
	}
}

// Scope keeps the key that opened the metadata, so that it closes it too.
func (*pagerScreen) Scope() keys.Scope { return keys.Resource }

func (m *model) showInfo() tea.Cmd {
	if m.subject.key.Kind >= catalog.Resource {
		return m.showScreen(keys.Info, m.pager("Metadata", m.itemDetails().Everything))
	}
	inView := m.serverInView()
	if inView == nil {
		return nil
	}
	return m.showScreen(keys.Info, m.pager(inView.Name(), func(theme *themes.Theme, width int) []paint.Line {
		fields := paint.Fields{Theme: theme, Width: width}
		details.Server(&fields, inView.Status())
		return fields.Lines
	}))
}
