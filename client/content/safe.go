// Package content decodes, classifies and compares what servers send, and makes it safe to print.
package content

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Safe returns one line of text that a terminal shows and never obeys: control
// characters, line breaks included, and invalid bytes become visible.
func Safe(text string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); {
		if b := text[i]; b >= ' ' && b < 0x7f {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		shown := ""
		switch {
		case r < ' ':
			shown = string('␀' + r)
		case r == 0x7f:
			shown = "␡"
		case r == utf8.RuneError && size == 1:
			shown = fmt.Sprintf(`\x%02x`, text[i])
		case r < 0xa0:
			shown = fmt.Sprintf("<U+%04X>", r)
		}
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
