package document

import (
	"cmp"
	"strings"
	"unicode"
)

// equationText writes an equation on one line, such as x^2+(a+b)/2.
func equationText(e *element) string {
	if e == nil {
		return ""
	}
	// operand is a child after a sign, in brackets unless it is one word.
	operand := func(sign, name string) string {
		text := equationText(e.child(name))
		switch {
		case text == "":
			return ""
		case strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }):
			return sign + "(" + text + ")"
		}
		return sign + text
	}
	separator, before, after := "", "", ""
	switch e.name {
	case "t":
		return e.text
	case "del":
		return ""
	case "f":
		return "(" + operand("", "num") + operand("/", "den") + ")"
	case "sSup", "sSub", "sSubSup":
		return equationText(e.child("e")) + operand("_", "sub") + operand("^", "sup")
	case "limLow", "limUpp":
		return equationText(e.child("e")) + operand("_", "lim")
	case "rad":
		return operand("", "deg") + "√(" + equationText(e.child("e")) + ")"
	case "nary":
		sign := cmp.Or(e.value("naryPr", "chr"), "∫")
		return sign + operand("_", "sub") + operand("^", "sup") + " " + equationText(e.child("e"))
	case "func":
		separator = " "
	case "mr":
		separator = ", "
	case "m", "eqArr", "oMathPara":
		separator = "; "
	case "d":
		sign := func(name, usual string) string {
			if given := e.child("dPr", name); given != nil {
				return given.attr("val")
			}
			return usual
		}
		separator, before, after = sign("sepChr", "|"), sign("begChr", "("), sign("endChr", ")")
	}
	var parts []string
	for _, child := range e.children {
		if text := equationText(child); text != "" {
			parts = append(parts, text)
		}
	}
	return before + strings.Join(parts, separator) + after
}
