package paint

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
)

// Box is a pane with a rounded border.
type Box struct {
	Title   string
	Corner  string // set into the bottom edge, on the right
	Focused bool
	Body    []Line
}

// Draw returns exactly height lines of width cells. The body has two fewer of each.
func (b Box) Draw(theme *themes.Theme, width, height int) []Line {
	if width < 2 || height < 2 {
		return Block(nil, width, height)
	}
	border, title := theme.Border, theme.Muted
	if b.Focused {
		border, title = theme.Accent, theme.Title
	}
	label := func(text string, style themes.Style) Line {
		if text == "" || width < 8 {
			return nil
		}
		return append(Text(" ", style), Text(text, style).Clip(width-6)...).Add(" ", style)
	}
	rule := func(cells int) string { return strings.Repeat("─", cells) }
	lead := min(1, width-2)
	top, corner := label(b.Title, title), label(b.Corner, theme.Muted)

	lines := make([]Line, 0, height)
	topEdge := append(Text("╭"+rule(lead), border), top...)
	lines = append(lines, topEdge.Add(rule(width-2-lead-top.Width())+"╮", border))
	for i := range height - 2 {
		var row Line
		if i < len(b.Body) {
			row = b.Body[i]
		}
		line := make(Line, 0, len(row)+3).Add("│", border) // room for the sides and the padding
		lines = append(lines, row.appendFitted(line, width-2).Add("│", border))
	}
	bottomEdge := append(Text("╰"+rule(width-2-lead-corner.Width()), border), corner...)
	return append(lines, bottomEdge.Add(rule(lead)+"╯", border))
}

// Block cuts or pads lines to exactly width by height cells.
func Block(lines []Line, width, height int) []Line {
	block := make([]Line, max(height, 0))
	for i := range block {
		var line Line
		if i < len(lines) {
			line = lines[i]
		}
		block[i] = line.Fit(width)
	}
	return block
}

// Beside joins two blocks of the same height.
func Beside(left, right []Line) []Line {
	joined := make([]Line, len(left))
	for i := range left {
		joined[i] = slices.Concat(left[i], right[i])
	}
	return joined
}

// Wrap breaks text at spaces and line ends into at most limit lines of width cells.
func Wrap(text string, style themes.Style, width, limit int) []Line {
	if width < 1 || limit < 1 {
		return nil
	}
	var lines []Line
	for paragraph := range strings.Lines(text[:min(len(text), (width+1)*limit*4)]) {
		paragraph = strings.ReplaceAll(strings.TrimRight(paragraph, "\r\n"), "\t", "    ")
		for row := range strings.SplitSeq(ansi.Wrap(content.Safe(paragraph), width, ""), "\n") {
			if len(lines) == limit {
				lines[limit-1] = lines[limit-1].Add(" …", style).Clip(width)
				return lines
			}
			lines = append(lines, Text(row, style))
		}
	}
	return lines
}

// State draws a pane's empty, loading or failed state: a headline with its explanation below.
func State(theme *themes.Theme, headline Line, detail string, width, height int) []Line {
	body := Wrap(detail, theme.Muted, min(width-4, 76), height-3)
	indent := 0
	for _, line := range body {
		indent = max(indent, line.Width())
	}
	centred := func(line Line, cells int) Line {
		return append(Text(strings.Repeat(" ", max(0, (width-cells)/2)), themes.Style{}), line...)
	}
	lines := make([]Line, max(0, (height-len(body)-2)/3), max(height, 0))
	lines = append(lines, centred(headline, headline.Width()), nil)
	for _, line := range body {
		lines = append(lines, centred(line, indent))
	}
	return lines
}

// Row draws one row of a list, width cells wide. The current row has a bar as well as a colour.
func Row(theme *themes.Theme, left, right Line, current bool, width int) Line {
	if !current {
		return Spread(append(Text(" ", theme.Accent), left...), right, width)
	}
	return Spread(append(Text("▌", theme.Accent), left...), right, width).Over(theme.Cursor)
}
