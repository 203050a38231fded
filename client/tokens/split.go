package tokens

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// class is the set of the pattern's character classes that a rune belongs to.
type class uint8

const (
	upper    class = 1 << iota // \p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}
	lower                      // \p{Ll}\p{Lm}\p{Lo}\p{M}
	lead                       // [^\r\n\p{L}\p{N}]
	number                     // \p{N}
	symbol                     // [^\s\p{L}\p{N}]
	space                      // \s
	notASCII                   // in asciiClasses, a byte that must be decoded
)

func classify(r rune) class {
	switch {
	case r == '\r' || r == '\n':
		return space
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return upper
	case unicode.IsLetter(r):
		return upper | lower
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return space | lead
	case unicode.IsMark(r):
		return upper | lower | lead | symbol
	}
	return lead | symbol
}

var asciiClasses = func() (classes [256]class) {
	for b := range classes {
		classes[b] = notASCII
		if b < utf8.RuneSelf {
			classes[b] = classify(rune(b))
		}
	}
	return classes
}()

// classAt gives the class and size of the rune at i, or zeros at the end.
func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return 0, 0
	}
	if b := text[i]; b < utf8.RuneSelf {
		return asciiClasses[b], 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classOf(r), size
}

// classesByBlock has the classes of the runes up to U+FFFF, in blocks that are filled when they are first needed.
var classesByBlock [256]atomic.Pointer[[256]class]

// classOf is classify without its searches of Unicode's tables.
func classOf(r rune) class {
	if r > 0xffff {
		return classify(r)
	}
	block := classesByBlock[r>>8].Load()
	if block == nil {
		block = new([256]class)
		for low := range block {
			block[low] = classify(r&^0xff | rune(low))
		}
		classesByBlock[r>>8].Store(block)
	}
	return block[r&0xff]
}

// skip returns the end of the run of runes of a class that starts at i.
func skip(text string, i int, wanted class) int {
	for {
		for i < len(text) && asciiClasses[text[i]]&wanted != 0 {
			i++
		}
		if i == len(text) || text[i] < utf8.RuneSelf {
			return i
		}
		c, size := classAt(text, i)
		if c&wanted == 0 {
			return i
		}
		i += size
	}
}

// pieceLength is the length of the first piece of text. Tokens never span pieces.
// It follows the encoding's pattern, which Go's regexp cannot express:
//
//	lead? upper* lower+ contraction? | lead? upper+ lower* contraction? | number{1,3} |
//	" "? symbol+ [\r\n/]* | space* [\r\n]+ | space+ (?!\S) | space+
func pieceLength(text string) int {
	first, size := asciiClasses[text[0]], 1
	if first == notASCII {
		first, size = classAt(text, 0)
	}
	start := 0
	if first&lead != 0 {
		start = size
	}
	end, hasLower := start, false
	if start < len(text) && asciiClasses[text[start]]&(upper|lower|notASCII) != 0 {
		end, hasLower = word(text, start)
	}
	if !hasLower && first&lead != 0 && first&lower != 0 {
		end, start = size, 0 // a combining mark is a word by itself rather than the lead of capitals
	}
	if end > start {
		if end < len(text) && text[end] == '\'' {
			end += contraction(text[end:])
		}
		return end
	}

	if first&number != 0 {
		end = size
		for range 2 {
			if next, size := classAt(text, end); next&number != 0 {
				end += size
			}
		}
		return end
	}

	if text[0] != ' ' {
		start = 0
	}
	end = skip(text, start, symbol)
	if end > start {
		for end < len(text) && (text[end] == '\n' || text[end] == '\r' || text[end] == '/') {
			end++
		}
		return end
	}

	end = skip(text, 0, space)
	for i := end - 1; i >= 0; i-- {
		if text[i] == '\n' || text[i] == '\r' {
			return i + 1
		}
	}
	if end > size && end < len(text) {
		_, last := utf8.DecodeLastRuneInString(text[:end])
		return end - last // the last space leads what follows
	}
	return end
}

// word matches upper* lower+ at start or, failing that, upper*.
func word(text string, start int) (end int, hasLower bool) {
	capitals := start
	if asciiClasses[text[start]] != lower {
		capitals = skip(text, start, upper)
	}
	end = skip(text, capitals, lower)
	if end > capitals {
		return end, true
	}
	for end > start { // letters without case count as either
		r, size := utf8.DecodeLastRuneInString(text[:end])
		if r >= utf8.RuneSelf && classOf(r)&lower != 0 {
			return end, true
		}
		end -= size
	}
	return capitals, false
}

func contraction(text string) int {
	for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d", "'ſ"} {
		if len(text) >= len(ending) && strings.EqualFold(text[:len(ending)], ending) {
			return len(ending)
		}
	}
	return 0
}
