package page

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/client/content"
)

const (
	tabWidth = 4
	// maxCluster bounds the bytes of one glyph; the longest emoji has 35.
	maxCluster = 64
)

// Glyph is the smallest piece of a line that can be drawn.
type Glyph struct {
	Text         string // as it is drawn
	Bytes, Cells int
	// IsPlaceholder is set when Text takes the place of a hidden or control character.
	IsPlaceholder bool
}

// isSimple reports whether a byte is a glyph of one cell by itself.
func isSimple(line string, at int) bool {
	return line[at]-' ' < 0x7f-' ' && (at+1 == len(line) || line[at+1] < utf8.RuneSelf)
}

// GlyphAt returns the glyph at an offset of line, when it is drawn at column.
func GlyphAt(line string, at, column int) Glyph {
	switch {
	case isSimple(line, at):
		return Glyph{Text: line[at : at+1], Bytes: 1, Cells: 1}
	case line[at] == '\t':
		cells := tabWidth - column%tabWidth
		return Glyph{Text: strings.Repeat(" ", cells), Bytes: 1, Cells: cells}
	}
	shown, size := content.Placeholder(line, at)
	if shown != "" {
		return Glyph{Text: shown, Bytes: size, Cells: utf8.RuneCountInString(shown), IsPlaceholder: true}
	}
	cluster, cells := ansi.FirstGraphemeCluster(line[at:min(len(line), at+maxCluster)], ansi.GraphemeWidth)
	// A hidden joiner or tag is part of the cluster before it, but must be drawn as a glyph of its own.
	for size < len(cluster) {
		shown, next := content.Placeholder(line, at+size)
		if shown != "" {
			cells = ansi.StringWidth(cluster[:size])
			break
		}
		size += next
	}
	return Glyph{Text: line[at : at+size], Bytes: size, Cells: cells}
}

// Measure returns how many bytes from the start of line fit in width cells, and the cells they take.
func Measure(line string, width int) (bytes, cells int) {
	for bytes < min(len(line), (width+1)*maxCluster) {
		if cells < width && isSimple(line, bytes) {
			bytes, cells = bytes+1, cells+1
			continue
		}
		glyph := GlyphAt(line, bytes, cells)
		if cells+glyph.Cells > width {
			break
		}
		bytes, cells = bytes+glyph.Bytes, cells+glyph.Cells
	}
	return bytes, cells
}

// Break returns where the row that starts at an offset of line ends when it is
// wrapped to width cells, at a space if there is one near. It is no later than limit.
func Break(line string, start, limit, width int) int {
	at, cells, afterSpace := start, 0, 0
	for at < limit {
		glyph := GlyphAt(line, at, cells)
		cells += glyph.Cells
		if cells > width && at > start {
			if line[at] == ' ' {
				return at + 1
			}
			if afterSpace > 0 {
				return afterSpace
			}
			return at
		}
		at += glyph.Bytes
		if line[at-1] == ' ' && cells > width/3 {
			afterSpace = at
		}
	}
	return limit
}

// WrapIndent returns what to put before the later rows of a wrapped line, to align
// them with its text: past its indentation, a dash or a diff's sign and, in prose, its bars and bullet.
func WrapIndent(line string, prose bool, width int) string {
	line = line[:min(len(line), width*3)]
	marks := " \t"
	if prose {
		marks = " \t│•◦☐☑"
	}
	rest := strings.TrimLeft(line, marks)
	if strings.HasPrefix(rest, "- ") || strings.HasPrefix(rest, "+ ") {
		rest = strings.TrimLeft(rest[1:], " \t")
	}
	if number := strings.TrimLeft(rest, "0123456789"); prose && number != rest && strings.HasPrefix(number, ". ") {
		rest = number[2:]
	}
	var indent strings.Builder
	cells := 0
	for _, r := range line[:len(line)-len(rest)] {
		next := 1
		if r == '\t' {
			next = tabWidth - cells%tabWidth
		}
		cells += next
		if cells > width/2 {
			break
		}
		if r == '│' {
			indent.WriteRune(r)
		} else {
			indent.WriteString(strings.Repeat(" ", next))
		}
	}
	return indent.String()
}
