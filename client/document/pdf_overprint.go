package document

import (
	"math"
	"slices"

	"github.com/klippa-app/go-pdfium/requests"
)

// withoutOverprint leaves out words that are drawn again on top of themselves, as some programs do to make them bold.
// PDFium notices only short runs of them. start and end are the indexes of the text's characters on the page.
func (c *pdfCharacters) withoutOverprint(text string, start, end int) string {
	characters := []rune(text)
	if len(characters) != end-start {
		return text // the places of its characters are not known
	}
	kept := make([]rune, 0, len(characters))
	for index := 0; index < len(characters); index++ {
		if length := c.overprintAfter(characters, index, start); length > 0 {
			index += length
		} else {
			kept = append(kept, characters[index])
		}
	}
	return string(kept)
}

// overprintAfter gives the length of the run after a space that repeats the run before it in the same place, or 0.
func (c *pdfCharacters) overprintAfter(characters []rune, space, start int) int {
	// A row of equal numbers repeats at many lengths, and asking for places is slow.
	const longest, mostTries = 200, 2
	if characters[space] != ' ' {
		return 0
	}
	after, tries := characters[space+1:], 0
	for length := 2; length <= min(longest, space, len(after)) && tries < mostTries; length++ {
		first := space - length
		if characters[first] == '\n' {
			break
		}
		if characters[first] != after[0] || !slices.Equal(characters[first:space], after[:length]) {
			continue
		}
		if c.inSamePlace(start+first, start+space+1) {
			return length
		}
		tries++
	}
	return 0
}

func (c *pdfCharacters) inSamePlace(one, other int) bool {
	const reach = 1 // point
	a, err := c.instance.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: c.page, Index: one})
	if err != nil {
		return false
	}
	b, err := c.instance.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: c.page, Index: other})
	return err == nil && math.Hypot(a.X-b.X, a.Y-b.Y) < reach
}
