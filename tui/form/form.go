// Package form asks for the variables of a template, the arguments of a prompt
// or tool, and the answer to a server's request for input.
//
// The caller makes a form with one of the For functions, gives it a size, runs Init, and passes keys and pastes to
// Update until Outcome reports the end. A form sends nothing but requests for completions: acting on the outcome is
// the caller's job. The scroll position is fixed whenever the state changes, so drawing changes nothing.
package form

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/themes"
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
	// Values is what the fields held, for Recall.
	Values Values
}

// Model is one open form.
type Model struct {
	theme        *themes.Theme
	title, intro string
	// verb says what submitting does.
	verb   string
	fields []*field
	focus  int

	// collect makes the outcome of the fields. It marks those that are wrong, and the form then stays open.
	collect func() Outcome
	// question, if there is one, must be confirmed before the form ends.
	question string
	// The parts that only some forms have.
	template    *resource.Template
	suggestions *suggestions
	link        *link
	isRequest   bool
	offersJSON  bool
	// isWhole is set once the one field holds the whole object.
	isWhole bool

	// recalled is the object that the form was last submitted with, if any. note says what no longer fits of it.
	recalled jsontext.Value
	note     string

	// problem is an error that belongs to no one field.
	problem string
	// unconfirmed is the outcome while question is being asked.
	unconfirmed *Outcome
	outcome     *Outcome

	width, height int
	// offset is the first line of the body that shows, and page is how far a page key scrolls.
	offset, page int
	// userScrolled is set while the page keys, not the focus, decide what shows.
	userScrolled bool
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
	// setValue replaces the value, as far as the control can hold it. nil is none.
	setValue(jsontext.Value)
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
	defer m.fixScroll()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.PasteMsg:
		if editor := m.editor(); editor != nil && m.unconfirmed == nil {
			editor.paste(msg.Content)
			return m.edited()
		}
	}
	return nil
}

// Scroll moves the form, as the mouse wheel does.
func (m *Model) Scroll(rows int) {
	m.offset, m.userScrolled = m.offset+rows, true
	m.fixScroll()
}

// editor is the focused field's editor, or nil if that field is not typed in.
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
	outcome.Values = Values{Object: m.object(false), isWhole: m.isWhole}
	switch {
	case m.focusOnProblem():
		return m.complete()
	case m.question != "":
		m.unconfirmed = &outcome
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
		fieldPointer := string(jsontext.Pointer("").AppendToken(field.Name))
		rest, found := strings.CutPrefix(violation.Pointer+"/", fieldPointer+"/")
		if found {
			at, violation.Pointer = &field.problem, strings.TrimSuffix(rest, "/")
			break
		}
	}
	if *at == "" {
		*at = strings.TrimPrefix(violation.String(), "/")
	}
}

// confirm takes a key while question is being asked.
func (m *Model) confirm(key string) {
	switch key {
	case "enter", "y", "Y":
		m.end(*m.unconfirmed)
	case "esc", "n", "N":
		m.unconfirmed = nil
		if len(m.fields) == 0 {
			m.end(Outcome{Cancelled: true})
		}
	}
}

func (m *Model) end(outcome Outcome) {
	m.suggestions.stop()
	m.outcome = &outcome
}
