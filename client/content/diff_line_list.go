package content

import (
	"hash/maphash"
	"math/bits"
	"strings"
)

// lineList is the lines of a text that is being compared. There can be millions, so it holds no pointer to each.
type lineList struct {
	text   string
	starts []uint32 // with the text's length at the end
	hashes []uint32
	// seen has a bit set for each hash. Most lines that only the other text has are known by it, at a fraction of
	// the cost of a map.
	seen []uint64
}

var lineSeed = maphash.MakeSeed()

func listLines(text string) lineList {
	const linesPerWord = 4 // so that at most one bit in sixteen is set
	count := strings.Count(text, "\n") + 1
	l := lineList{
		text: text, starts: make([]uint32, 1, count+1), hashes: make([]uint32, 0, count),
		seen: make([]uint64, 1<<bits.Len(uint(count/linesPerWord))),
	}
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		l.starts, l.hashes = append(l.starts, uint32(end)), append(l.hashes, uint32(maphash.String(lineSeed, line)))
	}
	for _, hash := range l.hashes {
		word, bit := l.placeOf(hash)
		*word |= bit
	}
	return l
}

func (l *lineList) placeOf(hash uint32) (word *uint64, bit uint64) {
	return &l.seen[int(hash/64)&(len(l.seen)-1)], 1 << (hash % 64)
}

// mayHave is false only if no line has this hash.
func (l *lineList) mayHave(hash uint32) bool {
	word, bit := l.placeOf(hash)
	return *word&bit != 0
}

func (l *lineList) len() int { return len(l.hashes) }

func (l *lineList) line(i int) string { return l.text[l.starts[i]:l.starts[i+1]] }

func (l *lineList) writtenSize(from, to int) int { return int(l.starts[to]-l.starts[from]) + to - from }

const noLineEnd = "\n\\ No newline at end of file\n"

// write adds a line to the body of a hunk.
func (l *lineList) write(body *strings.Builder, sign byte, i int) {
	body.WriteByte(sign)
	body.WriteString(l.line(i))
	if !strings.HasSuffix(l.line(i), "\n") {
		body.WriteString(noLineEnd)
	}
}
