package views

import (
	"slices"
	"strings"

	"github.com/mcpview/mcpview/tui/preview/page"
)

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
	excess := (len(widths)-1)*cellsOf(columnGap) - p.freeWidth()
	for _, width := range widths {
		excess += width
	}
	for ; excess > 0 && slices.Max(widths) > narrowest; excess-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

// table writes rows, of which the first is the header, and wraps their cells. It calls written after each row.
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
