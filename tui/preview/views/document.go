package views

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// documentViews has a view for each format that package document turns into text.
func documentViews() (views []View) {
	for _, format := range document.Formats() {
		view := View{
			Name:      format.Name,
			HeadAbove: largeText,
			Applies:   func(in *Input) bool { return format.Matches(&in.File) },
			Render: func(ctx context.Context, in *Input) (*page.Page, error) {
				return renderDocument(ctx, format, in)
			},
		}
		if format.Unit != "" {
			view.HeadAbove = 1 // a file's size does not tell how long its pages take
		}
		views = append(views, view)
	}
	return views
}

// errScreenFull stops a conversion of which only the first screen is wanted.
var errScreenFull = errors.New("the screen is full")

func renderDocument(ctx context.Context, format document.Format, in *Input) (*page.Page, error) {
	w := &documentWriter{prose: newProse(ctx, in), unit: format.Unit, partial: in.Partial}
	if !in.IsText {
		w.limit = math.MaxInt // packed text may be many times the file's size, and the format limits it
	}
	result, err := format.Convert(ctx, &in.File, w)
	if err != nil && !errors.Is(err, errScreenFull) {
		return nil, err
	}
	if format.Unit == "" && w.out.Len() == 0 {
		return nil, errDeclined // such as a web app that is all script
	}
	rendered := w.page(format.Name)
	if format.Unit != "" {
		rendered.Prose = false // its lines are as the file has them, with no bullets of ours to wrap beneath
		rendered.Summary = content.Count(result.Sections, format.Unit) + " · " + content.Size(len(in.Part.Data))
	}
	if result.CutAfter > 0 {
		rendered.Warning = "Only the first " + content.Count(result.CutAfter, format.Unit) + " are shown"
	}
	return rendered, nil
}

// documentWriter is the document.Writer that draws.
type documentWriter struct {
	prose
	unit                string
	partial, screenFull bool
}

func (w *documentWriter) StartSection(place document.Place) {
	unit := strings.ToUpper(w.unit[:1]) + w.unit[1:]
	w.out.Add("── ", page.Border)
	w.out.Add(fmt.Sprintf("%s %d of %d", unit, place.Number, place.Total), page.Heading)
	w.out.Add(" ──\n\n", page.Border)
}

func (w *documentWriter) EndSection(problem error) {
	const screenRows = 60
	switch {
	case errors.Is(problem, document.ErrNoText):
		w.out.Add("This "+w.unit+" has no text.", page.Comment)
	case problem != nil:
		w.out.Add("This "+w.unit+" cannot be read: "+problem.Error(), page.Warning)
	}
	w.out.Add("\n\n", page.Plain)
	w.midRow = false
	w.screenFull = w.partial && strings.Count(w.out.String(), "\n") > screenRows
}

func (w *documentWriter) Text(span document.Span) {
	w.startRow()
	addSpan(&w.out, span)
}

func (w *documentWriter) EndLine()             { w.endRow() }
func (w *documentWriter) EndParagraph()        { w.endParagraph() }
func (w *documentWriter) EndHeading(level int) { w.underline(level) }
func (w *documentWriter) Outdent()             { w.popMargin() }
func (w *documentWriter) Rule()                { w.rule("╌", 100) }

func (w *documentWriter) Indent(block document.Block) {
	switch block.Kind {
	case document.Indented:
		w.pushMargin("  ")
	case document.Quote:
		w.pushMargin(quoteBar)
	case document.BulletItem:
		w.pushMargin(bullet(len(w.margins)))
	case document.NumberedItem:
		w.pushMargin(fmt.Sprintf("%d. ", block.Number))
	}
}

func (w *documentWriter) Table(rows [][]document.Cell) {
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
	w.table(drawn, nil, func(int) {})
}

func (w *documentWriter) Err() error {
	if w.screenFull {
		return errScreenFull
	}
	return w.err()
}

var roleLooks = [...]page.Look{
	document.Plain:        page.Plain,
	document.Title:        page.Comment,
	document.Heading:      page.Heading,
	document.MinorHeading: page.Key,
	document.Code:         page.Code,
	document.Link:         page.Link,
}

func addSpan(out *page.Builder, span document.Span) {
	if span.Role == document.LinkTarget {
		writeTarget(span.Text, out.Add)
		return
	}
	look := roleLooks[span.Role]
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
