// Package help is the screen that lists the keys, in columns, and searches them.
package help

import (
	"fmt"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

type model struct {
	screen.Base
	host screen.Host
	// first is the scope that the user asked from.
	first  keys.Scope
	search textinput.Model
	lines  []paint.Line
	top    int
}

// New returns the screen, which lists the keys of one scope first.
func New(host screen.Host, first keys.Scope) screen.Screen {
	m := &model{host: host, first: first, search: paint.NewInput("")}
	m.search.Blur()
	return m
}

// Scope has the key that starts a search.
func (*model) Scope() keys.Scope { return keys.Results }

// Overrides makes quit close only the help, as it does in a pager.
func (*model) Overrides(action keys.Action) bool { return action == keys.Quit }

func (m *model) SetSize(width, height int) tea.Cmd {
	m.Base.SetSize(width, height)
	m.compose()
	return nil
}

func (m *model) compose() {
	m.lines = inColumns(m.host.Theme, matching(m.host.Keys, m.search.Value()), m.first, m.Width-2)
	m.Scroll(0, 0)
}

func (m *model) Do(action keys.Action) tea.Cmd {
	switch action {
	case keys.Quit:
		return m.host.CloseScreen()
	case keys.Filter:
		return m.search.Focus()
	}
	rows, _ := action.Distance(m.listHeight())
	return m.Scroll(0, rows)
}

func (m *model) Typing() bool { return m.search.Focused() }

func (m *model) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch key, _ := msg.(tea.KeyPressMsg); key.String() {
	case "enter":
		m.search.Blur()
	case "esc":
		m.Back()
	default:
		m.search, cmd = m.search.Update(msg)
		m.top = 0
		m.compose()
	}
	return cmd
}

// Back clears the search.
func (m *model) Back() bool {
	searched := m.searching()
	m.search.Reset()
	m.search.Blur()
	m.compose()
	return searched
}

func (m *model) searching() bool { return m.Typing() || m.search.Value() != "" }

func (m *model) listHeight() int {
	if m.searching() {
		return max(m.Height-3, 0)
	}
	return max(m.Height-2, 0)
}

func (m *model) Scroll(_, rows int) tea.Cmd {
	m.top = max(0, min(m.top+rows, len(m.lines)-m.listHeight()))
	return nil
}

func (m *model) Hints() []keys.Hint {
	if m.Typing() {
		return []keys.Hint{{Key: "enter", Label: "keep"}, {Key: "esc", Label: "cancel"}}
	}
	return []keys.Hint{
		{Action: keys.Filter, Label: "search"}, {Action: keys.Down, Label: "down"}, {Action: keys.Up, Label: "up"},
		{Action: keys.Back, Label: "back"},
	}
}

func (m *model) View() []paint.Line {
	theme, box := m.host.Theme, paint.Box{Title: "Keys", Focused: true}
	if m.searching() {
		box.Body = []paint.Line{append(paint.Text(" / ", theme.Accent), paint.Input(theme, &m.search, m.Width-6)...)}
	}
	box.Body = append(box.Body, m.lines[m.top:]...)
	if len(m.lines) == 0 {
		const advice = "Type what you want to do, or a key."
		empty := paint.State(theme, paint.Text("No key matches", theme.Title), advice, m.Width-2, m.listHeight())
		box.Body = append(box.Body, empty...)
	}
	if len(m.lines) > m.listHeight() {
		box.Corner = fmt.Sprintf("%d%%", 100*(m.top+m.listHeight())/len(m.lines))
	}
	return box.Draw(theme, m.Width, m.Height)
}
