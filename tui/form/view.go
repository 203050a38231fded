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
	// maxWidth keeps a field's name and its type within one glance.
	maxWidth = 88
	// maxRequestLines is how much of a server's message or address is shown.
	maxRequestLines = 200
)

// View draws at most height lines: the fields, which scroll, and beneath them what must stay in sight.
func (m *Model) View(width, height int) []paint.Line {
	if width < 1 || height < 1 {
		return nil
	}
	inner := max(min(width, maxWidth)-3, 1)
	status := indented(m.status(inner))
	status = status[:min(len(status), height-1)]
	body, from, to := m.body(inner, height)

	room := height - len(status)
	if len(body) > room || len(status) > 0 {
		room = max(room-1, 1) // for the rule
	}
	m.page = max(room-1, 1)
	if !m.scrolled {
		if m.focus == 0 {
			m.offset = 0
		}
		m.offset = min(max(m.offset, to-room), from)
	}
	m.offset = max(0, min(m.offset, len(body)-room))

	lines := body[m.offset:min(len(body), m.offset+room)]
	if len(body) > room || len(status) > 0 {
		lines = append(lines, m.rule(inner, m.offset > 0, m.offset+room < len(body)))
	}
	lines = append(lines, status...)
	lines = lines[:min(len(lines), height)]
	for i, line := range lines {
		lines[i] = line.Clip(width)
	}
	return lines
}

func (m *Model) rule(width int, above, below bool) paint.Line {
	var more paint.Line
	if above || below {
		more = paint.Text(" "+map[bool]string{true: "↑"}[above]+map[bool]string{true: "↓"}[below]+" more", m.theme.Muted)
	}
	return append(paint.Text("  "+strings.Repeat("─", max(0, width-more.Width())), m.theme.Border), more...)
}

// body lays out everything that scrolls, and says which lines belong to the focused field.
func (m *Model) body(width, height int) (lines []paint.Line, from, to int) {
	roomy := height >= 18
	if roomy {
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
	if intro := strings.TrimSpace(m.intro); intro != "" && limit > 0 {
		lines = append(append(lines, indented(paint.Wrap(intro, style, width, limit))...), nil)
	}
	switch {
	case m.link != nil:
		lines = append(lines, indented(folded(nil, m.link.address, m.theme.Accent, width, maxRequestLines))...)
	case len(m.fields) == 0 && m.pending != nil:
		lines = append(lines, paint.Text("  Nothing to fill in.", m.theme.Muted))
	case len(m.fields) == 0:
		lines = append(lines, paint.Text("  Nothing to fill in. ", m.theme.Muted).Add("enter", m.theme.Accent).Add(" to "+m.verb, m.theme.Muted))
	}
	for i, field := range m.fields {
		if i > 0 {
			lines = append(lines, nil)
		}
		focused := i == m.focus && m.pending == nil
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
	// A server's request speaks to the user by titles; a tool's arguments go by name.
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
	lines := []paint.Line{paint.Spread(label, paint.Text(m.facts(field), theme.Muted).Clip(width-label.Width()-2), width)}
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
		lines = append(lines, m.completer.view(theme, width, min(max(height/2, 1), 6))...)
	}
	if description = strings.TrimSpace(description); description != "" {
		lines = append(lines, paint.Wrap(description, theme.Muted, width, descriptionRows)...)
	}
	return lines
}

// facts are a field's type and limits, where its control does not make them plain.
func (m *Model) facts(field *field) string {
	facts := field.Limits()
	if m.completer == nil && field.Kind != schema.OneOf && field.Kind != schema.ManyOf {
		facts = slices.Insert(facts, 0, field.Type())
	}
	return strings.Join(facts, " · ")
}

func (m *Model) status(width int) []paint.Line {
	switch theme := m.theme; {
	case m.pending != nil:
		return append(labelled("? ", m.question, themes.Style{Bold: true}.Over(theme.Warning), width, 3),
			paint.Text("  enter", theme.Accent).Add(" yes   ", theme.Muted).Add("esc", theme.Accent).Add(" no", theme.Muted))
	case m.problem != "":
		return labelled("✗ ", m.problem, theme.Error, width, 3)
	case m.link != nil:
		return m.linkStatus(width)
	case m.template != nil:
		values := m.texts(len(m.fields))
		if value, ok := m.completer.highlighted(); ok {
			values[m.fields[m.focus].Name] = value
		}
		uri, err := m.template.Expand(values)
		if err != nil {
			return labelled("✗ ", err.Error(), theme.Error, width, 3)
		}
		return folded(paint.Text("→ ", theme.Muted), uri, theme.Accent, width, 3)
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

// folded breaks an address at the edge, since it has no words.
func folded(label paint.Line, address string, style themes.Style, width, limit int) (lines []paint.Line) {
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
