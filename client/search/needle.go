package search

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// needle is text that every match of a pattern contains. Looking for it first is
// many times faster than the regexp engine. The zero needle is in everything.
type needle struct {
	text    string
	anyCase bool // text is then ASCII, and so is all that folds to it
}

// longestLiteral finds the best needle for a pattern.
func longestLiteral(node *syntax.Regexp) (longest needle) {
	consider := func(n needle) {
		if len(n.text) > len(longest.text) {
			longest = n
		}
	}
	switch node.Op {
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range node.Sub {
			consider(longestLiteral(sub))
		}
	case syntax.OpLiteral:
		anyCase := node.Flags&syntax.FoldCase != 0
		unusable := func(r rune) bool { // U+FFFD matches any invalid byte, and K and S have folds beyond ASCII
			return r == utf8.RuneError || anyCase && (r >= utf8.RuneSelf || strings.ContainsRune("KkSs", r))
		}
		for text := range strings.FieldsFuncSeq(string(node.Rune), unusable) {
			consider(needle{text, anyCase})
		}
	}
	return longest
}

func (n needle) in(text string) bool {
	if !n.anyCase {
		return strings.Contains(text, n.text)
	}
	first := n.text[0] | 0x20
	for i := 0; i+len(n.text) <= len(text); i++ {
		if text[i]|0x20 == first && strings.EqualFold(text[i:i+len(n.text)], n.text) {
			return true
		}
	}
	return false
}
