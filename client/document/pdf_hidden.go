package document

import (
	"image/color"
	"slices"
	"unicode"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/image/colornames"
)

// hiddenBound stands where hidden text starts and where it ends. It is not a character.
const hiddenBound = "\U0010fffe"

// pdfBox is an area of a page, in points.
type pdfBox struct{ left, bottom, right, top float32 }

func (b pdfBox) meets(other pdfBox) bool {
	return b.left <= other.right && other.left <= b.right && b.bottom <= other.top && other.bottom <= b.top
}

// pdfSight tells which characters of a page a reader does not see. What PDFium cannot answer counts as seen.
type pdfSight struct {
	*pdfCharacters
	paper pdfBox
	// backdrops are the pictures and coloured shapes. They are nil until they are needed.
	backdrops []pdfBox
}

// hiddenBounds gives the indexes at which hidden text starts and ends, in turn. It asks about every character only
// if one in a sample is hidden, so a word or two may be missed.
func (c *pdfCharacters) hiddenBounds(count int) (bounds []int) {
	const step = 16
	paper, err := c.instance.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: c.drawn})
	if err != nil {
		return nil
	}
	edge := paper.Rect
	sight := &pdfSight{pdfCharacters: c, paper: pdfBox{edge.Left, edge.Bottom, edge.Right, edge.Top}}
	anyHidden := false
	for index := 0; index < count && !anyHidden; index += step {
		anyHidden = sight.isHidden(index) && !c.isSpace(index)
	}
	afterHidden := 0
	for index := 0; anyHidden && index < count; index++ {
		if c.isSpace(index) {
			continue
		}
		hidden, isOpen := sight.isHidden(index), len(bounds)%2 == 1
		switch {
		case hidden && !isOpen:
			bounds = append(bounds, index)
		case !hidden && isOpen:
			bounds = append(bounds, afterHidden)
		}
		afterHidden = index + 1
	}
	if len(bounds)%2 == 1 {
		bounds = append(bounds, afterHidden)
	}
	return bounds
}

func (c *pdfCharacters) isSpace(index int) bool {
	answer, err := c.instance.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: c.page, Index: index})
	return err != nil || unicode.IsSpace(rune(answer.Unicode)) || answer.Unicode == 0
}

// isHidden holds for a character that is tiny or off the page, or else white or not painted with nothing behind it.
// White on a picture is ordinary, and so are the unpainted words of a scan.
func (s *pdfSight) isHidden(index int) bool {
	answer, err := s.instance.FPDFText_GetLooseCharBox(
		&requests.FPDFText_GetLooseCharBox{TextPage: s.page, Index: index})
	if err != nil {
		return false
	}
	edge := answer.Rect
	box := pdfBox{edge.Left, edge.Bottom, edge.Right, edge.Top}
	const smallestRead = 2 // points
	if size := max(box.right-box.left, box.top-box.bottom); size > 0 && size < smallestRead || !box.meets(s.paper) {
		return true
	}
	return s.leavesNoInk(index) && !slices.ContainsFunc(s.findBackdrops(), box.meets)
}

func (s *pdfSight) leavesNoInk(index int) bool {
	object, err := s.instance.FPDFText_GetTextObject(&requests.FPDFText_GetTextObject{TextPage: s.page, Index: index})
	if err != nil {
		return false
	}
	mode, err := s.instance.FPDFTextObj_GetTextRenderMode(
		&requests.FPDFTextObj_GetTextRenderMode{PageObject: object.TextObject})
	return err == nil && (mode.TextRenderMode == enums.FPDF_TEXTRENDERMODE_INVISIBLE ||
		mode.TextRenderMode == enums.FPDF_TEXTRENDERMODE_FILL && s.isFilledWhite(object.TextObject))
}

func (s *pdfSight) isFilledWhite(object references.FPDF_PAGEOBJECT) bool {
	answer, err := s.instance.FPDFPageObj_GetFillColor(&requests.FPDFPageObj_GetFillColor{PageObject: object})
	if err != nil {
		return false
	}
	fill := answer.FillColor
	return fill.A == 0 || looksSame(color.RGBA{R: uint8(fill.R), G: uint8(fill.G), B: uint8(fill.B)}, colornames.White)
}

func (s *pdfSight) findBackdrops() []pdfBox {
	if s.backdrops != nil {
		return s.backdrops
	}
	const mostObjects = 5000
	counted, err := s.instance.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: s.drawn})
	if err != nil || counted.Count > mostObjects {
		s.backdrops = []pdfBox{s.paper}
		return s.backdrops
	}
	s.backdrops = []pdfBox{}
	for index := range counted.Count {
		found, err := s.instance.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: s.drawn, Index: index})
		if err != nil || !s.isBackdrop(found.PageObject) {
			continue
		}
		edge, err := s.instance.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: found.PageObject})
		if err == nil {
			s.backdrops = append(s.backdrops, pdfBox{edge.Left, edge.Bottom, edge.Right, edge.Top})
		}
	}
	return s.backdrops
}

func (s *pdfSight) isBackdrop(object references.FPDF_PAGEOBJECT) bool {
	kind, err := s.instance.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil || kind.Type == enums.FPDF_PAGEOBJ_TEXT {
		return false
	}
	return kind.Type != enums.FPDF_PAGEOBJ_PATH || !s.isFilledWhite(object)
}
