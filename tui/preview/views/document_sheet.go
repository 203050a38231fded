package views

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// sheetRow is a row of a spreadsheet, and the lines of the document's text that it takes.
type sheetRow struct {
	line, lastLine, number int
	cells                  []string
}

// maxSheetColumn is the most that a column is padded to. A longer cell is shown whole, and pushes its row aside.
const maxSheetColumn = 40

// drawSheet draws the rows that wait, under the letters of their columns and beside their numbers.
func (d *documentDrawer) drawSheet() {
	rows := d.sheet
	if len(rows) == 0 {
		return
	}
	d.sheet = nil
	var widths []int
	var letters []string
	for _, row := range rows {
		for i, cell := range row.cells {
			if i == len(widths) {
				letters = append(letters, document.ColumnName(i))
				widths = append(widths, len(letters[i]))
			}
			widths[i] = max(widths[i], min(cellsOf(cell), maxSheetColumn))
		}
	}
	digits := len(strconv.Itoa(rows[len(rows)-1].number))
	d.beginRows()
	d.out.Add(strings.Repeat(" ", digits), page.Plain)
	d.drawCells(letters, widths, page.Muted)
	d.endRows(0, 0)
	for _, row := range rows {
		if d.err() != nil {
			return
		}
		d.write(fmt.Sprintf("%*d", digits, row.number), page.Muted)
		d.drawCells(row.cells, widths, page.Plain)
		d.endRows(row.line, row.lastLine)
	}
}

func (d *documentDrawer) drawCells(cells []string, widths []int, look page.Look) {
	for i, cell := range cells {
		d.out.Add(columnGap, page.Border)
		d.write(cell, look)
		if i < len(cells)-1 {
			d.out.Add(strings.Repeat(" ", max(widths[i]-cellsOf(cell), 0)), page.Plain)
		}
	}
}
