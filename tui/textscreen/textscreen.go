// Package textscreen is a screen that scrolls through lines: help, and a resource's metadata.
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

// Model is the screen.
type Model struct {
	screen.Base
	ctx     context.Context
	theme   *themes.Theme
	title   string
	compose Compose
	job     feed.Job
	lines   []paint.Line
	top     int
}

// New returns a pager, which composes its text when it is given a size.
func New(ctx context.Context, theme *themes.Theme, title string, compose Compose) *Model {
	return &Model{ctx: ctx, theme: theme, title: title, compose: compose}
}

func (m *Model) SetSize(width, height int) tea.Cmd {
	m.Base.SetSize(width, height)
	theme := *m.theme
	return feed.Do(m.job.Restart(m.ctx),
		func() ([]paint.Line, error) { return m.compose(&theme, width-2), nil },
		func(lines []paint.Line, _ error) tea.Cmd {
			m.lines = lines
			return m.Scroll(0, 0)
		})
}

func (m *Model) Do(action keys.Action) tea.Cmd {
	rows, _ := action.Distance(m.Height - 2)
	return m.Scroll(0, rows)
}

func (m *Model) Scroll(_, rows int) tea.Cmd {
	m.top = max(0, min(m.top+rows, len(m.lines)-max(m.Height-2, 0)))
	return nil
}

func (m *Model) Hints() []keys.Hint {
	return []keys.Hint{{Action: keys.Down, Label: "down"}, {Action: keys.Up, Label: "up"}, {Action: keys.Back, Label: "back"}}
}

func (m *Model) View() []paint.Line {
	box := paint.Box{Title: m.title, Focused: true, Body: m.lines[m.top:]}
	if len(m.lines) > max(m.Height-2, 0) {
		box.Corner = fmt.Sprintf("%d%%", 100*(m.top+m.Height-2)/len(m.lines))
	}
	return box.Draw(m.theme, m.Width, m.Height)
}
