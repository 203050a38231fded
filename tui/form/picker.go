package form

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// optionsPerPage bounds how many options are laid out to draw one field.
const optionsPerPage = 60

// picker chooses one option, or several. With none chosen the field is left out.
type picker struct {
	options []schema.Option
	many    bool
	// sendsNone is set where choosing none is an answer: an empty array.
	sendsNone bool
	cursor    int
	chosen    map[int]bool
}

func newPicker(field schema.Field) *picker {
	p := &picker{options: field.Options, many: field.Kind == schema.ManyOf, chosen: map[int]bool{}}
	if field.Kind == schema.Boolean {
		p.options = []schema.Option{
			{Value: jsontext.Value("true"), Label: "yes"},
			{Value: jsontext.Value("false"), Label: "no"},
		}
	}
	if field.Required && field.Kind == schema.OneOf && len(p.options) == 1 {
		p.chosen[0] = true
	}
	p.sendsNone = p.many && field.Required
	if field.Default != nil {
		p.setValue(field.Default)
	}
	return p
}

func (p *picker) setValue(value jsontext.Value) {
	clear(p.chosen)
	p.sendsNone = p.many && value != nil
	values := []jsontext.Value{value}
	if value.Kind() == '[' && p.many {
		values = schema.Items(value)
	}
	wanted := map[string]bool{}
	for _, value := range values {
		wanted[schema.Text(value)] = true
	}
	for i, option := range slices.Backward(p.options) {
		if value != nil && wanted[schema.Text(option.Value)] {
			p.cursor, p.chosen[i] = i, true
		}
	}
}

func (p *picker) value() (jsontext.Value, error) {
	var values []jsontext.Value
	for _, i := range slices.Sorted(maps.Keys(p.chosen)) {
		values = append(values, p.options[i].Value)
	}
	switch {
	case len(values) == 0 && !p.sendsNone:
		return nil, nil
	case p.many:
		return schema.Array(values), nil
	}
	return values[0], nil
}

func (p *picker) press(key tea.KeyPressMsg) bool {
	switch name := key.String(); {
	case name == "backspace" || name == "delete":
		clear(p.chosen)
	case name == "space" && p.many && p.chosen[p.cursor]:
		delete(p.chosen, p.cursor)
	case name == "space" && p.many:
		p.chosen[p.cursor] = true
	case name == "right" || name == "space":
		p.moveTo(p.next())
	case name == "left":
		p.moveTo(p.cursor - 1)
	case key.Text != "":
		from := p.next()
		for i := range p.options {
			label := p.options[(from+i)%len(p.options)].Label
			if strings.HasPrefix(strings.ToLower(label), strings.ToLower(key.Text)) {
				p.moveTo(from + i)
				break
			}
		}
	default:
		return false
	}
	return true
}

// next is where a step forward lands: on the cursor's own option while none is chosen.
func (p *picker) next() int {
	if !p.many && len(p.chosen) == 0 {
		return p.cursor
	}
	return p.cursor + 1
}

func (p *picker) moveTo(i int) {
	p.cursor = (i + len(p.options)) % len(p.options)
	if !p.many {
		p.chosen = map[int]bool{p.cursor: true}
	}
}

func (p *picker) hints() []keys.Hint {
	if p.many {
		return []keys.Hint{{Key: "←→", Label: "move"}, {Key: "space", Label: "tick"}}
	}
	return []keys.Hint{{Key: "←→", Label: "choose"}, {Key: "bksp", Label: "none"}}
}

// view flows the options into rows, and shows those around the cursor.
func (p *picker) view(theme *themes.Theme, focused bool, width, height int) []paint.Line {
	first := p.cursor - p.cursor%optionsPerPage
	var rows []paint.Line
	cursorRow, used := 0, 0
	for i := first; i < min(len(p.options), first+optionsPerPage); i++ {
		option := p.option(theme, i, focused).Clip(width)
		used += 2 + option.Width()
		if len(rows) == 0 || used > width {
			rows, used = append(rows, option), option.Width()
		} else {
			rows[len(rows)-1] = append(rows[len(rows)-1].Add("  ", themes.Style{}), option...)
		}
		if i == p.cursor {
			cursorRow = len(rows) - 1
		}
	}
	if len(rows) <= height && len(p.options) <= optionsPerPage {
		return rows
	}
	height = max(height-1, 1)
	top := cursorRow - cursorRow%height
	position := fmt.Sprintf("%d of %d", p.cursor+1, len(p.options))
	if p.many {
		position += fmt.Sprintf(", %d ticked", len(p.chosen))
	}
	return append(rows[top:min(top+height, len(rows))], paint.Text("… "+position, theme.Muted))
}

func (p *picker) option(theme *themes.Theme, i int, focused bool) paint.Line {
	marks := [2]string{"○ ", "● "}
	if p.many {
		marks = [2]string{"[ ] ", "[✓] "}
	}
	mark, style := paint.Text(marks[0], theme.Muted), themes.Style{}
	if p.chosen[i] {
		mark, style.Bold = paint.Text(marks[1], theme.Accent), true
	}
	style.Underline = focused && i == p.cursor
	return mark.Add(p.options[i].Label, style)
}
