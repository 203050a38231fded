package document

import (
	"slices"
	"strings"
)

// Table is given rows of at least one cell. The first row is the header.
func (w *Writer) Table(rows [][]Cell) {
	w.EndParagraph()
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	firstLine := 0
	signed := make([][]Cell, 0, len(rows))
	for i, row := range rows {
		if w.sizeErr() != nil {
			break
		}
		if i == 0 { // Markdown drops the cells that the header has no column for
			row = append(slices.Clone(row), make([]Cell, columns-len(row))...)
		}
		signed = append(signed, w.tableRow(row))
		if i == 0 {
			firstLine = w.lines
			w.writeLine("|" + strings.Repeat("---|", columns))
		}
	}
	if len(signed) > 0 {
		w.drawer.Table(firstLine, signed)
	}
	w.EndParagraph()
}

// tableRow writes a row, and returns its cells as they were written.
func (w *Writer) tableRow(row []Cell) []Cell {
	signed := make([]Cell, len(row))
	w.startLine()
	w.lines++
	w.out.WriteByte('|')
	for i, cell := range row {
		if w.sizeErr() != nil {
			break
		}
		signed[i] = slices.Clone(withSigns(cell))
		for j, span := range signed[i] {
			signed[i][j].Text = onOneLine(span.Text)
		}
		w.out.WriteString(" " + strings.ReplaceAll(join(signed[i]), "|", `\|`) + " |")
		w.noteSpans(signed[i])
	}
	w.out.WriteByte('\n')
	return signed
}

// SheetRow writes a row of a sheet as CSV. Its number counts from 1, and its cells start at column A.
func (w *Writer) SheetRow(number int, cells []string, hidden bool) {
	w.EndLine()
	if hidden {
		cells = append(slices.Clip(cells), "[hidden row]")
	}
	w.startLine()
	line, start := w.lines+1, w.out.Len()
	for i, cell := range cells {
		if w.sizeErr() != nil {
			cells = cells[:i]
			break
		}
		if i > 0 {
			w.out.WriteByte(',')
		}
		if strings.ContainsAny(cell, ",\"\r\n") {
			w.lines += strings.Count(cell, "\n")
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		w.out.WriteString(cell)
	}
	w.out.WriteByte('\n')
	w.lines++
	w.hasWords = true
	w.text.rows = append(w.text.rows, sheetRow{int32(line), int32(number), int32(start), int32(w.out.Len())})
	if hidden {
		w.MarkLine(Hidden)
	}
	w.drawer.SheetRow(line, w.lines, number, cells)
}
