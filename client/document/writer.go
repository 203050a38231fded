package document

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// Writer receives a document's text and structure in reading order, and makes a Text of them. Words are not escaped
// for Markdown, since they must be found as they were written.
type Writer struct {
	ctx    context.Context
	drawer Drawer
	text   Text
	out    strings.Builder
	// lines counts the lines of out, and limit is the most bytes that it may have.
	lines, limit int
	// line has the spans of the current line, and lineSize their bytes.
	line     []Span
	lineSize int
	// margins has what starts the next line, for each open block.
	margins []string
	// gap asks for an empty line before the next one, which starts with the first gapDepth margins.
	gap      bool
	gapDepth int
	// hasWords is set once any of the document's own text has been written.
	hasWords bool
	// empty has the numbers of the sections that have no text, apart from the blank ones, which blanks counts.
	empty  []int
	blanks int
}

func newWriter(unit string, drawer Drawer) *Writer {
	if drawer == nil {
		drawer = noDrawer{}
	}
	return &Writer{drawer: drawer, limit: MaxText, text: Text{IsText: true, Unit: unit}}
}

// Err says why the Writer wants no more, or is nil.
func (w *Writer) Err() error {
	if err := w.sizeErr(); err != nil {
		return err
	}
	if err := w.drawer.Err(); err != nil {
		return err
	}
	return w.ctx.Err()
}

func (w *Writer) sizeErr() error {
	switch {
	case w.out.Len()+w.lineSize <= w.limit:
		return nil
	case w.limit < MaxText:
		return content.ErrExpands
	}
	return errTooMuchText
}

// StartSection says where the text that follows comes from.
func (w *Writer) StartSection(place Place) {
	w.EndParagraph()
	place.Name = onOneLine(place.Name)
	unit := w.text.Unit
	title := fmt.Sprintf("%s %d of %d", strings.ToUpper(unit[:1])+unit[1:], place.Number, place.Total)
	if place.Name != "" {
		title += ": " + place.Name
	}
	if place.Hidden {
		title += " [hidden]"
	}
	w.writeLine("── " + title + " ──")
	w.text.Sections = append(w.text.Sections, Section{place, w.lines})
	if place.Hidden {
		w.MarkLine(Hidden)
	}
	w.drawer.Title(w.lines, title)
	w.EndParagraph()
}

// EndSection is given the reason why the section has no text, or nil. The next section is still read.
func (w *Writer) EndSection(problem error) {
	w.EndParagraph()
	if problem == nil {
		return
	}
	number := w.text.Sections[len(w.text.Sections)-1].Number
	remark := "This " + w.text.Unit + " has no text."
	switch {
	case errors.Is(problem, ErrBlank):
		w.blanks++
	case errors.Is(problem, ErrNoText):
		w.empty = append(w.empty, number)
	default:
		remark = fmt.Sprintf("This %s cannot be read: %v", w.text.Unit, problem)
		w.Note(fmt.Sprintf("%s %d cannot be read: %v", w.text.Unit, number, problem))
	}
	w.Text(Span{remark, Style{Role: Remark}})
	w.EndParagraph()
}

// Text adds to the current line. A line end in it starts another.
func (w *Writer) Text(span Span) {
	for line := range strings.Lines(span.Text) {
		if w.sizeErr() != nil {
			return
		}
		line, ended := strings.CutSuffix(line, "\n")
		w.line = append(w.line, Span{strings.TrimSuffix(line, "\r"), span.Style})
		w.lineSize += len(line)
		if ended {
			w.EndLine()
		}
	}
}

// EndLine ends the current line, if it has any text.
func (w *Writer) EndLine() { w.EndHeading(0) }

// EndHeading follows the text of a heading. The highest level is 1.
func (w *Writer) EndHeading(level int) {
	if len(w.line) == 0 {
		return
	}
	spans := withSigns(w.line)
	line := join(spans)
	if level > 0 {
		line = strings.Repeat("#", min(level, 6)) + " " + line
	}
	w.writeLine(line)
	w.noteSpans(spans)
	w.drawer.Line(w.lines, spans, level)
	w.line, w.lineSize = w.line[:0], 0
}

// EndParagraph is EndLine that also sets off what comes next. Several calls in a row count as one.
func (w *Writer) EndParagraph() {
	w.EndLine()
	if !w.gap {
		w.gap, w.gapDepth = w.lines > 0, len(w.margins)
	}
	w.drawer.EndParagraph()
}

