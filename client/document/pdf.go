package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/ledongthuc/pdf"

	"github.com/mcpview/mcpview/client/content"
)

var pdfFormat = Format{Name: "PDF", Unit: "page", MIMEType: "text/plain", Matches: isPDF, Convert: convertPDF}

const (
	maxPDFPages = 5000
	// maxPDFPageBytes is how much one page's drawing commands may unpack to.
	maxPDFPageBytes = 2_000_000
)

func isPDF(file *File) bool { return file.IsBinary("application/pdf") }

func convertPDF(ctx context.Context, file *File, out *Writer) error {
	data := strings.NewReader(file.Part.Data)
	reader, err := pdf.NewReader(cancellableReaderAt{ctx, data}, data.Size())
	if err != nil {
		return err
	}
	total := reader.NumPage()
	fonts := map[string]*pdfFont{}
	number := 0
	for page := range pdfPages(reader) {
		if number == maxPDFPages {
			out.Note("only the first 5,000 pages were read")
			break
		}
		if err := errors.Join(ctx.Err(), out.Err()); err != nil {
			return err
		}
		number++
		file.ReportProgress(number, total)
		out.StartSection(Place{Number: number, Total: total})
		text, problem := readPDFPage(page, fonts)
		if problem == nil {
			out.Text(Span{Text: text})
		}
		out.EndSection(problem)
	}
	return nil
}

// cancellableReaderAt fails once ctx ends. That also gets the library out of a file that refers to itself.
type cancellableReaderAt struct {
	ctx  context.Context
	data io.ReaderAt
}

func (r cancellableReaderAt) ReadAt(buffer []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.data.ReadAt(buffer, offset)
}

// pdfPages yields the pages in order. Asking the library for each by its number takes quadratic time.
func pdfPages(reader *pdf.Reader) iter.Seq[pdf.Page] {
	return func(yield func(pdf.Page) bool) {
		walkPages(reader.Trailer().Key("Root").Key("Pages"), 0, yield)
	}
}

func walkPages(node pdf.Value, depth int, yield func(pdf.Page) bool) (more bool) {
	if node.Key("Type").Name() == "Page" {
		return yield(pdf.Page{V: node})
	}
	kids := node.Key("Kids")
	for i := range kids.Len() {
		if depth == content.MaxDepth || !walkPages(kids.Index(i), depth+1, yield) {
			return false
		}
	}
	return true
}

func readPDFPage(page pdf.Page, fonts map[string]*pdfFont) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library reports a damaged page by a panic
			err = fmt.Errorf("%v", cause)
		}
	}()
	if err := checkPageSize(page.V.Key("Contents")); err != nil {
		return "", err
	}
	text = pageText(page, fonts)
	if strings.TrimSpace(text) == "" {
		return "", ErrNoText
	}
	return text, nil
}

// checkPageSize unpacks a page's commands without keeping them, since the library would unpack any amount.
func checkPageSize(contents pdf.Value) error {
	streams := []pdf.Value{contents}
	for i := range contents.Len() {
		streams = append(streams, contents.Index(i))
	}
	limited := limitedReader{limit: maxPDFPageBytes}
	for _, stream := range streams {
		if stream.Kind() != pdf.Stream {
			continue
		}
		limited.from = stream.Reader()
		_, err := io.Copy(io.Discard, &limited)
		if _, tooLarge := errors.AsType[*tooLargeError](err); tooLarge {
			return err
		}
	}
	return nil
}
