// Package paint composes a screen from styled text.
//
// Panes build Lines of plain text, and Render turns them into what the terminal is sent. All text passes through
// content.Safe on the way, so no pane can hand the terminal a control character. Widths are in terminal cells.
// Drawing changes no state.
package paint

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
)

// Span is a run of plain text in one style.
type Span struct {
	Text  string
	Style themes.Style
}

// Line is one row of the screen.
type Line []Span

// Text starts a line.
func Text(text string, style themes.Style) Line { return Line{{text, style}} }

// Add appends a span.
func (l Line) Add(text string, style themes.Style) Line { return append(l, Span{text, style}) }

// Width is the number of cells that the line takes.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		width += cells(content.Safe(span.Text))
	}
	return width
}

// cells measures safe text, without looking up graphemes when it is all ASCII.
func cells(text string) int {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return ansi.StringWidth(text)
		}
	}
	return len(text)
}

// bytesPerCell bounds how much of a span is looked at to fill a cell, so that
// drawing a megabyte-long name costs no more than a short one.
const bytesPerCell = 32

// Clip cuts the line to at most width cells, ending in an ellipsis if it was longer.
func (l Line) Clip(width int) Line {
	clipped, _ := l.appendClipped(make(Line, 0, len(l)+1), width)
	return clipped
}

// appendClipped adds what Clip gives to another line, and also returns how many of the cells are unused.
func (l Line) appendClipped(to Line, width int) (clipped Line, spare int) {
	if width <= 0 {
		return to, 0
	}
	clipped, spare = to, width
	for _, span := range l {
		span.Text = content.Safe(span.Text[:min(len(span.Text), (spare+1)*bytesPerCell)])
		clipped = append(clipped, span)
		spare -= cells(span.Text)
		if spare < 0 {
			return clipped.withEllipsis(spare)
		}
	}
	return clipped, spare
}

// withEllipsis takes text off the end of a line that is -spare cells too wide.
func (l Line) withEllipsis(spare int) (Line, int) {
	for {
		last := &l[len(l)-1]
		spare += cells(last.Text)
		if spare > 0 {
			last.Text = ansi.Truncate(last.Text, spare-1, "") + "…"
			return l, spare - cells(last.Text)
		}
		l = l[:len(l)-1]
	}
}

// Fit clips or pads the line to exactly width cells.
func (l Line) Fit(width int) Line { return l.appendFitted(make(Line, 0, len(l)+1), width) }

func (l Line) appendFitted(to Line, width int) Line {
	clipped, spare := l.appendClipped(to, width)
	if spare > 0 {
		clipped = append(clipped, Span{Text: strings.Repeat(" ", spare)})
	}
	return clipped
}

// Over returns the line with base beneath the style of each span.
func (l Line) Over(base themes.Style) Line {
	styled := make(Line, len(l))
	for i, span := range l {
		styled[i] = Span{span.Text, span.Style.Over(base)}
	}
	return styled
}

// String is the line's text without styles.
func (l Line) String() string {
	var out strings.Builder
	for _, span := range l {
		out.WriteString(span.Text)
	}
	return out.String()
}

// Spread puts left and right at the two ends of width cells. If both do not fit, left is cut first.
func Spread(left, right Line, width int) Line {
	right = right.Clip(width)
	return append(left.appendFitted(make(Line, 0, len(left)+1+len(right)), width-right.Width()), right...)
}

// Render turns lines into what the terminal is sent, with base beneath every style.
func Render(lines []Line, base themes.Style) string {
	const usualSequence = 24
	size := 0
	for _, line := range lines {
		for _, span := range line {
			size += usualSequence + len(span.Text)
		}
	}
	var out strings.Builder
	out.Grow(size)
	sequences := map[themes.Style]string{}
	for i, line := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		current := ""
		for _, span := range line {
			sequence, known := sequences[span.Style]
			if !known {
				sequence = sgr(span.Style.Over(base))
				sequences[span.Style] = sequence
			}
			if sequence != current {
				out.WriteString(sequence)
				current = sequence
			}
			out.WriteString(content.Safe(span.Text))
		}
		out.WriteString(ansi.ResetStyle)
	}
	return out.String()
}

// sgr is the escape sequence that sets a style from scratch.
func sgr(style themes.Style) string {
	codes := ansi.Style{}.Reset()
	if style.Foreground != nil {
		codes = codes.ForegroundColor(style.Foreground)
	}
	if style.Background != nil {
		codes = codes.BackgroundColor(style.Background)
	}
	if style.Bold {
		codes = codes.Bold()
	}
	if style.Italic {
		codes = codes.Italic(true)
	}
	if style.Underline {
		codes = codes.Underline(true)
	}
	if style.Reverse {
		codes = codes.Reverse(true)
	}
	return codes.String()
}
