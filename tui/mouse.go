package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"
)

// wheelRows is how far one notch of the wheel scrolls.
const wheelRows = 3

func (m *model) mouse(msg tea.MouseMsg) tea.Cmd {
	event := msg.Mouse()
	_, pressed := msg.(tea.MouseClickMsg)
	clicked := pressed && event.Button == tea.MouseLeft
	rows := map[tea.MouseButton]int{tea.MouseWheelUp: -wheelRows, tea.MouseWheelDown: wheelRows}[event.Button]
	if !clicked && rows == 0 || m.prompt != nil || len(m.terminalQuestions) > 0 {
		return nil
	}
	m.steered = m.steered || m.snapshot.Items > 0
	at, g := image.Pt(event.X, event.Y), m.fitted
	switch {
	case len(m.forms) > 0:
		m.forms[0].Scroll(rows)
	case m.screen != nil && clicked:
		return m.screen.Click(at.X, at.Y-g.body.Min.Y)
	case m.screen != nil:
		return m.screen.Scroll(at.X, rows)
	case at.In(g.tree) && clicked && !m.preview.Typing():
		m.focusPreview(false)
		m.tree.Click(at.X-1, at.Y-g.tree.Min.Y-1)
	case at.In(g.tree):
		m.tree.Move(rows)
	case at.In(g.preview) && clicked && !m.tree.Typing():
		if m.focusPreview(true); !m.previewIsCurrent() {
			return nil
		}
		return m.preview.Click(at.X-g.preview.Min.X-1, at.Y-g.preview.Min.Y-1)
	case at.In(g.preview):
		return m.preview.Scroll(rows)
	}
	return nil
}
