package bundle

import (
	"strings"
	"unicode/utf8"
)

// longest finds about the largest size, up to most bytes, at which cut gives a block that costs no more than room.
// It is nil if there is none. Each try is scaled by the cost of the one before, so a few are enough.
func (a *assembler) longest(most, room int, cut func(size int) *Document) (best *Document) {
	const usualBytesPerToken, enoughTries = 4, 6
	wrapper := a.cost(cut(0))
	if wrapper >= room {
		return nil
	}
	fits, tooLong := 0, most+1
	size := min(most, (room-wrapper)*usualBytesPerToken)
	for try := 1; size > fits && a.err == nil; try++ {
		block := cut(size)
		cost := a.cost(block)
		if cost > room {
			tooLong = size
		} else {
			fits = size
		}
		if cost <= room && block.sections[0].Text != "" {
			best = block
		}
		if best != nil && (try >= enoughTries || cost <= room && cost >= room-room/100) {
			break
		}
		size = int(0.995 * float64(size) * float64(room-wrapper) / float64(max(cost-wrapper, 1)))
		size = min(size, most)
		if size <= fits || size >= tooLong {
			size = (fits + tooLong) / 2
		}
	}
	return best
}

// endOfStart is where a start of text, of up to size bytes, ends: after a line if it can, or else after a character.
func endOfStart(text string, size int) int {
	if size >= len(text) {
		return len(text)
	}
	if at := strings.LastIndexByte(text[:size], '\n'); at >= 0 {
		return at + 1
	}
	for !utf8.RuneStart(text[size]) {
		size--
	}
	return size
}

// startOfEnd is endOfStart for an end of text.
func startOfEnd(text string, size int) int {
	start := len(text) - size
	if start <= 0 {
		return 0
	}
	if at := strings.IndexByte(text[start-1:len(text)-1], '\n'); at >= 0 {
		return start + at
	}
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return start
}

// from is the section without its first bytes.
func (s Section) from(offset int) Section {
	if s.firstLine > 0 {
		s.firstLine += strings.Count(s.Text[:offset], "\n")
	}
	s.Text, s.lines = s.Text[offset:], ""
	return s
}
