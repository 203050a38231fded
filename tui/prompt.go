package tui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/paint"
)

// prompt is a question in the footer: for a line of text, or else for yes or no.
type prompt struct {
	question string
	input    textinput.Model
	submit   func(answer string) tea.Cmd
	confirm  func() tea.Cmd
}

func (m *model) askLine(question, suggestion string, submit func(string) tea.Cmd) tea.Cmd {
	m.prompt = &prompt{question: question, input: paint.NewInput(suggestion), submit: submit}
	return nil
}

func (m *model) confirm(question string, yes func() tea.Cmd) tea.Cmd {
	m.prompt = &prompt{question: question, confirm: yes}
	return nil
}

func (m *model) answerPrompt(msg tea.Msg) (cmd tea.Cmd) {
	p := m.prompt
	key, isKey := msg.(tea.KeyPressMsg)
	switch answer := strings.TrimSpace(p.input.Value()); {
	case p.confirm != nil && !isKey:
	case p.confirm != nil:
		if m.prompt = nil; strings.EqualFold(key.Text, "y") {
			return p.confirm()
		}
	case key.String() == "esc":
		m.prompt = nil
	case key.String() == "enter":
		if m.prompt = nil; answer != "" {
			return p.submit(answer)
		}
	default:
		p.input, cmd = p.input.Update(msg)
	}
	return cmd
}

func (m *model) promptLine() paint.Line {
	p := m.prompt
	if p.confirm != nil {
		return append(paint.Text(" "+p.question, m.theme.Warning).Clip(m.width-5), paint.Span{Text: " y/N", Style: m.theme.Accent})
	}
	line := paint.Text(" "+p.question+": ", m.theme.Accent).Clip(m.width * 2 / 3)
	return append(line, paint.Input(m.theme, &p.input, m.width-line.Width())...)
}
