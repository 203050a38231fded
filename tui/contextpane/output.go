package contextpane

import (
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

var errCounting = errors.New("the context is still being counted; try again in a moment")

// Picked is the output that the user confirmed in order to print it and quit, or "".
func (m *Model) Picked() string { return m.picked }

// usesOutput reports whether an action copies, saves or prints the whole output.
func (m *Model) usesOutput(action keys.Action) bool {
	return action == keys.Copy && m.selectedLines() == nil || action == keys.Save || action == keys.Open && m.picking
}

// useOutput carries out an action for which usesOutput holds.
func (m *Model) useOutput(action keys.Action) tea.Cmd {
	text, err := m.outputText()
	if _, over := errors.AsType[*bundle.OverBudgetError](err); over {
		err = fmt.Errorf("%w. %s", err, advice.Press(m.host.Keys, keys.FitBudget, "drop items until it fits"))
	}
	switch {
	case err != nil:
		return notice.Fail(advice.Add(err, m.host.Keys))
	case action == keys.Copy:
		return m.host.Export.CopyText("the context", text)
	case action == keys.Save:
		m.host.Export.Save("context"+m.options.Format.Extension(), text)
		return nil
	}
	m.picked = text
	return tea.Quit
}

// outputText is exactly what the screen shows, or why that must not be used.
func (m *Model) outputText() (string, error) {
	switch {
	case m.included == 0:
		return "", fmt.Errorf("%w; mark resources in the tree first", bundle.ErrEmpty)
	case m.counting():
		return "", errCounting
	case m.built.err != nil:
		return "", m.built.err
	}
	return m.built.output.Parts[0].Data, nil
}

// selection is the list that `pack --from` reads.
func (m *Model) selection() string {
	return bundle.Selection(m.without(func(item bundle.Item) bool {
		document := m.built.Documents[item.ID()]
		return item.LeftOut() || item.InBulk && document != nil && document.LeftOut()
	}))
}

// selectedLines gives the lines that are selected in the focused output. It is nil if there are none.
func (m *Model) selectedLines() func() string {
	if m.focus != outputPane {
		return nil
	}
	return m.output.Selection()
}
