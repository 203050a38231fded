package contextpane

import (
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/desktop"
	"github.com/mcpview/mcpview/tui/feed"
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
	if over, ok := errors.AsType[*bundle.OverBudgetError](err); ok && over.Pinned {
		err = fmt.Errorf("%w. %s", err, advice.Press(m.host.Keys, keys.PinItem, "unpin an item"))
	} else if ok && !m.options.Fit {
		err = fmt.Errorf("%w. %s", err, advice.Press(m.host.Keys, keys.FitBudget, "drop items until it fits"))
	}
	switch {
	case err != nil:
		return notice.Fail(advice.Add(err, m.host.Keys))
	case action == keys.Copy && len(m.built.Bundle.Parts) > 1:
		return m.copyNextPart()
	case action == keys.Save && len(m.built.Bundle.Parts) > 1:
		m.saveParts()
		return nil
	case action == keys.Copy:
		return m.host.Export.CopyText("the context", text)
	case action == keys.Save:
		m.host.Export.Save("context"+m.options.Format.Extension(), text)
		return nil
	}
	m.picked = text
	return tea.Quit
}

// copyNextPart goes round the parts, so that they can be pasted one after another.
func (m *Model) copyNextPart() tea.Cmd {
	parts, at := m.built.Bundle.Parts, m.nextPart
	m.nextPart = (at + 1) % len(parts)
	return m.host.Export.CopyText(fmt.Sprintf("part %d of %d", at+1, len(parts)), parts[at].String())
}

// saveParts asks for one name, and saves a numbered file for each part.
func (m *Model) saveParts() {
	whole := m.built.Bundle
	m.host.Footer.AskLine("Save the parts as", "context"+m.options.Format.Extension(), func(name string) tea.Cmd {
		save := func() (string, error) {
			path, err := desktop.AbsolutePath(name)
			if err != nil {
				return "", err
			}
			return bundle.PartPath(path, 1), whole.WriteParts(path)
		}
		return m.host.Queue.Await(feed.Do(m.ctx, save, func(first string, err error) tea.Cmd {
			if err != nil {
				return notice.Fail(err)
			}
			return notice.Say("Saved %d parts, the first to %s", len(whole.Parts), first)
		}))
	})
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
