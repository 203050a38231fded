package views

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/syntax"
)

// documentDrawer is the document.Drawer of the preview.
type documentDrawer struct {
	prose
	partial    bool
	codeBudget int
	// lines has the lines of the document's text that each row shows. They are zero for a row that shows none.
	lines []lineRange
	// sheet has the rows of a sheet that wait to be drawn, and hasSheets is set once there have been any.
	sheet     []sheetRow
	hasSheets bool
}

type lineRange struct{ from, to int32 }

func newDocumentDrawer(ctx context.Context, in *Input) *documentDrawer {
	d := &documentDrawer{prose: newProse(ctx, in), partial: in.Partial, codeBudget: maxFencedCode}
	if !in.IsText {
		d.limit = 8 * document.MaxText // packed text may be many times the file's size
	}
	return d
}

func (d *documentDrawer) finish(title string) *page.Page {
	d.drawSheet()
	rendered := d.page(title)
	if d.hasSheets {
		rendered.Grid, rendered.Prose = true, false
	}
	lines := d.lines
	rendered.SourceLines = func(first, last int) (from, to int) {
		for _, shown := range lines[min(first, len(lines)):min(last+1, len(lines))] {
			if from == 0 {
				from = int(shown.from)
			}
			to = max(to, int(shown.to))
		}
		return from, to
	}
	return rendered
}

// beginRows starts a row, after any that show no line.
func (d *documentDrawer) beginRows() {
	d.drawSheet()
	d.startRow()
	d.mapRows(0, 0)
}

// endRows ends a row, and says which lines the rows since beginRows show.
func (d *documentDrawer) endRows(from, to int) {
	d.endRow()
	d.mapRows(from, to)
}

func (d *documentDrawer) mapRows(from, to int) {
	for len(d.lines) < d.rows {
		d.lines = append(d.lines, lineRange{int32(from), int32(to)})
	}
}

func (d *documentDrawer) Title(line int, title string) {
	d.beginRows()
	d.write("── ", page.Border)
	d.write(title, page.Heading)
	d.write(" ──", page.Border)
	d.endRows(line, line)
}

func (d *documentDrawer) Line(line int, spans []document.Span, level int) {
	d.beginRows()
	for _, span := range spans {
		if level > 0 && span.Role == document.Plain && span.Mark == 0 {
			d.out.Add(span.Text, headingLook(level))
		} else {
			addSpan(&d.out, span)
		}
	}
	d.endRows(line, line)
	if level > 0 {
		d.underline(level)
	}
}

func (d *documentDrawer) EndParagraph() {
	d.drawSheet()
	d.endParagraph()
}

func (d *documentDrawer) Outdent() { d.popMargin() }
func (d *documentDrawer) Rule()    { d.rule("╌", 100) }

func (d *documentDrawer) Indent(block document.Block) {
	switch block.Kind {
	case document.Indented:
		d.pushMargin("  ")
	case document.Quote:
		d.pushMargin(quoteBar)
	case document.BulletItem:
		d.pushMargin(bullet(len(d.margins)))
	default:
		d.pushMargin(block.Margin())
	}
}

func (d *documentDrawer) Code(line int, languageName, code string) {
	canvas := page.NewCanvas(0, len(code))
	if language := syntax.Named(languageName); language.Known() && len(code) <= d.codeBudget {
		highlighter := syntax.New(language, code)
		highlighter.Advance(d.ctx, len(code))
		highlighter.Paint(canvas)
		d.codeBudget -= len(code)
	}
	d.pushMargin(quoteBar)
	at := 0
	for text := range strings.SplitSeq(code, "\n") {
		d.beginRows()
		d.out.AddPainted(code, page.Canvas{From: at, Looks: canvas.Looks[at : at+len(text)]})
		d.endRows(line, line)
		at, line = at+len(text)+1, line+1
	}
	d.popMargin()
}

func (d *documentDrawer) Table(line int, rows [][]document.Cell) {
	drawn := make([][]*page.Builder, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			text := new(page.Builder)
			for _, span := range cell {
				addSpan(text, span)
			}
			drawn[i] = append(drawn[i], text)
		}
	}
	d.beginRows()
	d.table(drawn, nil, func(row int) {
		if row == 0 {
			d.mapRows(line, line+1)
		} else {
			d.mapRows(line+1+row, line+1+row)
		}
	})
}

func (d *documentDrawer) SheetRow(line, lastLine, number int, cells []string) {
	d.sheet, d.hasSheets = append(d.sheet, sheetRow{line, lastLine, number, slices.Clone(cells)}), true
}

func (d *documentDrawer) Err() error {
	const screenRows = 60
	if d.partial && d.rows+len(d.sheet) > screenRows {
		return document.ErrEnough
	}
	return d.err()
}

var roleLooks = [...]page.Look{
	document.Plain:        page.Plain,
	document.Title:        page.Comment,
	document.Heading:      page.Heading,
	document.MinorHeading: page.Key,
	document.Code:         page.Code,
	document.Link:         page.Link,
	document.FootnoteMark: page.Accent,
	document.Remark:       page.Comment,
}

func addSpan(out *page.Builder, span document.Span) {
	if span.Role == document.LinkTarget {
		writeTarget(span.Text, out.Add)
		return
	}
	look := roleLooks[span.Role]
	switch {
	case span.Mark != 0:
		look = page.Warning
	case span.Struck:
		look = page.Muted
	}
	if span.Bold {
		look |= page.Bold
	}
	if span.Italic {
		look |= page.Italic
	}
	if span.Underline {
		look |= page.Underline
	}
	out.Add(span.Text, look)
}
