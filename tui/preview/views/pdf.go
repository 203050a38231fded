package views

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/ledongthuc/pdf"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var pdfView = View{Name: "PDF", Applies: func(in *Input) bool { return in.is("application/pdf") }, Render: renderPDF, HeadAbove: 1}

// MaxPDFPages is how many pages are read, and MaxPDFPage how many bytes one's drawing commands may unpack to.
const MaxPDFPages, MaxPDFPage = 5000, 2_000_000

// abortable fails once ctx ends, which also gets the PDF reader out of a file that refers to itself.
type abortable struct {
	ctx  context.Context
	data *strings.Reader
}

func (a abortable) ReadAt(buffer []byte, offset int64) (int, error) {
	if err := a.ctx.Err(); err != nil {
		return 0, err
	}
	return a.data.ReadAt(buffer, offset)
}

func renderPDF(ctx context.Context, in *Input) (*page.Page, error) {
	document, err := pdf.NewReader(abortable{ctx, strings.NewReader(in.Part.Data)}, int64(len(in.Part.Data)))
	if err != nil {
		return nil, err
	}
	const screenful = 60
	var out page.Builder
	pages, number, more, fonts := document.NumPage(), 0, false, map[string]*pdfFont{}
	walkPages(document.Trailer().Key("Root").Key("Pages"), 0, func(sheet pdf.Page) bool {
		if more = number == MaxPDFPages || out.Len() > MaxInflated; more || in.Partial && strings.Count(out.String(), "\n") > screenful {
			return false
		}
		number++
		in.report(number, pages)
		out.Add("── ", page.Border)
		out.Add(fmt.Sprintf("Page %d of %d", number, pages), page.Heading)
		out.Add(" ──\n\n", page.Border)
		switch text, err := pdfText(sheet, fonts); {
		case err != nil:
			out.Add("This page cannot be read: "+err.Error(), page.Warning)
		case strings.TrimSpace(text) == "":
			out.Add("This page has no text.", page.Comment)
		default:
			out.Add(text, page.Plain)
		}
		out.Add("\n\n", page.Plain)
		return ctx.Err() == nil
	})
	rendered := &page.Page{Title: "PDF", Body: out.Text(), Summary: content.Count(pages, "page") + " · " + content.Size(len(in.Part.Data))}
	if more {
		rendered.Warning = "Only the first " + content.Count(number, "page") + " are shown"
	}
	return rendered, nil
}

// walkPages visits pages in order while visit returns true. Asking the library for each by its number takes quadratic time.
func walkPages(node pdf.Value, depth int, visit func(pdf.Page) bool) bool {
	if node.Key("Type").Name() == "Page" {
		return visit(pdf.Page{V: node})
	}
	for kids, i := node.Key("Kids"), 0; i < kids.Len(); i++ {
		if depth == content.MaxDepth || !walkPages(kids.Index(i), depth+1, visit) {
			return false
		}
	}
	return true
}

func pdfText(sheet pdf.Page, fonts map[string]*pdfFont) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // it is how the library reports a damaged page
			err = fmt.Errorf("%v", cause)
		}
	}()
	if err := checkStreams(sheet.V.Key("Contents")); err != nil {
		return "", err
	}
	return pageText(sheet, fonts), nil
}

func checkStreams(contents pdf.Value) error {
	streams := []pdf.Value{contents}
	for i := range contents.Len() {
		streams = append(streams, contents.Index(i))
	}
	limited := capped{limit: MaxPDFPage}
	for _, stream := range streams {
		if stream.Kind() != pdf.Stream {
			continue
		}
		limited.from = stream.Reader()
		if _, err := io.Copy(io.Discard, &limited); limited.done > limited.limit {
			return err
		}
	}
	return nil
}
