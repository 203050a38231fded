// Package form asks for the variables of a template, the arguments of a prompt
// or tool, and the answer to a server's request for input.
package form

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// Outcome is how a form ended. A template gives URI, a prompt Arguments and a
// tool JSON. A request for input always gives Input, even when Cancelled.
type Outcome struct {
	Cancelled bool
	URI       string
	Arguments map[string]string
	JSON      jsontext.Value
	Input     resource.InputResponse
}

// Model is one open form.
type Model struct {
	theme        *themes.Theme
	title, intro string
	// verb says what submitting does.
	verb   string
	fields []*field
	focus  int

	// collect makes the outcome of the fields. What is wrong it reports with reject.
	collect func() Outcome
	// question, if there is one, is put before the outcome stands.
	question string
	// The parts that only some forms have.
	template   *resource.Template
	completer  *completer
	link       *link
	isRequest  bool
	offersJSON bool
	// isWhole is set once the one field holds the whole object.
	isWhole bool

	problem string
	pending *Outcome
	outcome *Outcome

	offset, page int
	// scrolled is set while the page keys, not the focus, decide what shows.
	scrolled bool
}

// field is one row of a form.
type field struct {
	schema.Field
	control control
	problem string
}

// control edits one value.
type control interface {
	// press reports whether the key meant something to it.
	press(tea.KeyPressMsg) bool
	// value is nil while none is given.
	value() (jsontext.Value, error)
	view(theme *themes.Theme, focused bool, width, height int) []paint.Line
}

func newField(definition schema.Field) *field {
	switch definition.Kind {
	case schema.Boolean, schema.OneOf, schema.ManyOf:
		return &field{Field: definition, control: newPicker(definition)}
	}
	return &field{Field: definition, control: newEditor(definition)}
}

func (m *Model) setFields(definitions []schema.Field) {
	m.fields, m.focus = nil, 0
	for _, definition := range definitions[:min(len(definitions), maxFields)] {
		m.fields = append(m.fields, newField(definition))
	}
}

// Init asks for the first field's completions.
func (m *Model) Init() tea.Cmd { return m.complete() }

// Title names the form, for its border.
func (m *Model) Title() string { return m.title }

// Outcome reports whether the form has ended, and how.
func (m *Model) Outcome() (Outcome, bool) {
	if m.outcome == nil {
		return Outcome{}, false
	}
	return *m.outcome, true
}

// Update takes keys and pastes.
func (m *Model) Update(msg tea.Msg) tea.Cmd {
	if m.outcome != nil {
		return nil
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.PasteMsg:
		if editor := m.editor(); editor != nil && m.pending == nil {
			editor.paste(msg.Content)
			return m.edited()
		}
	}
	return nil
}

// Scroll moves the form, as the mouse wheel does.
func (m *Model) Scroll(rows int) { m.offset, m.scrolled = m.offset+rows, true }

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
	case m.pending != nil:
		m.answer(name)
		return nil
	case m.link != nil && (name == "enter" || name == "y"):
		return m.pressLink(name)
	}
	m.scrolled = false
	if m.completer.press(name, m.editor()) {
		if name == "up" || name == "down" {
			return nil
		}
		if m.fields[m.focus].problem = ""; name == "tab" {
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
	m.fields[m.focus].problem, m.problem, m.scrolled = "", "", false
	return m.complete()
}

// editor is the focused field's, if that is typed in.
func (m *Model) editor() *editor {
	if len(m.fields) == 0 {
		return nil
	}
	editor, _ := m.fields[m.focus].control.(*editor)
	return editor
}

func (m *Model) submit() tea.Cmd {
	m.clearProblems()
	outcome := m.collect()
	switch {
	case m.focusOnProblem():
		return m.complete()
	case m.question != "":
		m.pending = &outcome
	default:
		m.end(outcome)
	}
	return nil
}

func (m *Model) clearProblems() {
	m.problem = ""
	for _, field := range m.fields {
		field.problem = ""
	}
}

func (m *Model) focusOnProblem() bool {
	for i, field := range m.fields {
		if field.problem != "" {
			m.focus = i
			return true
		}
	}
	return m.problem != ""
}

// reject shows a violation at its field, or below the form if it has none. The first one stays.
func (m *Model) reject(violation schema.Violation) {
	at := &m.problem
	for _, field := range m.fields {
		rest, found := strings.CutPrefix(violation.Pointer+"/", string(jsontext.Pointer("").AppendToken(field.Name))+"/")
		if found {
			at, violation.Pointer = &field.problem, strings.TrimSuffix(rest, "/")
			break
		}
	}
	if *at == "" {
		*at = strings.TrimPrefix(violation.String(), "/")
	}
}

func (m *Model) answer(key string) {
	switch key {
	case "enter", "y", "Y":
		m.end(*m.pending)
	case "esc", "n", "N":
		if m.pending = nil; len(m.fields) == 0 {
			m.end(Outcome{Cancelled: true})
		}
	}
}

func (m *Model) end(outcome Outcome) {
	m.completer.stop()
	m.outcome = &outcome
}

// Hints are the keys that matter now, the most useful first.
func (m *Model) Hints() []keys.Hint {
	if m.pending != nil {
		return []keys.Hint{{Key: "enter", Label: "yes, " + m.verb}, {Key: "esc", Label: "no"}}
	}
	last := m.focus >= len(m.fields)-1
	hints := []keys.Hint{{Key: "enter", Label: "next"}}
	if last {
		hints[0].Label = m.verb
	}
	if editor := m.editor(); editor != nil && editor.isOpen() {
		hints[0].Label, last = "new line", false
	}
	if m.link != nil {
		hints = m.link.hints()
	}
	if m.isRequest {
		hints = append(hints, keys.Hint{Key: "ctrl+x", Label: "decline"})
	}
	hints = append(hints, keys.Hint{Key: "esc", Label: "cancel"})
	if m.completer.showing() {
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
