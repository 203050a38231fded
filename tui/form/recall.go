package form

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// Values is what a form held when it was submitted.
type Values struct {
	// Object has a member for each field that was not empty.
	Object  jsontext.Value
	isWhole bool
}

// Recall fills a new form with what an earlier one held. The schema may have changed since, so values are matched by
// name, and the form names those that it has no place for.
func (m *Model) Recall(last Values) {
	m.recalled = last.Object
	members := lenient.Value(last.Object).Object()
	if !m.isWhole {
		for _, field := range m.fields {
			if value := members.Get(field.Name); value != "" {
				field.recall(jsontext.Value(value))
			} else if !field.Required {
				field.control.setValue(nil) // or a default that was deleted would be back
			}
		}
	}
	// What was written as JSON may hold more than the fields can.
	if last.isWhole && m.offersJSON && !m.holdsRecalled() {
		m.setFields(nil)
		m.editAsJSON()
	}
	if m.isWhole {
		m.editor().setValue(last.Object)
		return
	}
	var lost []string
	for _, member := range members {
		if !slices.ContainsFunc(m.fields, func(f *field) bool { return f.Name == member.Name && f.isFilled() }) {
			lost = append(lost, member.Name)
		}
	}
	if len(lost) > 0 {
		m.note = "The definition has changed, and no longer takes the last value of " + strings.Join(lost, ", ") + "."
	}
}

// recall selects a value of one line, so that another can be typed straight over it.
func (f *field) recall(value jsontext.Value) {
	f.control.setValue(value)
	if editor, isTyped := f.control.(*editor); isTyped {
		editor.isSelected = !slices.Contains(editor.text, '\n')
	}
}

func (f *field) isFilled() bool {
	value, err := f.control.value()
	return value != nil || err != nil
}

// holdsRecalled reports whether the fields make just the object that was recalled.
func (m *Model) holdsRecalled() bool {
	defer m.clearProblems()
	return schema.Same(m.object(false), m.recalled)
}

// Repeat submits the recalled values, with the checks and the question that any submit has. If the form would now
// send something else, it stays open instead.
func (m *Model) Repeat() {
	if m.holdsRecalled() {
		m.submit()
		return
	}
	m.collect()
	m.focusOnProblem()
	if m.note == "" {
		m.note = "The definition has changed, so these values are not quite the last ones."
	}
}

// Continue fills a new form from one that is still open, but whose definition has changed. What was typed stays as it
// is, even if it is unfinished.
func (m *Model) Continue(old *Model) {
	old.suggestions.stop()
	if old.isWhole && !m.isWhole {
		m.setFields(nil)
		m.editAsJSON()
	}
	m.Recall(Values{Object: old.object(false), isWhole: old.isWhole})
	m.note = cmp.Or(m.note, "The definition has changed.")
	for i, now := range m.fields {
		at := slices.IndexFunc(old.fields, func(before *field) bool { return before.Name == now.Name })
		if at < 0 {
			continue
		}
		if at == old.focus {
			m.focus = i
		}
		typed, wasTyped := old.fields[at].control.(*editor)
		if editor, isTyped := now.control.(*editor); isTyped && wasTyped {
			editor.text, editor.at, editor.isSelected = typed.text, typed.at, typed.isSelected
		}
	}
}
