package views

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// prose writes paragraphs, lists, quotes and tables, for Markdown and HTML. A
// paragraph is one row, which the pane wraps.
type prose struct {
	ctx context.Context
	out page.Builder
	// limit is the most that may be written, and inCells how much waits in the cells of a table.
	limit, inCells int
	width          int
	rows           int
	// margins has what starts each row: a bar for a quote, and for a list item its bullet, or as many spaces.
	margins     []string
	midRow, gap bool
	gapDepth    int
	// underlined is the row after the latest heading's rule, which is gap enough.
	underlined int
	fitted     bool
}

func newProse(ctx context.Context, in *Input) prose {
	return prose{ctx: ctx, width: in.Width, limit: content.MaxLaidOut(len(in.Text))}
}

// err says why writing must stop. Every loop asks, since margins, padding and links by reference
// each let a few bytes of source write a great many.
func (p *prose) err() error {
	if p.out.Len()+p.inCells > p.limit {
		return content.ErrExpands
	}
	return p.ctx.Err()
}

const quoteBar = "│ "

func (p *prose) push(margin string) { p.margins = append(p.margins, margin) }

func (p *prose) pop() {
	p.margins = p.margins[:len(p.margins)-1]
	p.gapDepth = min(p.gapDepth, len(p.margins))
}

// separate asks for an empty row before whatever comes next.
func (p *prose) separate() {
	p.endRow()
	if !p.gap {
		p.gap, p.gapDepth = p.rows > p.underlined, len(p.margins)
	}
}

func (p *prose) startRow() {
	if p.midRow {
		return
	}
	if p.gap {
		p.writeMargins(p.gapDepth)
		p.out.Add("\n", page.Plain)
		p.rows++
	}
	p.writeMargins(len(p.margins))
	p.midRow, p.gap = true, false
}

func (p *prose) writeMargins(depth int) {
	for i, margin := range p.margins[:depth] {
		if margin == quoteBar {
			p.out.Add(margin, page.Border)
			continue
		}
		p.out.Add(margin, page.Accent)
		p.margins[i] = strings.Repeat(" ", cellsOf(margin))
	}
}

// write adds text without line ends to the current row.
func (p *prose) write(text string, look page.Look) {
	p.startRow()
	p.out.Add(strings.ReplaceAll(text, "\n", " "), look)
}

func (p *prose) endRow() {
	if p.midRow {
		p.out.Add("\n", page.Plain)
		p.midRow = false
		p.rows++
	}
}

func cellsOf(text string) int {
	_, cells := page.Measure(text, 1000)
	return cells
}

// room is the width that the margins leave.
func (p *prose) room() int {
	p.fitted = true
	return max(p.width-cellsOf(strings.Join(p.margins, "")), 8)
}

func (p *prose) rule(stroke string, cells int) {
	p.endRow()
	p.write(strings.Repeat(stroke, min(cells, p.room())), page.Border)
	p.endRow()
}

// underline sets the two highest headings apart, also where there is no colour.
func (p *prose) underline(level int) {
	if level <= 2 {
		p.rule([]string{"━", "─"}[level-1], 100)
		p.underlined = p.rows
	}
}

func headingLook(level int) page.Look {
	if level <= 2 {
		return page.Heading
	}
	return page.Key | page.Bold
}

func bullet(depth int) string { return []string{"• ", "◦ "}[depth%2] }

// alignment is the share of a cell's spare room that goes before its text, in halves.
type alignment int

const (
	alignLeft alignment = iota
	alignCentre
	alignRight
)

// columnWidths gives each column what it wants, and takes from the widest until the table fits.
func (p *prose) columnWidths(rows [][]*page.Builder) []int {
	const narrowest = 6
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 1)
			}
			widths[i] = max(widths[i], min(cellsOf(cell.String()), p.width))
		}
	}
	excess := (len(widths)-1)*cellsOf(columnGap) - p.room()
	for _, width := range widths {
		excess += width
	}
	for ; excess > 0 && slices.Max(widths) > narrowest; excess-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

// table writes rows beneath the first, wrapping the cells. It calls written after each.
func (p *prose) table(rows [][]*page.Builder, alignments []alignment, written func(row int)) {
	p.inCells = 0
	widths := p.columnWidths(rows)
	alignments = append(alignments, make([]alignment, len(widths))...)
	for i, row := range rows {
		done := make([]int, len(row))
		for more := true; more; p.endRow() {
			if p.err() != nil {
				return
			}
			more = false
			p.startRow()
			for c, cell := range row {
				text := cell.String()
				end := page.Break(text, done[c], len(text), widths[c])
				canvas := page.NewCanvas(done[c], done[c]+len(strings.TrimRight(text[done[c]:end], " ")))
				cell.Paint(canvas)
				spare := max(widths[c]-cellsOf(text[canvas.From:canvas.To()]), 0)
				before := spare * int(alignments[c]) / 2
				p.out.Add(strings.Repeat(" ", before), page.Plain)
				p.out.AddPainted(text, canvas)
				if c < len(row)-1 {
					p.out.Add(strings.Repeat(" ", spare-before), page.Plain)
					p.out.Add(columnGap, page.Border)
				}
				done[c], more = end, more || end < len(text)
			}
		}
		written(i)
		if i == 0 {
			rules := make([]string, len(widths))
			for c, width := range widths {
				rules[c] = strings.Repeat("─", width)
			}
			p.write(strings.Join(rules, "─┼─"), page.Border)
			p.endRow()
		}
	}
}

func (p *prose) page(title string) *page.Page {
	p.endRow()
	return &page.Page{Title: title, Body: p.out.Text(), Prose: true, Fitted: p.fitted}
}

// writeTarget says where a link leads, if that is outside the document.
func writeTarget(target string, write func(string, page.Look)) {
	if document.IsExternalLink(target) {
		write(" (", page.Muted)
		write(oneLine(target), page.Target)
		write(")", page.Muted)
	}
}
