package document

import (
	"cmp"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// annotationsOf gives a line for each comment on a page, each box of typed text, and each form field that is filled
// in, and one for the words of its stamps. One that cannot be read is left out. It uses the page up.
func annotationsOf(instance pdfium.Pdfium, page requests.Page) (lines []Span) {
	counted, err := instance.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil {
		return nil
	}
	var notStamps []int
	for index := range counted.Count {
		opened, err := instance.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: index})
		if err != nil {
			notStamps = append(notStamps, index)
			continue
		}
		annotation := pdfAnnotation{instance, opened.Annotation}
		if line := annotation.line(); line.Text != "" {
			lines = append(lines, line)
		}
		if !annotation.isStamp() {
			notStamps = append(notStamps, index)
		}
		_, _ = instance.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: opened.Annotation})
	}
	if len(notStamps) < counted.Count {
		if text := stampedText(instance, page, notStamps); text != "" {
			lines = append(lines, Span{text, Style{Mark: Comment}})
		}
	}
	return lines
}

type pdfAnnotation struct {
	instance pdfium.Pdfium
	handle   references.FPDF_ANNOTATION
}

func (a pdfAnnotation) line() Span {
	kind, err := a.instance.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: a.handle})
	if err != nil {
		return Span{}
	}
	switch kind.Subtype {
	case enums.FPDF_ANNOT_SUBTYPE_LINK, enums.FPDF_ANNOT_SUBTYPE_POPUP:
		return Span{}
	case enums.FPDF_ANNOT_SUBTYPE_FREETEXT:
		return Span{a.value("Contents"), a.style()}
	case enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		if value := a.value("V"); value != "Off" {
			return Span{labelled(cmp.Or(a.value("TU"), a.value("T")), value), a.style()}
		}
		return Span{}
	}
	return Span{labelled(a.value("T"), a.value("Contents")), Style{Mark: Comment}}
}

func (a pdfAnnotation) style() Style {
	answer, err := a.instance.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: a.handle})
	if err == nil && answer.Flags&(enums.FPDF_ANNOT_FLAG_HIDDEN|enums.FPDF_ANNOT_FLAG_NOVIEW) != 0 {
		return Style{Mark: Hidden}
	}
	return Style{}
}

func (a pdfAnnotation) value(key string) string {
	answer, err := a.instance.FPDFAnnot_GetStringValue(
		&requests.FPDFAnnot_GetStringValue{Annotation: a.handle, Key: key})
	if err != nil {
		return ""
	}
	return strings.TrimSpace(cleanPDFText(onOneLine(answer.Value)))
}

func labelled(label, text string) string {
	if label == "" || text == "" {
		return text
	}
	return strings.TrimSuffix(label, ":") + ": " + text
}
