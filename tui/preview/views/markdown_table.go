package views

import (
	"bytes"
	"context"
	"fmt"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
)

// maxEscapedPipes bounds work that goldmark does for every pair of them, and that cannot be stopped.
const maxEscapedPipes = 10_000

var (
	errManyColumns = fmt.Errorf("a table has more than %d columns", maxColumns)
	errManyCells   = fmt.Errorf("its tables have more than %s cells", content.Number(document.MaxTableCells))
	errManyPipes   = fmt.Errorf("its tables have more than %s escaped pipes", content.Number(maxEscapedPipes))
)

// tableGuard counts a table's cells before goldmark makes them. It pads each short row to the width
// of the header, so a few kilobytes can ask for millions.
type tableGuard struct {
	ctx                 context.Context
	cells, escapedPipes int
}

func (w *tableGuard) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	interruptOn(w.ctx.Err())
	columns := 0
	for i := 1; i < paragraph.Lines().Len(); i++ {
		segment := paragraph.Lines().At(i)
		line := segment.Value(reader.Source())
		// Goldmark may pass over a line that only resembles a rule, so the widest counts.
		columns = max(columns, ruledColumns(line))
		if columns > 0 {
			w.cells += columns
			w.escapedPipes += bytes.Count(line, []byte(`\|`))
		}
	}
	switch {
	case columns > maxColumns:
		interruptOn(errManyColumns)
	case w.cells > document.MaxTableCells:
		interruptOn(errManyCells)
	case w.escapedPipes > maxEscapedPipes:
		interruptOn(errManyPipes)
	}
}

// ruledColumns counts the columns of the rule beneath a table's header. Any other line has none.
func ruledColumns(line []byte) (columns int) {
	if len(bytes.Trim(line, "-|: \t\r\n\v\f")) > 0 {
		return 0
	}
	for cell := range bytes.SplitSeq(line, []byte("|")) {
		if bytes.Contains(cell, []byte("-")) {
			columns++
		}
	}
	return columns
}
