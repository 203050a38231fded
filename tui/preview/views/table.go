package views

import (
	"fmt"
	"math"
	"strings"
	"sync/atomic"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/page"
)

const (
	// maxColumns and maxRecord, which is in bytes, bound the work of drawing a table's row.
	maxColumns, maxRecord = document.MaxColumns, 64 << 10
	// maxCell is the width past which a cell is shortened, unless it ends its row.
	maxCell   = 48
	columnGap = " │ "
)

var errWideTable = fmt.Errorf("a row has more than %d columns or %d KiB", maxColumns, maxRecord>>10)

type column struct {
	name            string
	width, maxWidth int
	// textual is set once a cell is not a number. Numbers are aligned to the right.
	textual bool
	// isLink is set if the cells lead to other resources, as a foreign key does.
	isLink bool
	// isLevel is set if the cells are the levels of a log.
	isLevel bool
}

// table is a Body whose rows are laid out as they are asked for.
type table struct {
	columns []column
	rows    int
	cells   func(row int) []string
	// latest is kept because a row is painted right after it is read.
	latest atomic.Pointer[laidOutRow]
}

type laidOutRow struct {
	page.Builder
	row int
	// cells has where each cell is drawn.
	cells []span
}

func (t *table) addColumn(name string) {
	_, width := page.Measure(oneLine(name), maxCell)
	t.columns = append(t.columns, column{name: name, width: width, maxWidth: maxCell, isLevel: namesLevel(name)})
}

// addRow counts one more row, and widens the columns to fit it.
func (t *table) addRow(cells []string) {
	t.rows++
	for i, cell := range cells {
		if i == len(t.columns) {
			t.addColumn("")
		}
		c := &t.columns[i]
		c.textual = c.textual || cell != "" && cell != "null" && !isNumber(cell)
		// Measuring is slow. It is skipped for printable ASCII that is no longer than the column is wide.
		if c.width < c.maxWidth && (len(cell) > c.width || strings.ContainsFunc(cell, needsMeasuring)) {
			_, width := page.Measure(oneLine(cell), c.maxWidth)
			c.width = max(c.width, width)
		}
	}
}

func needsMeasuring(r rune) bool { return r < ' ' || r > '~' }

func isNumber(cell string) bool {
	hasDigit := false
	for i := range len(cell) {
		switch b := cell[i]; {
		case b >= '0' && b <= '9':
			hasDigit = true
		case b == '.', b == ',', b == '%', b == 'e', b == 'E':
		case (b == '-' || b == '+') && (i == 0 || cell[i-1] == 'e' || cell[i-1] == 'E'):
		default:
			return false
		}
	}
	return hasDigit
}

var flattener = strings.NewReplacer("\r\n", "↵", "\n", "↵", "\t", "⇥")

func oneLine(cell string) string {
	if !strings.ContainsAny(cell, "\n\t") {
		return cell
	}
	return flattener.Replace(cell)
}

// fit returns a cell as it is drawn in column i, and the cells left over.
func (t *table) fit(i int, cell string) (shown string, spare int) {
	cell = oneLine(cell)
	width := t.columns[i].width
	bytes, cells := page.Measure(cell, width)
	if bytes == len(cell) || i == len(t.columns)-1 {
		return cell, width - cells
	}
	bytes, cells = page.Measure(cell, width-1)
	return cell[:bytes] + "…", max(width-1-cells, 0)
}

// layOut writes a row, and returns where each cell is.
func (t *table) layOut(out *page.Builder, cells []string, lookOf func(column, string) page.Look) []span {
	spans := make([]span, len(t.columns))
	for i, c := range t.columns {
		cell := ""
		if i < len(cells) {
			cell = cells[i]
		}
		if i > 0 {
			out.Add(columnGap, page.Border)
		}
		shown, spare := t.fit(i, cell)
		if !c.textual {
			out.Add(strings.Repeat(" ", spare), page.Plain)
		}
		spans[i] = span{out.Len(), out.Len() + len(shown)}
		out.Add(shown, lookOf(c, cell))
		if c.textual && i < len(t.columns)-1 {
			out.Add(strings.Repeat(" ", spare), page.Plain)
		}
	}
	return spans
}

