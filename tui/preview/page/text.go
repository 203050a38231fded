package page

import (
	"iter"
	"sort"
	"strings"
)

// indexStride is how many bytes each entry of a Text's index covers. Counting
// by the block is many times faster and smaller than noting every line.
const indexStride = 1024

// Text is a Body that is one string.
type Text struct {
	// Painter gives looks by offset in the whole text. It may be nil.
	Painter func(Canvas)

	text   string
	before []uint32 // the number of line ends before each block
	rows   int
}

// NewText indexes text, without copying it.
func NewText(text string) *Text { return indexAfter(nil, 0, text) }

// Extended is NewText for a text that starts with t's. It reads only what was added.
func (t *Text) Extended(text string) *Text {
	last := len(t.before) - 1
	return indexAfter(t.before[:last], int(t.before[last]), text)
}

// indexAfter indexes a text, given the entries of its first blocks and the line ends in those.
func indexAfter(known []uint32, lineEnds int, text string) *Text {
	t := &Text{text: text, before: append(make([]uint32, 0, len(text)/indexStride+1), known...), rows: lineEnds}
	for at := len(known) * indexStride; at <= len(text); at += indexStride {
		t.before = append(t.before, uint32(t.rows))
		t.rows += strings.Count(text[at:min(at+indexStride, len(text))], "\n")
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		t.rows++
	}
	return t
}

func (t *Text) String() string { return t.text }

// Len is the number of rows.
func (t *Text) Len() int { return t.rows }

// Offset is where a row starts. Rows past the last start at the end.
func (t *Text) Offset(row int) int {
	if row <= 0 {
		return 0
	}
	if row >= t.rows {
		return len(t.text)
	}
	block := sort.Search(len(t.before), func(i int) bool { return int(t.before[i]) >= row }) - 1
	at := block * indexStride
	for range row - int(t.before[block]) {
		at += strings.IndexByte(t.text[at:], '\n') + 1
	}
	return at
}

// RowAt is the row that holds an offset.
func (t *Text) RowAt(offset int) int {
	block := offset / indexStride
	return int(t.before[block]) + strings.Count(t.text[block*indexStride:offset], "\n")
}

// Line implements Body.
func (t *Text) Line(row int) string { return withoutLineEnd(t.text[t.Offset(row):t.Offset(row+1)]) }

// Paint implements Body.
func (t *Text) Paint(row int, canvas Canvas) {
	if t.Painter != nil {
		t.Painter(canvas.Shift(t.Offset(row)))
	}
}

// Rows yields the rows from first up to end.
func (t *Text) Rows(first, end int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		row := first
		for line := range strings.Lines(t.text[t.Offset(first):t.Offset(end)]) {
			if !yield(row, withoutLineEnd(line)) {
				return
			}
			row++
		}
	}
}

func withoutLineEnd(line string) string {
	if line, ok := strings.CutSuffix(line, "\n"); ok {
		return strings.TrimSuffix(line, "\r")
	}
	return line
}
