package document

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/klippa-app/go-pdfium"
	pdfErrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/mcpview/mcpview/client/content"
)

var pdfFormat = Format{
	Name: "PDF", Unit: "page", MIMEType: "text/plain", Matches: isPDF, Convert: convertPDF, prepare: waitForPDFEngine,
}

const maxPDFPages = 5000

var errDamaged = errors.New("it is damaged or incomplete")

// isPDF allows other bytes before the header, as PDF readers do, unless the file may be text that mentions one.
func isPDF(file *File) bool {
	const reach = 1024
	start := file.Part.Data[:min(len(file.Part.Data), reach)]
	before, _, found := strings.Cut(start, "%PDF-")
	return found && (strings.Trim(before, " \t\r\n\x00\ufeff") == "" ||
		file.Declared == "application/pdf" || content.Extension(file.Name) == ".pdf")
}

func convertPDF(ctx context.Context, file *File, out *Writer) error {
	instance, free, err := newPDFInstance(ctx)
	if err != nil {
		return err
	}
	defer free()
	data := strings.NewReader(file.Part.Data)
	defer data.Reset("") // the library never lets go of the reader of an instance that was stopped
	opened, err := instance.OpenDocument(&requests.OpenDocument{FileReader: data, FileReaderSize: data.Size()})
	if err != nil {
		return explainPDFError(err)
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || count.PageCount == 0 {
		return errDamaged
	}
	total := count.PageCount
	for index := range min(total, maxPDFPages) {
		if err := out.Err(); err != nil {
			return err
		}
		file.ReportProgress(index, total)
		// The instance keeps one page that was asked for by its index, and closes it for the next.
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}}
		text, problem := readPDFPage(instance, page)
		if errors.Is(problem, errPDFStopped) {
			return problem
		}
		out.StartSection(Place{Number: index + 1, Total: total})
		if strings.Contains(text, lostText) {
			out.Note("some characters are shown as " + lostText + ": their font does not say which they are")
		}
		for i, piece := range strings.Split(text, hiddenBound) {
			span := Span{Text: piece}
			if i%2 == 1 {
				span.Mark = Hidden
			}
			out.Text(span)
		}
		out.EndSection(problem)
		for _, line := range annotationsOf(instance, page) {
			out.Text(line)
			out.EndLine()
		}
	}
	if total > maxPDFPages {
		out.Note(fmt.Sprintf("only the first %s were read", content.Count(maxPDFPages, "page")))
	}
	return nil
}

func explainPDFError(err error) error {
	switch {
	case errors.Is(err, pdfErrors.ErrPassword):
		return errors.New("it needs a password")
	case errors.Is(err, pdfErrors.ErrSecurity):
		return errors.New("it is encrypted by a method that is not supported")
	case errors.Is(err, pdfErrors.ErrFormat), errors.Is(err, pdfErrors.ErrFile), errors.Is(err, pdfErrors.ErrPage):
		return errDamaged
	}
	return errPDFStopped
}

func readPDFPage(instance pdfium.Pdfium, page requests.Page) (string, error) {
	loaded, err := instance.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", explainPDFError(err)
	}
	characters := &pdfCharacters{instance: instance, page: loaded.TextPage, drawn: page}
	text, problem := characters.text()
	_, err = instance.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
	switch {
	case err != nil || characters.err != nil:
		return "", errPDFStopped
	case problem != nil:
		return "", problem
	}
	text = strings.TrimSpace(text)
	if text != "" {
		return text, nil
	}
	drawn, err := instance.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err == nil && drawn.Count == 0 {
		return "", ErrBlank
	}
	return "", ErrNoText
}
