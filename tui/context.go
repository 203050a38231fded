package tui

import (
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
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
	if c.Typing() {
		return []keys.Hint{{Key: "enter", Label: "go"}, {Key: "esc", Label: "cancel"}}
	}
	hints := []keys.Hint{hint(keys.Copy, "copy"), hint(keys.Save, "save"), hint(keys.Back, "back")}
	if c.picking {
		hints = append([]keys.Hint{hint(keys.Open, "print and quit")}, hints...)
	}
	hints = append(hints, c.Model.Hints()...)
	return append(hints, hint(keys.NextPane, "pane"), hint(keys.Help, "help"))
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
	if _, over := errors.AsType[*bundle.OverBudgetError](err); over {
		err = fmt.Errorf("%w. %s", err, m.pressTo(keys.FitBudget, "drop items until it fits"))
	}
	if err != nil {
		return notice.Fail(err)
	}
	return use(output)
}
