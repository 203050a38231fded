// Package commandprompt shows what a server's command asks on its terminal, such
// as ssh's password, and takes a line for an answer. The browser and the commands share it.
package commandprompt

import (
	"errors"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// errRefused is the answer of a user who gave none.
var errRefused = errors.New("the question was not answered")

// Model is one question.
type Model struct {
	question                   resource.TerminalQuestion
	input                      textinput.Model
	withdrawn, done, submitted bool
}

// New returns an open question.
func New(question resource.TerminalQuestion) *Model {
	return &Model{question: question, input: paint.NewInput("")}
}

// Update takes a key or a paste.
func (m *Model) Update(msg tea.Msg) (cmd tea.Cmd) {
	if m.done {
		return nil
	}
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: strings.TrimRight(paste.Content, "\r\n")} // or it would become a space
	}
	switch key, _ := msg.(tea.KeyPressMsg); key.String() {
	case "enter", "ctrl+j":
		m.done, m.submitted = true, true
	case "esc":
		m.done = true
	default:
		m.input, cmd = m.input.Update(msg)
	}
	return cmd
}

// Withdraw says that the command no longer asks. A question that is half answered
// stays open, or the rest of a password would go to the browser or the shell as commands.
func (m *Model) Withdraw() {
	m.withdrawn = true
	m.done = m.done || m.input.Value() == ""
}

// Done reports whether the question can leave the screen.
func (m *Model) Done() bool { return m.done }

// Answer is what was typed, once Done.
func (m *Model) Answer() (string, error) {
	if !m.submitted {
		return "", errRefused
	}
	return m.input.Value(), nil
}

// View is a box that names the server, so that its text cannot pass for mcpview's, and a line of hints.
func (m *Model) View(theme *themes.Theme, width, height int) []paint.Line {
	const mostRows = 200
	inner := max(width-4, 1)
	rows := paint.Wrap(m.question.Text, themes.Style{}, inner, mostRows)
	rows = rows[max(0, len(rows)-max(height-4, 1)):] // the question itself comes last
	shown := m.input
	if m.question.Secret {
		shown = paint.NewInput(strings.Repeat("•", utf8.RuneCountInString(m.input.Value())))
		shown.SetCursor(m.input.Position())
	}
	rows = append(rows, append(paint.Text("> ", theme.Accent), paint.Input(theme, &shown, inner-2)...))

	box := paint.Box{Title: m.question.Server + " asks", Focused: true}
	for _, row := range rows {
		box.Body = append(box.Body, append(paint.Line{{Text: " "}}, row...))
	}
	hints := paint.Text(" enter", theme.Accent).Add(" answer  ", theme.Muted)
	if m.withdrawn {
		hints = paint.Text(" It no longer asks.  ", theme.Warning)
	}
	hints = hints.Add("esc", theme.Accent).Add(" cancel", theme.Muted)
	return append(box.Draw(theme, width, len(rows)+2), hints.Fit(width))
}
