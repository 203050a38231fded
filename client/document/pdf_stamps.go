package document

import (
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

// isStamp reports whether an annotation is a stamp or a watermark that is shown. Its words are only in its drawing.
func (a pdfAnnotation) isStamp() bool {
	kind, err := a.instance.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: a.handle})
	if err != nil ||
		kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_STAMP && kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_WATERMARK {
		return false
	}
	drawn, err := a.instance.FPDFAnnot_GetObjectCount(&requests.FPDFAnnot_GetObjectCount{Annotation: a.handle})
	return err == nil && drawn.Count > 0 && a.style().Mark != Hidden
}

// stampedText gives the words that a page's stamps draw. others has the indexes of its other annotations, in order.
//
// PDFium reads text only from a page, so the page in memory is made to hold the stamps and nothing else. Everything
// else must have been read from it before.
func stampedText(instance pdfium.Pdfium, page requests.Page, others []int) string {
	for removed, index := range others {
		_, _ = instance.FPDFPage_RemoveAnnot(&requests.FPDFPage_RemoveAnnot{Page: page, Index: index - removed})
	}
	flattened, err := instance.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: page})
	if err != nil || flattened.Result != responses.FPDFPage_FlattenResultSuccess {
		return ""
	}
	drawn, err := instance.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return ""
	}
	for index := range drawn.Count - 1 { // the stamps are now the last object
		found, err := instance.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: index})
		if err != nil {
			return ""
		}
		_, _ = instance.FPDFPageObj_SetIsActive(
			&requests.FPDFPageObj_SetIsActive{PageObject: found.PageObject, Active: false})
	}
	text, _ := readPDFPage(instance, page) // a stamp may be only a picture
	return onOneLine(strings.ReplaceAll(text, hiddenBound, ""))
}
