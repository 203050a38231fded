package compare

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// Role says what a Span is, so that it can be coloured. The text is clear without colour.
type Role uint8

// The roles.
const (
	Plain Role = iota
	Heading
	Faint
	Inserted
	Deleted
	Warning
)

// Span is a piece of a difference's text. It is safe to print, and may have line breaks.
type Span struct {
	Text string
	Role Role
}

// Text is what mcpview diff prints for the difference. It is safe to print, and ends with a line break.
func (d Difference) Text() string {
	var out strings.Builder
	for _, span := range d.Spans() {
		out.WriteString(span.Text)
	}
	return out.String()
}

// Spans is Text in pieces. Only its first line starts with a letter, so a server's text cannot pass for a heading.
func (d Difference) Spans() []Span {
	var w spanWriter
	name := content.Safe(d.Name)
	if d.OldName != "" {
		name = content.Safe(d.OldName) + " → " + name
	}
	w.add(Heading, strings.TrimSpace(d.Change.String()+" "+string(d.Kind)+" "+name))
	if d.Tokens != 0 {
		w.add(Faint, "  "+signedTokens(d.Tokens))
	}
	w.endLine(d.Breaking)
	for _, field := range d.Fields {
		w.field(field)
	}
	for _, note := range d.Notes {
		w.add(Plain, "  "+content.Safe(note)+"\n")
	}
	for line := range strings.Lines(d.Diff) {
		w.add(diffRoles[line[0]], content.SafeText(strings.TrimSuffix(line, "\n")))
		w.endLine(false)
	}
	return w.spans
}

var diffRoles = map[byte]Role{'+': Inserted, '-': Deleted, '@': Faint, '\\': Faint}

type spanWriter struct{ spans []Span }

func (w *spanWriter) add(role Role, text string) { w.spans = append(w.spans, Span{text, role}) }

func (w *spanWriter) endLine(breaking bool) {
	if breaking {
		w.add(Warning, "  (breaking)")
	}
	w.add(Plain, "\n")
}

func (w *spanWriter) field(field Field) {
	old, new := lenient.Value(field.Old), lenient.Value(field.New)
	w.add(Faint, "  "+content.Safe(field.Path)+": ")
	switch {
	case field.What != "":
		w.add(Plain, indented(field.What))
	case isProse(field.Path) && old.String() != new.String() && isTextOrNone(old) && isTextOrNone(new):
		w.words(old.String(), new.String())
	default:
		w.value(Deleted, old)
		w.add(Plain, " → ")
		w.value(Inserted, new)
	}
	w.endLine(field.Breaking)
	if warning := describeInvisible(old.String(), cmp.Or(new.String(), field.What)); warning != "" {
		w.add(Warning, "    "+warning)
		w.endLine(false)
	}
}

func isProse(path string) bool {
	last := path[strings.LastIndexAny(path, " .")+1:]
	return slices.Contains([]string{"description", "title", "instructions"}, last)
}

func isTextOrNone(value lenient.Value) bool { return value == "" || value.IsString() }

func (w *spanWriter) value(role Role, value lenient.Value) {
	if value == "" {
		w.add(Faint, "none")
		return
	}
	w.add(role, content.Safe(string(value)))
}

// words marks changes as git diff --word-diff does.
func (w *spanWriter) words(old, new string) {
	edits := content.WordEdits(context.Background(), old, new)
	for i, edit := range edits {
		if edit.Same != "" {
			w.add(Plain, indented(shortened(edit.Same, i > 0, i < len(edits)-1)))
		}
		if edit.Old != "" {
			w.add(Deleted, "[-"+indented(edit.Old)+"-]")
		}
		if edit.New != "" {
			w.add(Inserted, "{+"+indented(edit.New)+"+}")
		}
	}
}

func indented(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = content.Safe(line)
	}
	return strings.Join(lines, "\n    ")
}

// shortened leaves out what is far from a change, in text that has not changed.
func shortened(text string, followsChange, precedesChange bool) string {
	const near = 60
	if utf8.RuneCountInString(text) <= 3*near {
		return text
	}
	runes := []rune(text)
	start, end := "", ""
	if followsChange {
		start = string(runes[:near])
		start = start[:strings.LastIndexAny(start, " \n")+1]
	}
	if precedesChange {
		end = string(runes[len(runes)-near:])
		end = end[max(strings.IndexAny(end, " \n"), 0):]
	}
	return start + "…" + end
}

// describeInvisible warns if the new text has more characters that a person does not see, and reads out Unicode tags.
func describeInvisible(old, new string) string {
	const tagOffset = 0xE0000
	more := 0
	var spelt strings.Builder
	for hidden := range content.Hidden(new) {
		more++
		if letter := hidden.Rune - tagOffset; letter >= ' ' && letter <= '~' {
			spelt.WriteRune(letter)
		}
	}
	for range content.Hidden(old) {
		more--
	}
	if more <= 0 {
		return ""
	}
	warning := "it gains " + content.Count(more, "invisible character")
	if spelt.Len() > 0 {
		warning += ", which a model can read as: " + spelt.String()
	}
	return warning
}
