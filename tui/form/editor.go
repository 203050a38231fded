package form

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// editor edits text of any number of lines. Bubbles' inputs would turn the tabs
// and line breaks of a pasted value into spaces, and the server would get those.
type editor struct {
	field schema.Field
	text  []rune
	at    int
	// placeholder shows while there is no text.
	placeholder string
	// isSelected is set while the text is a recalled value that typing replaces. Any other editing key keeps it.
	isSelected bool
}

func newEditor(field schema.Field) *editor {
	e := &editor{field: field, placeholder: jsonOutline(field)}
	if schema.Text(field.Default) != "" || field.Kind == schema.JSON {
		e.setValue(field.Default)
	}
	return e
}

func (e *editor) setValue(value jsontext.Value) {
	switch {
	case value == nil:
		e.set("")
	case e.field.Kind == schema.JSON:
		value = value.Clone()
		_ = value.Indent(jsontext.WithIndent("  ")) // left as it is on failure
		e.set(string(value))
	default:
		e.set(cmp.Or(schema.Text(value), `""`))
	}
}

func (e *editor) set(text string) {
	e.text = []rune(text)
	e.at, e.isSelected = len(e.text), false
}

func (e *editor) value() (jsontext.Value, error) {
	switch text := string(e.text); {
	case text == "" || e.field.Kind != schema.String && strings.TrimSpace(text) == "":
		return nil, nil
	case text == `""` && e.field.Kind == schema.String:
		return jsontext.Value(text), nil
	default:
		return e.field.Parse(text)
	}
}

// hasOpenBracket reports whether the text is JSON with a bracket yet to be closed. Enter then starts a new line.
func (e *editor) hasOpenBracket() bool {
	if e.field.Kind != schema.JSON || len(e.text) == 0 || e.text[0] != '{' && e.text[0] != '[' {
		return false
	}
	_, err := jsontext.NewDecoder(strings.NewReader(string(e.text))).ReadValue()
	return errors.Is(err, io.ErrUnexpectedEOF)
}

// paste inserts text. Terminals send line breaks as carriage returns, which it turns back. It drops the break at the
// end of a single copied line, which is not part of the value.
func (e *editor) paste(text string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if line, rest, _ := strings.Cut(text, "\n"); rest == "" && !slices.Contains(e.text, '\n') {
		text = line
	}
	e.insert(text)
}

func (e *editor) insert(text string) {
	if e.isSelected && text != "" {
		e.set("")
	}
	runes := []rune(text)
	e.text = slices.Insert(e.text, e.at, runes...)
	e.at += len(runes)
}

func (e *editor) erase(from, to int) {
	from, to = max(from, 0), min(to, len(e.text))
	e.text, e.at = slices.Delete(e.text, from, to), from
}

func (e *editor) press(key tea.KeyPressMsg) bool {
	start, end := e.line(e.at)
	switch name := key.String(); name {
	case "left", "ctrl+b":
		e.at = max(e.at-1, 0)
	case "right", "ctrl+f":
		e.at = min(e.at+1, len(e.text))
	case "alt+left", "ctrl+left", "alt+b":
		e.at = e.word(-1)
	case "alt+right", "ctrl+right", "alt+f":
		e.at = e.word(1)
	case "home", "ctrl+a":
		e.at = start
	case "end", "ctrl+e":
		e.at = end
	case "up":
		return e.changeLine(start-1, e.at-start)
	case "down":
		return e.changeLine(end+1, e.at-start)
	case "backspace", "ctrl+h":
		e.erase(e.at-1, e.at)
	case "delete", "ctrl+d":
		e.erase(e.at, e.at+1)
	case "ctrl+w", "alt+backspace":
		e.erase(e.word(-1), e.at)
	case "ctrl+u":
		e.erase(start, e.at)
	case "ctrl+k":
		e.erase(e.at, end)
	case "enter", "alt+enter", "shift+enter", "ctrl+j":
		if name == "enter" && !e.hasOpenBracket() {
			return false
		}
		e.isSelected = false
		e.insert("\n")
	default:
		e.insert(key.Text)
		return key.Text != ""
	}
	e.isSelected = false
	return true
}

