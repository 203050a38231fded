package form

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

const (
	// maxWidth keeps a field's name close to its type on a wide screen.
	maxWidth = 88
	// maxRequestLines is how much of a server's message or address is shown.
	maxRequestLines = 200
)

// SetSize gives the width of the form, and the most lines that it may take.
func (m *Model) SetSize(width, height int) {
	if width != m.width || height != m.height {
		m.width, m.height = width, height
		m.fixScroll()
	}
}

// layout is a form laid out for its size.
type layout struct {
	// body scrolls, and status stays in view beneath it.
	body, status []paint.Line
	// The focused field is body[focusStart:focusEnd].
	focusStart, focusEnd int
	// width is that of the text, and bodyHeight is how many lines of body show.
	width, bodyHeight int
	// hasRule is set if a rule is drawn beneath the body.
	hasRule bool
}

func (m *Model) layOut() layout {
	l := layout{width: max(min(m.width, maxWidth)-3, 1)}
	l.status = indented(m.status(l.width))
	l.status = l.status[:min(len(l.status), m.height-1)]
	l.body, l.focusStart, l.focusEnd = m.body(l.width, m.height)
	l.bodyHeight = m.height - len(l.status)
	l.hasRule = len(l.body) > l.bodyHeight || len(l.status) > 0
	if l.hasRule {
		l.bodyHeight = max(l.bodyHeight-1, 1)
	}
	return l
}

// fixScroll keeps offset within the body. Unless the user has scrolled, it also brings the focused field into view.
func (m *Model) fixScroll() {
	if m.width < 1 || m.height < 1 {
		return
	}
	l := m.layOut()
	m.page = max(l.bodyHeight-1, 1)
	if !m.userScrolled {
		if m.focus == 0 {
			m.offset = 0
		}
		m.offset = min(max(m.offset, l.focusEnd-l.bodyHeight), l.focusStart)
	}
	m.offset = max(0, min(m.offset, len(l.body)-l.bodyHeight))
}

// Lines draws the form: the fields, which scroll, and beneath them what must stay in view.
func (m *Model) Lines() []paint.Line {
	if m.width < 1 || m.height < 1 {
		return nil
	}
	l := m.layOut()
	end := min(len(l.body), m.offset+l.bodyHeight)
	lines := l.body[min(m.offset, end):end]
	if l.hasRule {
		lines = append(lines, m.rule(l.width, m.offset > 0, end < len(l.body)))
	}
	lines = append(lines, l.status...)
	lines = lines[:min(len(lines), m.height)]
	for i, line := range lines {
		lines[i] = line.Clip(m.width)
	}
	return lines
}

// rule is the line beneath the body. It says whether there is more above or below.
func (m *Model) rule(width int, above, below bool) paint.Line {
	arrows := ""
	if above {
		arrows += "↑"
	}
	if below {
		arrows += "↓"
	}
	var more paint.Line
	if arrows != "" {
		more = paint.Text(" "+arrows+" more", m.theme.Muted)
	}
	return append(paint.Text("  "+strings.Repeat("─", max(0, width-more.Width())), m.theme.Border), more...)
}

// body lays out everything that scrolls, and says which lines belong to the focused field.
func (m *Model) body(width, height int) (lines []paint.Line, from, to int) {
	const minHeightForMargin = 18
	if height >= minHeightForMargin {
		lines = append(lines, nil)
	}
	limit, style := max(height/5, 1), m.theme.Muted
	switch {
	case m.isRequest:
		limit, style = maxRequestLines, themes.Style{}
	case len(m.fields) == 0:
		limit = height
	case height < 10:
		limit = 0 // the fields need every row
	}
	if m.note != "" {
		lines = append(append(lines, indented(labelled("! ", m.note, m.theme.Warning, width, 3))...), nil)
	}
	if intro := strings.TrimSpace(m.intro); intro != "" && limit > 0 {
		lines = append(append(lines, indented(paint.Wrap(intro, style, width, limit))...), nil)
	}
	switch {
	case m.link != nil:
		address := wrapAddress(nil, m.link.address, m.theme.Accent, width, maxRequestLines)
		lines = append(lines, indented(address)...)
	case len(m.fields) == 0 && m.unconfirmed != nil:
		lines = append(lines, paint.Text("  Nothing to fill in.", m.theme.Muted))
	case len(m.fields) == 0:
		line := paint.Text("  Nothing to fill in. ", m.theme.Muted)
		lines = append(lines, line.Add("enter", m.theme.Accent).Add(" to "+m.verb, m.theme.Muted))
	}
	for i, field := range m.fields {
		if i > 0 {
			lines = append(lines, nil)
		}
		focused := i == m.focus && m.unconfirmed == nil
		block := m.fieldView(field, focused, width, height)
		if i == m.focus {
			from, to = len(lines), len(lines)+len(block)
		}
		gutter := paint.Text("  ", themes.Style{})
		if focused {
			gutter = paint.Text("▌ ", m.theme.Accent)
		}
		for _, line := range block {
			lines = append(lines, slices.Concat(gutter, line))
		}
	}
	return lines, from, to
}

