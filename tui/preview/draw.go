package preview

import (
	"fmt"
	"sort"
	"strconv"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// The gutter is the cursor's bar, any line number, the sign of a change or a fold, and a space.
const plainGutter, rightMargin = 3, 1

func numberWidth(p *page.Page) int {
	if p.Numbers == nil {
		return 0
	}
	return max(len(strconv.Itoa(p.MaxNumber)), 3)
}

func gutterWidth(p *page.Page) int { return plainGutter + numberWidth(p) }

// rowDrawer draws one frame's rows.
type rowDrawer struct {
	*layer
	theme       *themes.Theme
	styles      *page.Styles
	search      *search
	link        *link
	linkLook    page.Look
	showsCursor bool
	// first and last are the selected rows.
	first, last int
}

func (m *Model) drawRows(l *layer) []paint.Line {
	d := rowDrawer{layer: l.drawingCopy(), theme: m.theme, styles: page.StylesOf(m.theme), last: -1}
	if l == m.activeLayer() && l.ready() {
		d.showsCursor = m.focused || m.doc.Line > 0
		if first, last, ok := m.selected(); ok {
			d.first, d.last = first, last
		}
		if m.search.searched == l.page {
			d.search = &m.search
		}
		if m.link != nil {
			d.link, d.linkLook = m.link, page.Current
		} else if m.focused {
			d.link, d.linkLook = m.currentLink(d.layer), page.Link|page.Underline
		}
	}
	lines := make([]paint.Line, 0, m.height)
	for i := range m.headerRows(l) {
		header := l.page.Header
		row := header.Len() - m.headerRows(l) + i
		gutter := paint.Text(strings.Repeat(" ", gutterWidth(l.page)), themes.Style{})
		colour := func(canvas page.Canvas) { header.Paint(row, canvas) }
		lines = append(lines, d.text(gutter, header.Line(row), 0, 0, colour, nil))
	}
	for _, s := range d.visibleRows() {
		lines = append(lines, d.row(s, m.width))
	}
	return lines
}

func (d *rowDrawer) row(s screenRow, width int) paint.Line {
	text, from, to := d.wrappedPiece(s)
	current := d.showsCursor && s == d.cursor || s.row >= d.first && s.row <= d.last
	line := d.gutter(s, current)
	if from > 0 {
		line = line.Add(d.wrapIndent(text), d.theme.Border)
	}
	if to < len(text) && text[to-1] == ' ' {
		to-- // the space at which the row was broken
	}
	var own page.RowColours
	if d.page.Colours != nil {
		own = d.page.Colours(s.row)
	}
	line = d.text(line, text, from, to, func(canvas page.Canvas) {
		d.page.Paint(s.row, canvas)
		if d.filtering != nil {
			d.filtering.paint(text, canvas)
		}
		if d.link != nil && d.link.row == s.row {
			canvas.Fill(d.link.from, d.link.to, d.linkLook)
		}
		if d.search != nil {
			d.search.paint(s.row, canvas)
		}
	}, own)
	if to == len(text) && d.folds.closed(s.row) {
		last, holds := d.page.Outline.Close(s.row)
		line = line.Add(" … "+strings.TrimSpace(d.page.Line(last)), d.theme.Punctuation)
		line = line.Add("  "+holds, d.theme.Comment)
	}
	line = line.Fit(width)
	if current {
		line = line.Over(d.theme.Cursor)
	}
	if d.page.Background != nil {
		line = line.Over(d.styles.Of(d.page.Background(s.row)))
	}
	return line
}

func (d *rowDrawer) gutter(s screenRow, current bool) paint.Line {
	bar, number, numberStyle := " ", "", d.theme.Muted
	if current {
		bar, numberStyle = "▌", d.theme.Accent
	}
	if s.offset == 0 && d.page.Numbers != nil && d.page.Numbers(s.row) > 0 {
		number = strconv.Itoa(d.page.Numbers(s.row))
	}
	sign, signStyle := d.changeSign(s)
	edge := " "
	if d.left > 0 {
		edge = "…" // without it, a number that is cut on the left would read as a smaller one
	}
	line := append(make(paint.Line, 0, 16), paint.Span{Text: bar, Style: d.theme.Accent})
	line = line.Add(fmt.Sprintf("%*s", numberWidth(d.page), number), numberStyle)
	return line.Add(sign, signStyle).Add(edge, d.theme.Muted)
}

// changeSign shows what the last update did to a row, or to the rows folded into it.
func (d *rowDrawer) changeSign(s screenRow) (string, themes.Style) {
	i := sort.Search(len(d.changes), func(i int) bool { return max(d.changes[i].To, d.changes[i].From+1) > s.row })
	if i < len(d.changes) {
		switch c, last := d.changes[i], d.folds.last(s.row); {
		case c.From <= last && c.To > c.From && c.OldTo == c.OldFrom:
			return "+", d.theme.Added
		case c.From <= last && c.To > c.From:
			return "┃", d.theme.Changed
		case c.From <= last && s.offset == 0:
			return "▔", d.theme.Removed
		case c.From == d.page.Len() && last == c.From-1:
			return "▁", d.theme.Removed
		}
	}
	if s.offset == 0 && d.folds.closed(s.row) {
		return "▸", d.theme.Accent
	}
	return " ", themes.Style{}
}

// text appends text[from:to] to line. If rows are not wrapped, it appends the columns that are visible instead.
// own, which may be nil, has the text's own colours.
func (d *rowDrawer) text(
	line paint.Line, text string, from, to int, colour func(page.Canvas), own page.RowColours,
) paint.Line {
	column := 0
	if !d.wraps {
		// A little more than fits is drawn, so that clipping the line adds an ellipsis.
		const overflow = 12
		from, column = page.Measure(text, d.left)
		bytes, _ := page.Measure(text[from:], d.columns+overflow)
		to = from + bytes
	}
	canvas := page.NewCanvas(from, to)
	colour(canvas)

	var (
		run             strings.Builder
		style, runStyle glyphStyle
		ownEnd          int
	)
	for at := from; at < to; {
		glyph := page.GlyphAt(text, at, column)
		style.look = canvas.Looks[at-from]
		if own != nil && at >= ownEnd {
			style.own, ownEnd = own(at)
		}
		switch {
		case column < d.left:
			glyph.Text = strings.Repeat(" ", max(column+glyph.Cells-d.left, 0))
		case glyph.IsPlaceholder && style.look != page.Found && style.look != page.Current:
			style.look = page.Hidden
		}
		if style != runStyle && glyph.Cells > 0 {
			if run.Len() > 0 {
				line = line.Add(run.String(), d.styleOf(runStyle))
				run.Reset()
			}
			runStyle = style
		}
		run.WriteString(glyph.Text)
		at, column = at+glyph.Bytes, column+glyph.Cells
	}
	return line.Add(run.String(), d.styleOf(runStyle))
}

// glyphStyle is the look that a glyph was painted with, and the style that the text's own colour codes ask for.
type glyphStyle struct {
	look page.Look
	own  content.TextStyle
}

// styleOf prefers the text's own colours to all but what the pane must point out.
func (d *rowDrawer) styleOf(style glyphStyle) themes.Style {
	pointedOut := style.look == page.Hidden || style.look == page.Found || style.look == page.Current
	if pointedOut || style.own == (content.TextStyle{}) {
		return d.styles.Of(style.look)
	}
	own := page.Legible(style.own, d.theme)
	own.Underline = own.Underline || style.look&page.Underline != 0
	return own
}
