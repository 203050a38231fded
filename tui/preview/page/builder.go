package page

import (
	"math"
	"slices"
	"strings"
)

// Builder collects text with looks. The zero value is empty; it must not be copied.
type Builder struct {
	text   strings.Builder
	runs   []run
	starts []uint32 // the offset of every runsPerStart-th run
}

// run is a stretch of one look. There can be millions, so it is two bytes.
type run struct {
	bytes uint8
	look  Look
}

const runsPerStart = 64

// Grow makes room for that many more bytes.
func (b *Builder) Grow(bytes int) { b.text.Grow(bytes) }

// Len is the number of bytes so far.
func (b *Builder) Len() int { return b.text.Len() }

func (b *Builder) String() string { return b.text.String() }

// Add appends text, which may hold line ends.
func (b *Builder) Add(text string, look Look) {
	for rest := len(text); rest > 0; {
		if !b.canExtendRun(text, look) {
			if len(b.runs)%runsPerStart == 0 {
				b.starts = append(b.starts, uint32(b.Len()+len(text)-rest))
			}
			b.runs = append(b.runs, run{look: look})
		}
		last := &b.runs[len(b.runs)-1]
		taken := min(rest, math.MaxUint8-int(last.bytes))
		last.bytes += uint8(taken)
		rest -= taken
	}
	b.text.WriteString(text)
}

// canExtendRun reports whether text may join the last run. A line end has no look, so it joins any.
func (b *Builder) canExtendRun(text string, look Look) bool {
	if len(b.runs) == 0 {
		return false
	}
	last := b.runs[len(b.runs)-1]
	return last.bytes < math.MaxUint8 && (last.look == look || text == "\n")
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
	after, _ := slices.BinarySearch(b.starts, uint32(canvas.From+1))
	if after == 0 {
		return
	}
	at := int(b.starts[after-1])
	for _, run := range b.runs[(after-1)*runsPerStart:] {
		if at >= canvas.To() {
			return
		}
		canvas.Fill(at, at+int(run.bytes), run.look)
		at += int(run.bytes)
	}
}

// Text returns what has been built.
func (b *Builder) Text() *Text {
	text := NewText(b.String())
	text.Painter = b.Paint
	return text
}