func (m *Model) fieldView(field *field, focused bool, width, height int) []paint.Line {
	theme := m.theme
	style, rows, descriptionRows := themes.Style{Bold: true}, 3, 1
	if focused {
		style, rows, descriptionRows = theme.Title, max(height/2-1, 2), max(height/4, 1)
	}
	// A request for input labels its fields with their titles. A tool's arguments show their names.
	name, description := cmp.Or(field.Name, field.Title), field.Description
	if m.isRequest {
		name = cmp.Or(field.Title, name)
	} else if description == "" && !strings.EqualFold(strings.ReplaceAll(name, "_", " "), field.Title) {
		description = field.Title
	}
	label := paint.Text(name, style).Clip(width - 2)
	if field.Required {
		label = label.Add(" *", theme.Warning)
	}
	facts := paint.Text(m.facts(field), theme.Muted).Clip(width - label.Width() - 2)
	lines := []paint.Line{paint.Spread(label, facts, width)}
	for _, line := range field.control.view(theme, focused, width, rows) {
		if _, typed := field.control.(*editor); focused && typed {
			line = line.Fit(width).Over(theme.Cursor)
		}
		lines = append(lines, line.Clip(width))
	}
	if field.problem != "" {
		lines = append(lines, labelled("✗ ", field.problem, theme.Error, width, 3)...)
	}
	if focused {
		lines = append(lines, m.suggestions.view(theme, width, min(max(height/2, 1), 6))...)
	}
	description = strings.TrimSpace(description)
	if description != "" {
		lines = append(lines, paint.Wrap(description, theme.Muted, width, descriptionRows)...)
	}
	return lines
}

// facts are a field's type and limits, where its control does not make them plain.
func (m *Model) facts(field *field) string {
	facts := field.Limits()
	if m.suggestions == nil && field.Kind != schema.OneOf && field.Kind != schema.ManyOf {
		facts = slices.Insert(facts, 0, field.Type())
	}
	return strings.Join(facts, " · ")
}

func (m *Model) status(width int) []paint.Line {
	switch theme := m.theme; {
	case m.unconfirmed != nil:
		question := labelled("? ", m.question, themes.Style{Bold: true}.Over(theme.Warning), width, 3)
		yes := paint.Text("  enter", theme.Accent).Add(" yes   ", theme.Muted)
		return append(question, yes.Add("esc", theme.Accent).Add(" no", theme.Muted))
	case m.problem != "":
		return labelled("✗ ", m.problem, theme.Error, width, 3)
	case m.link != nil:
		return m.linkStatus(width)
	case m.template != nil:
		values := m.texts(len(m.fields))
		if value, ok := m.suggestions.highlighted(); ok {
			values[m.fields[m.focus].Name] = value
		}
		uri, err := m.template.Expand(values)
		if err != nil {
			return labelled("✗ ", err.Error(), theme.Error, width, 3)
		}
		return wrapAddress(paint.Text("→ ", theme.Muted), uri, theme.Accent, width, 3)
	}
	return nil
}

func indented(lines []paint.Line) []paint.Line {
	return hanging(paint.Text("  ", themes.Style{}), lines)
}

// hanging puts a label before the first line, and indents the others to match.
func hanging(label paint.Line, lines []paint.Line) []paint.Line {
	indent := paint.Text(strings.Repeat(" ", label.Width()), themes.Style{})
	for i, line := range lines {
		lines[i], label = slices.Concat(label, line), indent
	}
	return lines
}

func labelled(mark, text string, style themes.Style, width, limit int) []paint.Line {
	return hanging(paint.Text(mark, style), paint.Wrap(text, style, width-2, limit))
}

// wrapAddress breaks an address at the edge, since it has no spaces to break at.
func wrapAddress(label paint.Line, address string, style themes.Style, width, limit int) []paint.Line {
	var lines []paint.Line
	width = max(width-label.Width(), 1)
	address = content.Safe(address[:min(len(address), 4*width*(limit+1))])
	for row := range strings.SplitSeq(ansi.Hardwrap(address, width, true), "\n") {
		if len(lines) == limit {
			lines[limit-1] = lines[limit-1].Add(" …", style).Clip(width)
			break
		}
		lines = append(lines, paint.Text(row, style))
	}
	return hanging(label, lines)
}
