package document

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// numberFormat says how a cell shows its value (ECMA-376, 18.8.31). It has up to four sections: for positive
// numbers, negative ones, zero and text. With none, it is the format General.
type numberFormat []formatSection

type formatSection struct {
	tokens []formatToken
	isDate bool
	// comparison and bound, as in [>=100], choose the section instead of its place.
	comparison string
	bound      float64
}

type formatToken struct {
	kind tokenKind
	text string
}

type tokenKind uint8

const (
	literalToken  tokenKind = iota
	digitToken              // 0, # or ?
	signToken               // a point, comma, percent sign or slash
	exponentToken           // E+ or E-
	generalToken
	textToken     // @
	dateToken     // such as yyyy, in lower case
	elapsedToken  // such as [h], without the brackets
	meridiemToken // AM/PM or A/P
)

// builtInFormat returns a format that files name only by number.
// Where it depends on the reader's country, dates are ISO 8601 and money has no currency sign.
func builtInFormat(id int) string {
	switch {
	case id == 14, id >= 27 && id <= 31, id >= 34 && id <= 36, id >= 50 && id <= 58:
		return "yyyy-mm-dd"
	case id >= 5 && id <= 6, id >= 37 && id <= 38, id >= 41 && id <= 42:
		return "#,##0;(#,##0)"
	case id >= 7 && id <= 8, id >= 39 && id <= 40, id >= 43 && id <= 44:
		return "#,##0.00;(#,##0.00)"
	}
	return map[int]string{
		1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?",
		13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm",
		21: "h:mm:ss", 22: "yyyy-mm-dd h:mm", 32: "h:mm", 33: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0",
		48: "##0.0E+0",
	}[id]
}

var formatPiece = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.`)
})

func parseNumberFormat(code string) numberFormat {
	const longest = 255 // as in Excel
	if code == "" || len([]rune(code)) > longest {
		return nil
	}
	format := numberFormat{{}}
	for _, piece := range formatPiece().FindAllString(code, -1) {
		if piece == ";" {
			format = append(format, formatSection{})
		} else {
			format[len(format)-1].add(piece)
		}
	}
	return format
}

func (s *formatSection) add(piece string) {
	token, lower := formatToken{text: piece}, strings.ToLower(piece)
	switch first := piece[0]; {
	case first == '"':
		token.text = strings.Trim(piece, `"`)
	case first == '\\':
		token.text = piece[1:]
	case first == '_' || first == '*': // padding
		return
	case first == '[':
		s.addBracketed(strings.Trim(piece, "[]"))
		return
	case first == '0' || first == '#' || first == '?':
		token.kind = digitToken
	case len(piece) == 1 && strings.ContainsAny(piece, ".,%/"):
		token.kind = signToken
	case first == '@':
		token.kind = textToken
	case lower == "general":
		token.kind = generalToken
	case lower == "e+" || lower == "e-":
		token.kind = exponentToken
	case lower == "am/pm":
		token, s.isDate = formatToken{meridiemToken, "AM/PM"}, true
	case lower == "a/p":
		token.kind, s.isDate = meridiemToken, true
	case strings.ContainsAny(lower[:1], "ymdhs"):
		token, s.isDate = formatToken{dateToken, lower}, true
	}
	s.tokens = append(s.tokens, token)
}

// addBracketed reads a currency, a span of time or a condition, and skips a colour.
func (s *formatSection) addBracketed(text string) {
	lower, bound := strings.ToLower(text), strings.TrimLeft(text, "<>=")
	switch {
	case text == "":
	case text[0] == '$':
		currency, _, _ := strings.Cut(text[1:], "-")
		s.tokens = append(s.tokens, formatToken{literalToken, currency})
	case strings.Trim(lower, "hms") == "":
		s.tokens, s.isDate = append(s.tokens, formatToken{elapsedToken, lower}), true
	case bound != text:
		s.comparison = strings.TrimSuffix(text, bound)
		s.bound, _ = strconv.ParseFloat(strings.TrimSpace(bound), 64)
	}
}

func (s formatSection) has(kind tokenKind) bool {
	return slices.ContainsFunc(s.tokens, func(token formatToken) bool { return token.kind == kind })
}

func (s formatSection) admits(n float64) bool {
	return n < s.bound && strings.Contains(s.comparison, "<") || n > s.bound && strings.Contains(s.comparison, ">") ||
		n == s.bound && strings.Contains(s.comparison, "=")
}

// sectionFor also reports whether the section shows a negative number in its own way, without a minus sign.
func (f numberFormat) sectionFor(n float64) (section formatSection, ownSign bool) {
	if len(f) > 1 && f[len(f)-1].has(textToken) {
		f = f[:len(f)-1]
	}
	for i, section := range f[:min(len(f), 3)] {
		switch {
		case section.comparison != "":
			if section.admits(n) {
				return section, len(f) > 1 && section.bound <= 0 && !strings.Contains(section.comparison, ">")
			}
		case i == 0 && (len(f) == 1 || n > 0 || n == 0 && len(f) == 2), i == 2:
			return section, false
		case i == 1 && (n < 0 || len(f) == 2):
			return section, f[0].comparison == ""
		}
	}
	return formatSection{tokens: []formatToken{{kind: generalToken}}}, false
}

// number shows a stored number. Anything else is returned as it is.
func (f numberFormat) number(stored string, from1904 bool) string {
	n, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	if err != nil || math.IsInf(n, 0) || math.IsNaN(n) {
		return stored
	}
	section, ownSign := f.sectionFor(n)
	if section.isDate {
		return section.formatDate(n, from1904)
	}
	text := strings.TrimSpace(section.formatNumber(math.Abs(n)))
	if n < 0 && !ownSign && strings.ContainsAny(text, "123456789") {
		return "-" + text
	}
	return text
}

// text shows the text of a cell.
func (f numberFormat) text(value string) string {
	if len(f) == 0 || len(f) < 4 && !f[len(f)-1].has(textToken) {
		return value
	}
	var text strings.Builder
	for _, token := range f[len(f)-1].tokens {
		if token.kind == textToken || token.kind == generalToken {
			token.text, value = value, "" // only once, so that a format cannot multiply a long text
		}
		text.WriteString(token.text)
	}
	return text.String()
}
