package page

import (
	"slices"
	"strings"
)

// Builder collects text with looks. The zero value is empty; it must not be copied.
type Builder struct {
	text  strings.Builder
	ends  []uint32 // where each run of one look ends
	looks []Look
}

// Grow makes room for that many more bytes.
func (b *Builder) Grow(bytes int) { b.text.Grow(bytes) }

// Len is the number of bytes so far.
func (b *Builder) Len() int { return b.text.Len() }

func (b *Builder) String() string { return b.text.String() }

// Add appends text, which may hold line ends.
func (b *Builder) Add(text string, look Look) {
	if text == "" {
		return
	}
	b.text.WriteString(text)
	if last := len(b.looks) - 1; last >= 0 && (b.looks[last] == look || text == "\n") {
		b.ends[last] = uint32(b.text.Len())
		return
	}
	b.ends, b.looks = append(b.ends, uint32(b.text.Len())), append(b.looks, look)
}

// AddPainted appends the stretch of text that a canvas covers.
func (b *Builder) AddPainted(text string, canvas Canvas) {
	text = text[canvas.From:canvas.To()]
	for start, end := 0, 1; end <= len(text); end++ {
		if end == len(text) || canvas.Looks[end] != canvas.Looks[start] {
			b.Add(text[start:end], canvas.Looks[start])
			start = end
		}
	}
}

// Paint gives a canvas the looks of the same offsets.
func (b *Builder) Paint(canvas Canvas) {
	run, _ := slices.BinarySearch(b.ends, uint32(canvas.From+1))
	for at := canvas.From; run < len(b.ends) && at < canvas.To(); run++ {
		canvas.Fill(at, int(b.ends[run]), b.looks[run])
		at = int(b.ends[run])
	}
}

// Text returns what has been built.
func (b *Builder) Text() *Text {
	text := NewText(b.String())
	text.Painter = b.Paint
	return text
}