// Indent starts a nested block.
func (w *Writer) Indent(block Block) {
	w.EndLine()
	w.margins = append(w.margins, block.Margin())
	w.drawer.Indent(block)
}

// Outdent ends the innermost block.
func (w *Writer) Outdent() {
	w.EndLine()
	w.margins = w.margins[:len(w.margins)-1]
	w.gapDepth = min(w.gapDepth, len(w.margins))
	w.drawer.Outdent()
}

// Rule is a horizontal line.
func (w *Writer) Rule() {
	w.EndLine()
	w.writeLine("---")
	w.drawer.Rule()
}

// Code writes a block of code, or of a program's output. The language may be empty.
func (w *Writer) Code(language, code string) {
	w.EndParagraph()
	code = strings.TrimRight(code, "\r\n")
	fence := strings.Repeat("`", max(3, longestRun(code, '`')+1))
	w.writeLine(fence + strings.ReplaceAll(onOneLine(language), "`", ""))
	w.drawer.Code(w.lines+1, language, code)
	for line := range strings.SplitSeq(code, "\n") {
		w.writeLine(line)
	}
	w.writeLine(fence)
	w.hasWords = true
	w.EndParagraph()
}

func longestRun(text string, of byte) (longest int) {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != of {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// Picture adds a placeholder to the current line. If there is data, it is kept, and the placeholder has its number.
func (w *Writer) Picture(description, mimeType, data string) {
	label := "image"
	if data != "" {
		w.text.Pictures = append(w.text.Pictures, resource.Part{MIMEType: mimeType, Data: data, Blob: true})
		label = fmt.Sprint("image ", len(w.text.Pictures))
	}
	if description != "" {
		label += ": " + onOneLine(description)
	}
	w.Text(Span{"[" + label + "]", Style{Role: Remark}})
}

// Note says what could not be recovered, as a clause in lower case.
func (w *Writer) Note(note string) {
	const more = "more could not be read"
	if len(w.text.Notes) >= maxNotes && !strings.HasPrefix(note, "only the ") {
		note = more
	}
	if !slices.Contains(w.text.Notes, note) {
		w.text.Notes = append(w.text.Notes, note)
	}
}

// MarkLine records that the line which ended last has marked text. A span's Mark does this by itself.
func (w *Writer) MarkLine(mark Mark) {
	marked := HiddenLine{w.lines, mark}
	for _, earlier := range slices.Backward(w.text.Hidden) {
		if earlier == marked {
			return
		}
		if earlier.Line < w.lines {
			break
		}
	}
	w.text.Hidden = append(w.text.Hidden, marked)
}

// noteSpans records what the line which ended last holds.
func (w *Writer) noteSpans(spans []Span) {
	for _, span := range spans {
		w.hasWords = w.hasWords || span.Role != Remark
		if span.Mark != 0 && strings.TrimSpace(span.Text) != "" {
			w.MarkLine(span.Mark)
		}
	}
}

func (w *Writer) writeLine(line string) {
	w.startLine()
	w.out.WriteString(line)
	w.out.WriteByte('\n')
	w.lines++
}

func (w *Writer) startLine() {
	if w.gap {
		w.out.WriteString(strings.Repeat(">", strings.Count(strings.Join(w.margins[:w.gapDepth], ""), quoteMargin)))
		w.out.WriteByte('\n')
		w.lines++
		w.gap = false
	}
	for i, margin := range w.margins {
		w.out.WriteString(margin)
		if margin != quoteMargin {
			w.margins[i] = "    "[:min(len(margin), 4)]
		}
	}
}

func (w *Writer) finish() Text {
	unit := w.text.Unit
	scan := ""
	if unit == "page" {
		scan = ", as in a scan"
	}
	switch empty := len(w.empty); {
	case empty+w.blanks > 0 && empty+w.blanks == len(w.text.Sections):
		w.Note("it has no text" + scan)
	case empty == 0:
	case empty == 1:
		w.Note(fmt.Sprintf("%s %d has no text%s", unit, w.empty[0], scan))
	default:
		w.Note(fmt.Sprintf("%s have no text%s; the first is %d", content.Count(empty, unit), scan, w.empty[0]))
	}
	w.text.Content = w.out.String()
	w.text.Notes = slices.Clip(w.text.Notes) // so that those who share the text can append
	return w.text
}
