package secrets

import (
	"encoding/base64"
	"strings"
)

// Bounds on the base64 that is decoded. What is longer is a picture, a source map or an archive.
const (
	shortestEncoded = 16
	longestEncoded  = 64 << 10
)

var isBase64Digit = func() (table [256]bool) {
	for b := range table {
		table[b] = isBase64(byte(b)) && b != '='
	}
	return table
}()

// addEncoded finds base64 whose text is a login, or holds a secret.
func (s *scanner) addEncoded() {
	if s.isDecoded {
		return
	}
	text := s.text
	for start := 0; start+shortestEncoded <= len(text); {
		// Looking back from where a run would have to reach skips most bytes.
		i := start + shortestEncoded
		for i > start && isBase64Digit[text[i-1]] {
			i--
		}
		if i > start {
			start = i
			continue
		}
		if s.at(start-1) == '\\' { // the n of an escaped line break
			start++
		}
		end := s.endOfEncoded(start)
		if end-start <= longestEncoded && hidesSecret(text[start:end]) {
			s.add(matchOf(start, end, "encoded secret"))
		}
		start = end + 1
	}
}

// endOfEncoded follows base64 over the lines that it was wrapped into.
func (s *scanner) endOfEncoded(start int) int {
	for {
		end := start
		for end < len(s.text) && isBase64Digit[s.text[end]] {
			end++
		}
		if width := end - start; width != 64 && width != 76 || !oneOf(s.at(end), "\r\n") {
			return s.span(end, 2, func(b byte) bool { return b == '=' })
		}
		start = s.span(s.span(s.span(end, 1, func(b byte) bool { return b == '\r' }), 1, isSpace), longestName, isBlank)
		if next := s.span(start, 80, isBase64); next == start || !oneOf(s.at(next), "\r\n") ||
			strings.Contains(strings.TrimRight(s.text[start:next], "="), "=") {
			return end
		}
	}
}

func hidesSecret(encoded string) bool {
	isText := func(b byte) bool { return ' ' <= b && b <= '~' || isSpace(b) }
	var start [9]byte
	n, _ := base64.StdEncoding.Decode(start[:], []byte(encoded[:12]))
	if n < len(start) || !all(string(start[:]), isText) {
		return false
	}
	digits := strings.TrimRight(strings.Join(strings.Fields(encoded), ""), "=")
	decoded, _ := base64.RawStdEncoding.DecodeString(digits) // what was cut short still shows its start
	inside := scanner{text: string(decoded), format: format{syntax: settings}, isDecoded: true}
	inside.applyRules()
	return len(inside.found) > 0 || isLogin(strings.TrimSpace(inside.text))
}

// isLogin holds for user:password, and not for the type and number of a record, as in a GraphQL id.
func isLogin(text string) bool {
	user, word, _ := strings.Cut(text, ":")
	isUser := user != "" && isLower(user[0]) && all(user, func(b byte) bool { return isDotted(b) || b == '@' })
	isID := all(word, func(b byte) bool { return isHex(b) || b == '-' })
	isWord := all(word, func(b byte) bool { return ' ' < b && b <= '~' && !oneOf(b, `:/"{`) })
	return isUser && isWord && !isID && len(word) >= 6 && isUnlikeName(word) && !isPlaceholder(word)
}
