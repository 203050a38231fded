package footer

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// question asks for yes or no if confirm is set, and otherwise for a line of text.
type question struct {
	text    string
	input   textinput.Model
	submit  func(answer string) tea.Cmd
	confirm func() tea.Cmd
}

// AskLine asks for a line of text. An empty answer cancels, as esc does.
func (m *Model) AskLine(text, suggestion string, submit func(answer string) tea.Cmd) {
	m.question = &question{text: text, input: paint.NewInput(suggestion), submit: submit}
}

// Confirm calls yes if the next key is y.
func (m *Model) Confirm(text string, yes func() tea.Cmd) {
	m.question = &question{text: text, confirm: yes}
}

// Asking reports whether keys and pastes must go to Update.
func (m *Model) Asking() bool { return m.question != nil }

// Update takes a key or a paste while Asking.
func (m *Model) Update(msg tea.Msg) (cmd tea.Cmd) {
	asked := m.question
	key, isKey := msg.(tea.KeyPressMsg)
	switch {
	case asked.confirm != nil && !isKey:
	case asked.confirm != nil:
		m.question = nil
		if strings.EqualFold(key.Text, "y") {
			return asked.confirm()
		}
	case key.String() == "esc":
		m.question = nil
	case key.String() == "enter":
		m.question = nil
		if answer := strings.TrimSpace(asked.input.Value()); answer != "" {
			return asked.submit(answer)
		}
	default:
		asked.input, cmd = asked.input.Update(msg)
	}
	return cmd
}

func (q *question) view(theme *themes.Theme, width int) paint.Line {
	if q.confirm != nil {
		return paint.Text(" "+q.text, theme.Warning).Clip(width-5).Add(" y/N", theme.Accent)
	}
	line := paint.Text(" "+q.text+": ", theme.Accent).Clip(width * 2 / 3)
	return append(line, paint.Input(theme, &q.input, width-line.Width())...)
}
