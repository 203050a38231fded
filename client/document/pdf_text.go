package document

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ledongthuc/pdf"
)

// pdfTextReader follows a page's text commands, and finds words, lines and paragraphs from the gaps.
type pdfTextReader struct {
	out  strings.Builder
	page pdf.Page
	// fonts has the page's fonts by name. known has the whole file's, by their definitions.
	fonts, known map[string]*pdfFont

	font                              *pdfFont
	size, leading, letterGap, wordGap float64
	// The line starts at lineX and lineY, and the next character goes at x. These are text coordinates.
	scale, lineX, lineY, x float64
	// endX and endY are where on the page the text so far ends.
	endX, endY float64
	// upward is -1 where the text's matrix turns the page over.
	upward    float64
	lineBytes int
	frame     pdfTransform
	saved     []pdfTransform
}

// pdfTransform takes text's coordinates to the page's. Rotation is left out: it does not change what is on one line.
type pdfTransform struct{ scaleX, scaleY, x, y float64 }

func (w *pdfTextReader) pagePosition() (x, y float64) {
	return w.x*w.frame.scaleX + w.frame.x, w.lineY*w.frame.scaleY + w.frame.y
}

func pageText(page pdf.Page, known map[string]*pdfFont) string {
	w := &pdfTextReader{
		page: page, fonts: map[string]*pdfFont{}, known: known,
		scale: 1, upward: 1, frame: pdfTransform{scaleX: 1, scaleY: 1},
	}
	if contents := page.V.Key("Contents"); !contents.IsNull() {
		pdf.Interpret(contents, w.command)
	}
	return strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl").Replace(w.out.String())
}

func (w *pdfTextReader) command(stack *pdf.Stack, operator string) {
	var operands [6]pdf.Value
	for stack.Len() > 0 {
		if i, operand := stack.Len()-1, stack.Pop(); i < len(operands) {
			operands[i] = operand
		}
	}
	number := func(i int) float64 { return operands[i].Float64() }
	switch operator {
	case "q":
		w.saved = append(w.saved, w.frame)
	case "Q":
		if last := len(w.saved) - 1; last >= 0 {
			w.frame, w.saved = w.saved[last], w.saved[:last]
		}
	case "cm":
		across := math.Hypot(number(0), number(1))
		up := math.Copysign(math.Hypot(number(2), number(3)), number(3))
		f := w.frame
		w.frame = pdfTransform{f.scaleX * across, f.scaleY * up, f.x + f.scaleX*number(4), f.y + f.scaleY*number(5)}
	case "BT":
		w.scale, w.upward, w.lineX, w.lineY, w.x = 1, 1, 0, 0, 0
	case "Tm":
		w.scale, w.upward = math.Hypot(number(0), number(1)), math.Copysign(1, number(3))
		w.lineX, w.lineY, w.x = number(4), number(5), number(4)
	case "TD":
		w.leading = -number(1)
		w.startLine(number(0), number(1))
	case "Td":
		w.startLine(number(0), number(1))
	case "T*":
		w.startLine(0, -w.leading)
	case "TL":
		w.leading = number(0)
	case "Tc":
		w.letterGap = number(0)
	case "Tw":
		w.wordGap = number(0)
	case "Tf":
		w.font, w.size = w.fontNamed(operands[0].Name()), number(1)
	case "'", `"`:
		w.startLine(0, -w.leading)
		w.show(operands[0].RawString() + operands[2].RawString())
	case "Tj":
		w.show(operands[0].RawString())
	case "TJ":
		for i := range operands[0].Len() {
			piece := operands[0].Index(i)
			w.x -= piece.Float64() / 1000 * w.size * w.scale
			w.show(piece.RawString())
		}
	}
}

func (w *pdfTextReader) fontNamed(name string) *pdfFont {
	if w.fonts[name] == nil {
		font := w.page.Font(name)
		definition := font.V.String()
		if w.known[definition] == nil {
			w.known[definition] = readFont(font)
		}
		w.fonts[name] = w.known[definition]
	}
	return w.fonts[name]
}

func (w *pdfTextReader) startLine(right, up float64) {
	w.lineX, w.lineY = w.lineX+right*w.scale, w.lineY+up*w.scale*w.upward
	w.x = w.lineX
}

func (w *pdfTextReader) show(codes string) {
	if codes == "" || w.font == nil || w.out.Len() > maxPDFPageBytes {
		return
	}
	text := w.font.encoding.Decode(codes)
	w.out.WriteString(w.separator(text))
	w.out.WriteString(text)
	w.lineBytes += len(text)
	for ; len(codes) >= w.font.codeSize; codes = codes[w.font.codeSize:] {
		code := int(codes[0])
		if w.font.codeSize == 2 {
			code = code<<8 | int(codes[1])
		} else if code == ' ' {
			w.x += w.wordGap * w.scale
		}
		width, known := w.font.widths[code]
		if !known {
			width = w.font.defaultWidth
		}
		w.x += (width/1000*w.size + w.letterGap) * w.scale
	}
	w.endX, w.endY = w.pagePosition()
}

// separator is what goes between the text so far and the next. A full line
// that breaks off in a sentence is joined to the next, for the pane to wrap.
func (w *pdfTextReader) separator(next string) string {
	const fullLine = 60
	last, _ := utf8.DecodeLastRuneInString(w.out.String())
	x, y := w.pagePosition()
	size, drop := math.Abs(w.size*w.scale*w.frame.scaleX), math.Abs(w.endY-y)
	newLine, full := drop > 0.6*size, w.lineBytes >= fullLine
	if newLine {
		w.lineBytes = 0
	}
	switch {
	case w.out.Len() == 0:
		return ""
	case drop > 1.7*size:
		return "\n\n"
	case newLine && full && (unicode.IsLower(last) || last == ','):
		return " "
	case newLine:
		return "\n"
	case x-w.endX > 0.15*size && last != ' ' && !strings.HasPrefix(next, " "):
		return " "
	}
	return ""
}
