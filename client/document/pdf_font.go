package document

import (
	"github.com/ledongthuc/pdf"
)

// pdfFont is what placing text needs of a font. The library's own Page.Content
// looks it up again for every character, which takes seconds a page.
type pdfFont struct {
	encoding     pdf.TextEncoding
	codeSize     int             // in bytes
	widths       map[int]float64 // in thousandths of the font's size
	defaultWidth float64         // the width of a code that widths does not have
}

func readFont(font pdf.Font) *pdfFont {
	const maxCode = 1<<16 - 1
	f := &pdfFont{encoding: font.Encoder(), codeSize: 1, widths: map[int]float64{}, defaultWidth: 500}
	first := font.FirstChar()
	for i, width := range font.Widths() {
		f.widths[first+i] = width
	}
	composite := font.V.Key("DescendantFonts").Index(0)
	if composite.IsNull() {
		return f
	}
	f.codeSize, f.defaultWidth = 2, 1000
	if usual := composite.Key("DW"); !usual.IsNull() {
		f.defaultWidth = usual.Float64()
	}
	// The list holds "first [width ...]" and "first last width".
	for list, i, budget := composite.Key("W"), 0, maxCode; i+1 < list.Len(); i += 2 {
		first, next := int(list.Index(i).Int64()), list.Index(i+1)
		for j := range next.Len() {
			f.widths[first+j] = next.Index(j).Float64()
		}
		if next.Kind() != pdf.Array {
			i++
			for code, width := first, list.Index(i+1).Float64(); code <= int(next.Int64()) && budget > 0; code++ {
				f.widths[code], budget = width, budget-1
			}
		}
	}
	return f
}
