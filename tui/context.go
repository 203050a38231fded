package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/contextpane"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

// contextScreen adds to the context pane the keys that the browser handles for it.
type contextScreen struct {
	*contextpane.Model
	picking bool
}

func (c contextScreen) Hints() []keys.Hint {
	hints := []keys.Hint{{Action: keys.Copy, Label: "copy"}, {Action: keys.Save, Label: "save"}}
	if c.picking {
		hints = append([]keys.Hint{{Action: keys.Open, Label: "print and quit"}}, hints...)
	}
	hints = append(hints, c.Model.Hints()...)
	return append(hints, keys.Hint{Action: keys.NextPane, Label: "pane"}, keys.Hint{Action: keys.Back, Label: "back"}, keys.Hint{Action: keys.Help, Label: "help"})
}

func (m *model) doInContext(action keys.Action) tea.Cmd {
	switch {
	case action == keys.NextPane:
		m.context.NextPane()
	case action == keys.Copy && m.context.SelectedLines() != nil:
		return m.copySelection(m.context.SelectedLines())
	case action == keys.SaveList:
		return m.save("selection.txt", m.context.Selection())
	case action == keys.Copy:
		m.whenBuilt = func(output string) tea.Cmd { return m.copyText("the context", output) }
	case action == keys.Save:
		m.whenBuilt = func(output string) tea.Cmd { return m.save("context"+m.context.Extension(), output) }
	case action == keys.Open && m.options.Picking:
		m.whenBuilt = func(output string) tea.Cmd {
			m.picked = output
			return tea.Quit
		}
	default:
		return m.context.Do(action)
	}
	return nil
}

// useBuiltContext finishes a copy, save or print that was asked for while the context was still being built.
func (m *model) useBuiltContext() tea.Cmd {
	use := m.whenBuilt
	if use == nil || m.context.Summary().Counting {
		return nil
	}
	m.whenBuilt = nil
	output, err := m.context.Output()
	if err != nil {
		return notice.Fail(err)
	}
	return use(output)
}
