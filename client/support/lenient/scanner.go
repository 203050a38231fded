// Package lenient reads JSON as servers write it. A strict parser refuses a
// whole reply for one NaN, raw tab or trailing comma; here only the value with
// the fault is lost. Values are substrings of the input, so reading
// allocates only to undo escapes.
package lenient

import (
	"encoding/binary"
	"iter"
	"strings"
)

// Span is the extent of an array or object whose end is already known.
type Span struct{ Start, End int }

// Scanner walks a JSON text once, from left to right.
type Scanner struct {
	text   string
	pos    int
	spans  []Span
	broken bool
}

// Scan starts at the beginning of text. Values that spans cover, given in
// order, are stepped over without being looked at.
func Scan(text string, spans ...Span) Scanner { return Scanner{text: text, spans: spans} }

// Broken reports whether the text ended early or made no sense.
func (s *Scanner) Broken() bool { return s.broken }

// Peek is the first byte of the next value, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.pos < len(s.text); s.pos++ {
		if c := s.text[s.pos]; c > ' ' {
			return c
		}
	}
	return 0
}

// Mark is the position of the next value, for Since.
func (s *Scanner) Mark() int {
	s.Peek()
	return s.pos
}

// Since is what was read after mark.
func (s *Scanner) Since(mark int) Value { return Value(s.text[mark:s.pos]) }

// Value reads the next value. It is empty if there is none, or it is cut short.
func (s *Scanner) Value() Value {
	first, start := s.Peek(), s.pos
	switch first {
	case 0:
		s.giveUp()
	case '"':
		s.skipString()
	case '{', '[':
		s.skipContainer()
	default:
		for s.pos < len(s.text) && !endsWord(s.text[s.pos]) {
			s.pos++
		}
	}
	if s.broken {
		return ""
	}
	return s.Since(start)
}

// Members yields the names of the object that comes next. The loop's body may
// read the member's value; if it does not, the value is skipped. Anything but
// an object is skipped whole.
func (s *Scanner) Members() iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := s.enter('{'); more && s.next('}'); {
			name := s.name()
			start := s.Mark()
			if s.broken || !yield(name) {
				return
			}
			if s.pos == start {
				s.Value()
			}
		}
	}
}

// Elements is Members for an array. It yields each element's first byte.
func (s *Scanner) Elements() iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for more := s.enter('['); more && s.next(']'); {
			start := s.pos
			if !yield(s.text[start]) {
				return
			}
			if s.pos == start && s.Value() == "" {
				s.giveUp()
			}
		}
	}
}

func (s *Scanner) enter(opener byte) bool {
	if s.Peek() != opener {
		s.Value()
		return false
	}
	s.pos++
	return true
}

// next moves to the next item of a container, or past its end.
func (s *Scanner) next(closer byte) bool {
	for {
		switch s.Peek() {
		case ',':
			s.pos++
		case closer:
			s.pos++
			return false
		case 0:
			s.giveUp()
			return false
		default:
			return true
		}
	}
}

func (s *Scanner) name() string {
	name, ok := s.Value().Text()
	if !ok || s.Peek() != ':' {
		s.giveUp()
		return ""
	}
	s.pos++
	return name
}

func (s *Scanner) giveUp() { s.pos, s.broken = len(s.text), true }

func (s *Scanner) skipString() {
	if end := ClosingQuote(s.text, s.pos+1); end >= 0 {
		s.pos = end + 1
	} else {
		s.giveUp()
	}
}

func (s *Scanner) skipContainer() {
	for len(s.spans) > 0 && s.spans[0].Start < s.pos {
		s.spans = s.spans[1:]
	}
	if len(s.spans) > 0 && s.spans[0].Start == s.pos {
		s.pos = s.spans[0].End
		return
	}
	for depth := 0; s.pos < len(s.text); {
		switch s.text[s.pos] {
		case '"':
			s.skipString()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		s.pos++
		if depth == 0 {
			return
		}
	}
	s.giveUp()
}

func endsWord(c byte) bool { return c <= ' ' || c == ',' || c == '}' || c == ']' }

// ClosingQuote is the index of the first quote at or after from that is not
// escaped, or -1. The byte at from must not be the second of an escape.
func ClosingQuote(text string, from int) int {
	for at := from; ; at = pastEscapedQuotes(text, at+1) {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		at += i
		if !EndsInEscape(text[from:at]) {
			return at
		}
	}
}

// pastEscapedQuotes goes on from at, which is 2 or more, eight bytes at a time while each quote
// has exactly one backslash before it. JSON inside a string has too many to stop at each.
func pastEscapedQuotes(text string, at int) int {
	if at+8 > len(text) {
		return at
	}
	before := where(uint64(text[at-2])<<48|uint64(text[at-1])<<56, '\\')
	for ; at+8 <= len(text); at += 8 {
		word := wordAt(text, at)
		backslashes := where(word, '\\')
		afterOne, afterTwo := backslashes<<8|before>>56, backslashes<<16|before>>48
		if where(word, '"')&^(afterOne&^afterTwo) != 0 {
			break
		}
		before = backslashes
	}
	return at
}

// wordAt is eight bytes of a text, the first of them lowest.
func wordAt(text string, at int) uint64 { return binary.LittleEndian.Uint64([]byte(text[at : at+8])) }

// where has the top bit of each of a word's bytes that is b.
func where(word uint64, b byte) uint64 {
	const ones, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	word ^= ones * uint64(b)
	return ^(word&low + low | word | low)
}

// EndsInEscape reports whether the byte that follows this part of a string is escaped.
func EndsInEscape(text string) bool {
	i := len(text)
	for i > 0 && text[i-1] == '\\' {
		i--
	}
	return (len(text)-i)%2 == 1
}
