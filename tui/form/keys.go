package form

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/keys"
)

func (m *Model) press(key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	switch {
	case name == "enter" && key.IsRepeat:
		return nil // a held key must not run through the form and its question
	case name == "pgdown":
		m.Scroll(m.page)
		return nil
	case name == "pgup":
		m.Scroll(-m.page)
		return nil
	case m.unconfirmed != nil:
		m.confirm(name)
		return nil
	case m.link != nil && (name == "enter" || name == "y"):
		return m.pressLink(name)
	}
	m.userScrolled = false
	if m.suggestions.press(name, m.editor()) {
		if name == "up" || name == "down" {
			return nil
		}
		m.fields[m.focus].problem = ""
		if name == "tab" {
			return m.edited()
		}
	} else if len(m.fields) > 0 && m.fields[m.focus].control.press(key) {
		return m.edited()
	}
	return m.navigate(name)
}

func (m *Model) navigate(key string) tea.Cmd {
	switch {
	case key == "esc" || key == "ctrl+c":
		m.end(Outcome{Cancelled: true, Input: resource.InputResponse{Action: "cancel"}})
	case key == "ctrl+x" && m.isRequest:
		m.end(Outcome{Input: resource.InputResponse{Action: "decline"}})
	case key == "ctrl+r" && m.offersJSON:
		m.editAsJSON()
	case m.link == nil && (key == "ctrl+s" || key == "enter" && m.focus >= len(m.fields)-1):
		return m.submit()
	case key == "enter" || key == "tab" || key == "down":
		return m.move(1, key == "tab")
	case key == "shift+tab" || key == "up":
		return m.move(-1, key != "up")
	}
	return nil
}

// move changes the focus. Past either end it wraps, or else scrolls to what lies beyond.
func (m *Model) move(step int, wrap bool) tea.Cmd {
	next := m.focus + step
	if len(m.fields) == 0 || !wrap && (next < 0 || next == len(m.fields)) {
		m.Scroll(step)
		return nil
	}
	left := m.fields[m.focus]
	if _, err := left.control.value(); err != nil {
		left.problem = err.Error()
	}
	m.focus = (next + len(m.fields)) % len(m.fields)
	return m.complete()
}

func (m *Model) edited() tea.Cmd {
	m.fields[m.focus].problem, m.problem, m.userScrolled = "", "", false
	return m.complete()
}

// Hints are the keys that matter now, the most useful first.
func (m *Model) Hints() []keys.Hint {
	if m.unconfirmed != nil {
		return []keys.Hint{{Key: "enter", Label: "yes, " + m.verb}, {Key: "esc", Label: "no"}}
	}
	last := m.focus >= len(m.fields)-1
	hints := []keys.Hint{{Key: "enter", Label: "next"}}
	if last {
		hints[0].Label = m.verb
	}
	if editor := m.editor(); editor != nil && editor.hasOpenBracket() {
		hints[0].Label, last = "new line", false
	}
	if m.link != nil {
		hints = m.link.hints()
	}
	if m.isRequest {
		hints = append(hints, keys.Hint{Key: "ctrl+x", Label: "decline"})
	}
	hints = append(hints, keys.Hint{Key: "esc", Label: "cancel"})
	if editor := m.editor(); editor != nil && editor.isSelected {
		hints = append(hints, keys.Hint{Key: "→", Label: "edit the last value"})
	}
	if m.suggestions.showing() {
		hints = append(hints, keys.Hint{Key: "↑↓", Label: "choose"}, keys.Hint{Key: "tab", Label: "complete"})
	}
	if len(m.fields) > 0 {
		if picker, ok := m.fields[m.focus].control.(*picker); ok {
			hints = append(hints, picker.hints()...)
		}
	}
	if !last {
		hints = append(hints, keys.Hint{Key: "ctrl+s", Label: m.verb})
	}
	if m.offersJSON {
		hints = append(hints, keys.Hint{Key: "ctrl+r", Label: "edit as JSON"})
	}
	return hints
}
