package search

import (
	"regexp/syntax"
	"unicode/utf8"
)

// alphabet has the ASCII characters that a pattern can match anywhere. No match reaches across another one, so the
// regexp engine need see only the stretch around a literal. That matters most in minified code, which is one line.
type alphabet [utf8.RuneSelf]bool

func (a *alphabet) add(node *syntax.Regexp) {
	switch node.Op {
	case syntax.OpLiteral:
		for _, r := range node.Rune {
			for _, each := range casesOf(r, node.Flags) {
				a.addRange(each, each)
			}
		}
	case syntax.OpCharClass:
		for i := 0; i < len(node.Rune); i += 2 {
			a.addRange(node.Rune[i], node.Rune[i+1])
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		a.addRange(0, utf8.MaxRune)
	}
	for _, sub := range node.Sub {
		a.add(sub)
	}
}

func (a *alphabet) addRange(first, last rune) {
	for r := first; r <= last && r < utf8.RuneSelf; r++ {
		a[r] = true
	}
}

func (a *alphabet) mayMatch(b byte) bool { return b >= utf8.RuneSelf || a[b] }

// stretchAround has every match that includes the byte at an offset. It includes the character that ends it on each
// side, so that ^, $ and \b mean what they do in the whole line.
func (a *alphabet) stretchAround(line string, offset int) (start, end int) {
	start, end = offset, offset+1
	for start > 0 && a.mayMatch(line[start]) {
		start--
	}
	for end < len(line) && a.mayMatch(line[end-1]) {
		end++
	}
	return start, end
}
