package document

import (
	"math"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// htmlTable collects a table's rows, and puts each cell in the column where a browser shows it.
type htmlTable struct {
	rows [][]*Cell
	// size counts the rows and their cells.
	size int
	// spanning has, for each column, the latest cell in it.
	spanning []spanningCell
	// used is set for each column in which a cell starts.
	used [MaxColumns]bool
}

type spanningCell struct {
	cell    *Cell
	lastRow int
}

func (c *htmlConverter) startRow() {
	c.table.repeatCellsFromAbove(true)
	if c.table.size > MaxTableCells {
		c.flushTable() // the rest is written as another table
	}
	c.table.rows = append(c.table.rows, nil)
	c.table.size++
}

// startCell returns the cell that takes the text, or nil if there is no place for one. A cell that spans rows is
// repeated in each, and a heading over each of its columns. A value is not, as it would then be counted twice.
func (t *htmlTable) startCell(token html.Token) *Cell {
	t.repeatCellsFromAbove(false)
	row := len(t.rows) - 1
	if row < 0 || len(t.rows[row]) == MaxColumns {
		return nil
	}
	first := len(t.rows[row])
	t.used[first] = true
	height := min(numberAttribute(token, "rowspan", 1), math.MaxInt16)
	if height == 0 { // which means all that follow
		height = math.MaxInt16
	}
	cell := new(Cell)
	for i := range min(max(numberAttribute(token, "colspan", 1), 1), MaxColumns-first) {
		shown := cell
		if i > 0 && token.DataAtom != atom.Th {
			shown = nil
		}
		if first+i >= len(t.spanning) {
			t.spanning = append(t.spanning, make([]spanningCell, first+i+1-len(t.spanning))...)
		}
		t.spanning[first+i] = spanningCell{shown, row + height - 1}
		t.add(shown)
	}
	return cell
}

func (t *htmlTable) add(cell *Cell) {
	last := len(t.rows) - 1
	t.rows[last] = append(t.rows[last], cell)
	t.size++
}

// repeatCellsFromAbove adds to the last row the cells that reach into it: up to the next free column, or all.
func (t *htmlTable) repeatCellsFromAbove(all bool) {
	row := len(t.rows) - 1
	if row < 0 {
		return
	}
	for column := len(t.rows[row]); column < len(t.spanning); column++ {
		if above := t.spanning[column]; above.lastRow >= row {
			for len(t.rows[row]) < column {
				t.add(nil)
			}
			t.add(above.cell)
		} else if !all {
			return
		}
	}
}

func (c *htmlConverter) flushTable() {
	c.table.repeatCellsFromAbove(true)
	rows := make([][]Cell, len(c.table.rows))
	for i, row := range c.table.rows {
		for column, cell := range row {
			switch {
			case !c.table.used[column]:
			case cell == nil:
				rows[i] = append(rows[i], nil)
			default:
				rows[i] = append(rows[i], *cell)
			}
		}
	}
	c.table, c.cell = htmlTable{}, nil
	rows = slices.DeleteFunc(rows, func(row []Cell) bool { return len(row) == 0 })
	if len(rows) > 0 {
		c.endLine()
		c.out.Table(rows)
	}
}