// line gives the bounds of the line that holds a position.
func (e *editor) line(at int) (start, end int) {
	for start = at; start > 0 && e.text[start-1] != '\n'; {
		start--
	}
	for end = at; end < len(e.text) && e.text[end] != '\n'; {
		end++
	}
	return start, end
}

func (e *editor) changeLine(within, column int) bool {
	if within < 0 || within > len(e.text) {
		return false
	}
	start, end := e.line(within)
	e.at = min(start+column, end)
	return true
}

// word is the position one word away, backwards for a step of -1.
func (e *editor) word(step int) int {
	at := e.at
	for _, inWord := range []bool{false, true} {
		for next := at + min(step, 0); next >= 0 && next < len(e.text); next += step {
			if (unicode.IsLetter(e.text[next]) || unicode.IsDigit(e.text[next])) != inWord {
				break
			}
			at += step
		}
	}
	return at
}

func (e *editor) view(theme *themes.Theme, focused bool, width, height int) []paint.Line {
	marker := paint.Text("› ", theme.Muted)
	if focused {
		marker = paint.Text("› ", theme.Accent)
	}
	if len(e.text) == 0 {
		return []paint.Line{marker.Add(" ", themes.Style{Reverse: focused}).Add(e.placeholder, theme.Muted)}
	}
	// A focused editor scrolls just far enough to show the cursor's line. Any other shows its first lines.
	first := 0
	if focused {
		first, _ = e.line(e.at)
		for above := 1; above < height && first > 0; above++ {
			first, _ = e.line(first - 1)
		}
	}
	var lines []paint.Line
	for start := first; start <= len(e.text) && len(lines) < height; {
		_, end := e.line(start)
		row := paint.Text(string(e.text[start:min(end, start+width)]), themes.Style{})
		if focused && start <= e.at && e.at <= end {
			row = e.cursorRow(start, end, width-2)
		}
		if start > 0 {
			marker = paint.Text("│ ", theme.Border)
		}
		start = end + 1
		if len(lines) == height-1 && start <= len(e.text) {
			row = row.Add(" …", theme.Muted)
		}
		lines = append(lines, slices.Concat(marker, row))
	}
	return lines
}

// cursorRow draws the cursor's line, scrolled so that the cursor shows.
func (e *editor) cursorRow(start, end, width int) paint.Line {
	before := func(from int) paint.Line { return paint.Text(string(e.text[from:e.at]), themes.Style{}) }
	from := min(max(start, e.at-width), e.at)
	for from < e.at && before(from).Width() > width-3 {
		from++
	}
	row := before(from)
	if from > start {
		row[0].Text = "…" + row[0].Text
	}
	if e.isSelected {
		return row.Over(themes.Style{Reverse: true})
	}
	if e.at == end {
		return row.Add(" ", themes.Style{Reverse: true})
	}
	after := string(e.text[e.at+1 : min(end, e.at+1+max(width, 0))])
	return row.Add(string(e.text[e.at]), themes.Style{Reverse: true}).Add(after, themes.Style{})
}

// jsonOutline is a placeholder that shows the shape of the JSON that a nested field takes.
func jsonOutline(field schema.Field) string {
	if field.Kind != schema.JSON {
		return ""
	}
	var names []string
	for _, member := range field.Members() {
		names = append(names, fmt.Sprintf("%q: …", member.Name))
		if len(names) == 8 {
			break
		}
	}
	object := "{" + strings.Join(names, ", ") + "}"
	switch kind := field.Type(); {
	case strings.HasPrefix(kind, "array") && len(names) > 0:
		return "[" + object + "]"
	case strings.HasPrefix(kind, "array"):
		return "[…]"
	case strings.HasPrefix(kind, "object"):
		return object
	}
	return "JSON or text"
}
