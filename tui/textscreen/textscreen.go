// Package textscreen is a screen that scrolls through lines: the metadata of a resource or a server.
// The lines are composed in the background, once for each width.
package textscreen

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// Compose lays text out for a width. It runs in the background, on its own copy of the theme.
type Compose func(theme *themes.Theme, width int) []paint.Line

type model struct {
	screen.Base
	ctx     context.Context
	host    screen.Host
	title   string
	compose Compose
	job     feed.Job
	lines   []paint.Line
	top     int
}

// New returns the screen, which composes its text when it is given a size.
func New(ctx context.Context, host screen.Host, title string, compose Compose) screen.Screen {
	return &model{ctx: ctx, host: host, title: title, compose: compose}
}

// Scope keeps the key that opened the metadata, so that it closes it too.
func (*model) Scope() keys.Scope { return keys.Resource }

// Overrides makes quit close only the text, as it does in a pager.
func (*model) Overrides(action keys.Action) bool { return action == keys.Quit }

func (m *model) SetSize(width, height int) tea.Cmd {
	m.Base.SetSize(width, height)
	theme := *m.host.Theme
	return feed.Do(m.job.Restart(m.ctx),
		func() ([]paint.Line, error) { return m.compose(&theme, width-2), nil },
		func(lines []paint.Line, _ error) tea.Cmd {
			m.lines = lines
			return m.Scroll(0, 0)
		})
}

func (m *model) Do(action keys.Action) tea.Cmd {
	if action == keys.Quit {
		return m.host.CloseScreen()
	}
	rows, _ := action.Distance(m.Height - 2)
	return m.Scroll(0, rows)
}

func (m *model) Scroll(_, rows int) tea.Cmd {
	m.top = max(0, min(m.top+rows, len(m.lines)-max(m.Height-2, 0)))
	return nil
}

func (m *model) Hints() []keys.Hint {
	return []keys.Hint{
		{Action: keys.Down, Label: "down"}, {Action: keys.Up, Label: "up"}, {Action: keys.Back, Label: "back"},
	}
}

func (m *model) View() []paint.Line {
	box := paint.Box{Title: m.title, Focused: true, Body: m.lines[m.top:]}
	if len(m.lines) > max(m.Height-2, 0) {
		box.Corner = fmt.Sprintf("%d%%", 100*(m.top+m.Height-2)/len(m.lines))
	}
	return box.Draw(m.host.Theme, m.Width, m.Height)
}
