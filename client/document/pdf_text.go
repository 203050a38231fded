package document

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"
)

// lostText stands for a run of characters that could not be recovered.
const lostText = "\ufffd"

var errUnmappedFonts = errors.New("its fonts do not say which characters they draw")

// pdfCharacters reads the characters of a page. It keeps the first error, after which all answers are zero.
type pdfCharacters struct {
	instance pdfium.Pdfium
	page     references.FPDF_TEXTPAGE
	// drawn is the page itself, with all that is drawn on it.
	drawn requests.Page
	err   error
}

func (c *pdfCharacters) text() (text string, problem error) {
	counted, err := c.instance.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: c.page})
	if err != nil || counted.Count <= 0 {
		c.err = err
		return "", nil
	}
	if c.hasUnmapped(counted.Count) {
		return c.textWithUnmapped(counted.Count)
	}
	var pieces []string
	start := 0
	for _, end := range append(c.hiddenBounds(counted.Count), counted.Count) {
		pieces, start = append(pieces, strings.ReplaceAll(c.between(start, end), hiddenBound, "")), end
	}
	return cleanPDFPage(strings.Join(pieces, hiddenBound)), nil
}

func (c *pdfCharacters) between(start, end int) string {
	if start == end {
		return ""
	}
	answer, err := c.instance.FPDFText_GetText(
		&requests.FPDFText_GetText{TextPage: c.page, StartIndex: start, Count: end - start})
	if err != nil {
		c.err = err
		return ""
	}
	return c.withoutOverprint(answer.Text, start, end)
}

// hasUnmapped looks at a sample, since asking about every character takes longer than reading the page.
func (c *pdfCharacters) hasUnmapped(count int) bool {
	const sampled = 200
	step := min(1+count/sampled, 7)
	for index := 0; index < count; index += step {
		if c.isUnmapped(index) {
			return true
		}
	}
	return false
}

// isUnmapped reports whether a character's font gives no Unicode for it. PDFium then gives its number in the font.
func (c *pdfCharacters) isUnmapped(index int) bool {
	answer, err := c.instance.FPDFText_HasUnicodeMapError(
		&requests.FPDFText_HasUnicodeMapError{TextPage: c.page, Index: index})
	if err != nil {
		c.err = err
		return false
	}
	return answer.HasUnicodeMapError
}

func (c *pdfCharacters) textWithUnmapped(count int) (text string, problem error) {
	var all, unmapped []rune
	var places []int
	for index := 0; index < count && c.err == nil; index++ {
		answer, err := c.instance.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: c.page, Index: index})
		if err != nil {
			c.err = err
			break
		}
		all = append(all, rune(answer.Unicode))
		if all[index] != ' ' && c.isUnmapped(index) {
			unmapped, places = append(unmapped, all[index]), append(places, index)
		}
	}
	isASCII := readsAsWords(unmapped)
	for _, index := range places {
		if !isASCII || all[index] < ' ' || all[index] > '~' {
			all[index] = unicode.ReplacementChar
		}
	}
	text = cleanPDFPage(joinSurrogates(all))
	if strings.Trim(text, lostText+" \n") == "" {
		return "", errUnmappedFonts
	}
	return text, nil
}

func joinSurrogates(characters []rune) string {
	var units []uint16
	for _, r := range characters {
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
	}
	return string(utf16.Decode(units))
}

// readsAsWords reports whether the numbers of characters in their fonts are plainly ASCII, as in the bitmap fonts
// of TeX. In any other order of characters, few would be small letters, or few of those would be vowels.
func readsAsWords(characters []rune) bool {
	small, vowels := 0, 0
	for _, r := range characters {
		if r >= 'a' && r <= 'z' {
			small++
		}
		if strings.ContainsRune("aeiou", r) {
			vowels++
		}
	}
	return small >= 10 && 2*small > len(characters) && 10*vowels >= 3*small
}

// cleanPDFText gives words as they would be typed into a search.
func cleanPDFText(text string) string {
	const lineEndHyphen, lineEndHyphenByIndex = 0xfffe, 2
	var out strings.Builder
	out.Grow(len(text))
	// afterLost is set while only spaces have followed lostText, and wordWasJoined until such a word has ended.
	afterLost, wordWasJoined := false, false
	for _, r := range text {
		switch {
		case r == lineEndHyphen || r == lineEndHyphenByIndex:
			wordWasJoined = true
		case r == '\n', r == ' ' && wordWasJoined:
			out.WriteByte('\n')
			afterLost, wordWasJoined = false, false
		case r == 0, r == '\r', r == '\u00ad', r == ' ' && afterLost && strings.HasSuffix(out.String(), " "):
		case r == ' ', r == '\t', r == '\u00a0':
			out.WriteByte(' ')
		case r == unicode.ReplacementChar, unicode.IsControl(r), r >= 0xe000 && r <= 0xf8ff:
			if !afterLost {
				out.WriteString(lostText)
			}
			afterLost = true
		case isPresentationForm(r):
			out.WriteString(norm.NFKC.String(string(r)))
			afterLost = false
		default:
			out.WriteRune(r)
			afterLost = false
		}
	}
	return norm.NFC.String(out.String())
}

// cleanPDFPage is cleanPDFText for each line. Word processors take bullets from fonts of symbols, which Unicode
// has only private numbers for.
func cleanPDFPage(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if first, size := utf8.DecodeRuneInString(line); first >= 0xf020 && first <= 0xf0ff &&
			strings.HasPrefix(line[size:]+" ", " ") {
			line = "•" + line[size:]
		}
		lines[i] = strings.TrimRight(cleanPDFText(line), " ")
	}
	return strings.Join(lines, "\n")
}

// isPresentationForm reports whether a character is a ligature, a shape of an Arabic letter, or a radical that
// fonts give in place of the Chinese character that looks the same.
func isPresentationForm(r rune) bool {
	return r >= 0xfb00 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc || r >= 0x2e80 && r <= 0x2fdf
}
