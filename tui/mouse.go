package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/subject"
)

// wheelRows is how far one notch of the wheel scrolls.
const wheelRows = 3

// mouse routes a left click or a turn of the wheel to what is under the pointer.
func (m *model) mouse(msg tea.MouseMsg) tea.Cmd {
	event := msg.Mouse()
	_, pressed := msg.(tea.MouseClickMsg)
	clicked := pressed && event.Button == tea.MouseLeft
	rows := map[tea.MouseButton]int{tea.MouseWheelUp: -wheelRows, tea.MouseWheelDown: wheelRows}[event.Button]
	if !clicked && rows == 0 || m.Footer.Asking() || m.dialogs.Question() != nil {
		return nil
	}
	m.navigator.UserActed()
	m.Export.UserActed()
	at, boxes := image.Pt(event.X, event.Y), m.layout.boxes
	switch {
	case m.dialogs.Form() != nil:
		m.dialogs.Form().Scroll(rows)
	case m.screen != nil && clicked:
		return m.screen.Click(at.X, at.Y-boxes.body.Min.Y)
	case m.screen != nil:
		return m.screen.Scroll(at.X, rows)
	case at.In(boxes.tree) && clicked && !m.preview.Typing():
		m.focusPreview(false)
		m.tree.Click(at.X-1, at.Y-boxes.tree.Min.Y-1)
	case at.In(boxes.tree):
		m.tree.Move(rows)
	case at.In(boxes.preview) && clicked && !m.tree.Typing():
		m.focusPreview(true)
		if m.subject.State() == subject.Shown {
			return m.preview.Click(at.X-boxes.preview.Min.X-1, at.Y-boxes.preview.Min.Y-1)
		}
	case at.In(boxes.preview):
		return m.preview.Scroll(rows)
	}
	return nil
}