func cellLook(c column, cell string) page.Look {
	switch {
	case cell == "null":
		return page.Muted
	case c.isLink:
		return page.Link
	case c.isLevel:
		return levelLook(cell)
	case cell == "true" || cell == "false":
		return page.Constant
	case !c.textual:
		return page.Number
	}
	return page.Plain
}

func (t *table) row(row int) *laidOutRow {
	if latest := t.latest.Load(); latest != nil && latest.row == row {
		return latest
	}
	laid := &laidOutRow{row: row}
	laid.cells = t.layOut(&laid.Builder, t.cells(row), cellLook)
	t.latest.Store(laid)
	return laid
}

func (t *table) Len() int                          { return t.rows }
func (t *table) Line(row int) string               { return t.row(row).String() }
func (t *table) Paint(row int, canvas page.Canvas) { t.row(row).Paint(canvas) }

// shortened gives the first cell of a row that is not drawn in full.
func (t *table) shortened(row int) string {
	for i, cell := range t.cells(row) {
		if shown, _ := t.fit(i, cell); shown != oneLine(cell) {
			return t.columns[i].name + ": " + oneLine(cell)
		}
	}
	return ""
}

// page puts the table beneath its column names, and those beneath any captions.
func (t *table) page(title string, captions ...string) *page.Page {
	var header page.Builder
	for _, caption := range captions {
		header.Add(oneLine(caption)+"\n", page.Comment)
	}
	names, rules := make([]string, len(t.columns)), make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i], rules[i] = c.name, strings.Repeat("─", c.width)
	}
	t.layOut(&header, names, func(column, string) page.Look { return page.Key | page.Bold })
	header.Add("\n"+strings.Join(rules, "─┼─"), page.Border)
	return &page.Page{
		Title: title, Body: t, Header: header.Text(), Grid: true, Detail: t.shortened,
		Summary:  content.Count(t.rows, "row") + " · " + content.Count(len(t.columns), "column"),
		FullLine: func(row int) string { return oneLine(strings.Join(t.cells(row), columnGap)) },
	}
}

// records is a table whose rows are stretches of a source text.
type records struct {
	table
	source string
	starts []uint32
	end    int
}

// add adds the record at source[start:end].
func (r *records) add(start, end int, cells []string) error {
	if end-start > maxRecord || len(cells) > maxColumns {
		return errWideTable
	}
	r.starts, r.end = append(r.starts, uint32(start)), end
	r.addRow(cells)
	return nil
}

// span returns where the records from first to last start and end, without the line ends after them.
func (r *records) span(first, last int) (start, end int) {
	start, end = int(r.starts[first]), r.end
	if last+1 < len(r.starts) {
		end = int(r.starts[last+1])
	}
	return start, start + len(strings.TrimRight(r.source[start:end], " \r\n"))
}

func (r *records) text(first, last int) string {
	start, end := r.span(first, last)
	return r.source[start:end]
}

func (r *records) page(in *Input, captions ...string) *page.Page {
	rendered := r.table.page("Table", captions...)
	rowsBefore := int(min(max(resource.ParseMeta(in.Part.Meta).Offset, 0), math.MaxInt32))
	rendered.Numbers, rendered.MaxNumber = func(row int) int { return rowsBefore + row + 1 }, rowsBefore+r.rows
	rendered.Paged = true
	ownText := len(in.Text)
	rendered.CopyText = func(first, last int) string { return r.text(first, last) + "\n" }
	rendered.SourceLines = func(first, last int) (int, int) {
		start, end := r.span(first, last)
		if len(r.source) > ownText && end > ownText {
			return 0, 0 // these rows are of a later page, which is another resource
		}
		from := strings.Count(r.source[:start], "\n") + 1
		return from, from + strings.Count(r.source[start:end], "\n")
	}
	return rendered
}
