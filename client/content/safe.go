package content

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Safe returns one line of text that a terminal shows and never obeys: control
// characters, line breaks included, hidden characters and invalid bytes become visible.
func Safe(text string) string { return makeVisible(text, false) }

// SafeText is Safe for a whole document: it keeps tabs and line ends, LF or
// CRLF, and drops a leading byte order mark.
func SafeText(text string) string { return makeVisible(strings.TrimPrefix(text, byteOrderMark), true) }

func makeVisible(text string, keepLayout bool) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); {
		if b := text[i]; b >= ' ' && b < 0x7f || keepLayout && isLayout(text, i) {
			i++
			continue
		}
		shown, size := Placeholder(text, i)
		if shown != "" {
			out.WriteString(text[done:i])
			out.WriteString(shown)
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

// isLayout reports whether text[i] is a tab or part of a line end. A lone
// carriage return is neither: it would let a line overwrite itself.
func isLayout(text string, i int) bool {
	return text[i] == '\n' || text[i] == '\t' || strings.HasPrefix(text[i:], "\r\n")
}

// Placeholder returns what Safe shows in place of the character at offset, or ""
// if it is shown as it is, and the character's length in bytes.
func Placeholder(text string, offset int) (shown string, size int) {
	r, size := utf8.DecodeRuneInString(text[offset:])
	switch {
	case r < ' ':
		shown = string('␀' + r)
	case r == 0x7f:
		shown = "␡"
	case r == utf8.RuneError && size == 1:
		shown = fmt.Sprintf(`\x%02x`, text[offset])
	case isHidden(text[:offset], r, text[offset+size:]):
		shown = fmt.Sprintf("<U+%04X>", r)
	}
	return shown, size
}
