package contextpane

import (
	"strconv"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
)

// question is a line that is typed in place of the gauge. Unlike the footer's, it takes an empty answer,
// and stays open after a wrong one.
type question struct {
	label string
	input textinput.Model
	// answer sets an option on enter. It is nil for the filter, which applies as it is typed.
	answer func(string) error
}

// askTokens asks for a limit. An empty answer leaves it as it is.
func (m *Model) askTokens(label string, limit *int) {
	m.question = &question{label: label, input: paint.NewInput(""), answer: func(text string) error {
		if text == "" {
			return nil
		}
		tokens, err := bundle.ParseBudget(text)
		if err == nil {
			*limit = tokens
		}
		return err
	}}
	m.question.input.Placeholder = "such as 20k; 0 for no limit"
	if *limit > 0 {
		m.question.input.Placeholder = "now " + strconv.Itoa(*limit) + "; 0 for no limit"
	}
}

func (m *Model) askBudget() { m.askTokens("Budget in tokens", &m.options.Budget) }
func (m *Model) askSplit()  { m.askTokens("Tokens in a part", &m.options.Split) }

func (m *Model) askPrompt() {
	m.question = &question{label: "Prompt", input: paint.NewInput(m.options.Prompt), answer: func(text string) error {
		m.options.Prompt = text
		return nil
	}}
}

func (m *Model) askFilter() {
	m.setFocus(itemsPane)
	m.question = &question{label: "Filter", input: paint.NewInput(m.filter)}
}

// Typing reports whether an input is open, so that keys and pastes must go to Update.
func (m *Model) Typing() bool { return m.question != nil || m.focus == outputPane && m.output.Typing() }

// Update takes keys and pastes while Typing.
func (m *Model) Update(msg tea.Msg) (cmd tea.Cmd) {
	q := m.question
	if q == nil {
		return m.output.Update(msg)
	}
	switch key, _ := msg.(tea.KeyPressMsg); {
	case key.Code == tea.KeyEscape:
		m.question = nil
		q.input.Reset()
	case key.Code == tea.KeyEnter && q.answer == nil:
		m.question = nil
	case key.Code == tea.KeyEnter:
		if err := q.answer(q.input.Value()); err != nil {
			return notice.Fail(err)
		}
		m.question = nil
		return m.setItems(m.items)
	default:
		q.input, cmd = q.input.Update(msg)
	}
	if q.answer == nil {
		m.setFilter(q.input.Value())
		return tea.Batch(cmd, m.move(itemsPane, 0))
	}
	return cmd
}
