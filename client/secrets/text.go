package secrets

import "strings"

// startsWord also holds after an escaped line break or tab, as inside a JSON string.
func (s *scanner) startsWord(i int) bool {
	return i == 0 || !isAlphanumeric(s.text[i-1]) || i > 1 && s.text[i-2] == '\\'
}

// span returns the end of the run of accepted bytes that starts at i, at most limit long.
func (s *scanner) span(i, limit int, accept func(byte) bool) int {
	for end := min(i+limit, len(s.text)); i < end && accept(s.text[i]); {
		i++
	}
	return i
}

func isDigit(b byte) bool        { return '0' <= b && b <= '9' }
func isUpper(b byte) bool        { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool        { return 'a' <= b && b <= 'z' }
func isLetter(b byte) bool       { return isLower(b | 0x20) }
func isAlphanumeric(b byte) bool { return isLetter(b) || isDigit(b) }
func isWord(b byte) bool         { return isAlphanumeric(b) || b == '_' || b == '-' }
func isDotted(b byte) bool       { return isWord(b) || b == '.' }
func isBase64(b byte) bool       { return isAlphanumeric(b) || b == '+' || b == '/' || b == '=' }
func isBlank(b byte) bool        { return b == ' ' || b == '\t' }
func isSpace(b byte) bool        { return isBlank(b) || b == '\r' || b == '\n' }
func isQuote(b byte) bool        { return b == '"' || b == '\'' || b == '`' }

func some(text string, accept func(byte) bool) bool {
	for i := range len(text) {
		if accept(text[i]) {
			return true
		}
	}
	return false
}

func all(text string, accept func(byte) bool) bool {
	return !some(text, func(b byte) bool { return !accept(b) })
}

func oneOf(b byte, choices string) bool { return strings.IndexByte(choices, b) >= 0 }

// at is the byte at i, or a line break outside the text.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return '\n'
	}
	return s.text[i]
}

// spanBack returns the start of the run of accepted bytes that ends at i, at most limit long.
func (s *scanner) spanBack(i, limit int, accept func(byte) bool) int {
	for start := max(i-limit, 0); i > start && accept(s.text[i-1]); {
		i--
	}
	return i
}

// endOfLine is where the line break after i starts.
func (s *scanner) endOfLine(i, limit int) int {
	return s.span(i, limit, func(b byte) bool { return b != '\n' && b != '\r' })
}

// lineBefore is the line up to i, or the last part of a long one.
func (s *scanner) lineBefore(i int) string {
	before := s.textBefore(i)
	return strings.TrimPrefix(before[strings.LastIndexByte(before, '\n')+1:], byteOrderMark)
}

const byteOrderMark = "\ufeff"

// indentOf counts a list's dash as indentation.
func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }

// endsWithAny ignores letter case.
func endsWithAny(text string, endings ...string) bool {
	for _, ending := range endings {
		start := len(text) - len(ending)
		if start >= 0 && text[start]|0x20 == ending[0]|0x20 && strings.EqualFold(text[start:], ending) {
			return true
		}
	}
	return false
}
