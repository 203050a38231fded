package secrets

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maskStyle is the spelling of a mask that leaves the text around it valid.
type maskStyle int

const (
	inBrackets maskStyle = iota // [masked password 2]
	asWord                      // masked-password-2, where a bracket or a blank has a meaning
	inQuotes                    // "[masked password 2]", in place of a number
)

const wordMaskPrefix = "masked-"

// Mask is what stands in for the value. It is one line, and says nothing of the value but its kind.
func (m Match) Mask() string {
	label := m.Kind
	if m.Number > 1 {
		label += " " + strconv.Itoa(m.Number)
	}
	switch m.style {
	case asWord:
		return wordMaskPrefix + strings.ReplaceAll(label, " ", "-")
	case inQuotes:
		return `"[masked ` + label + `]"`
	}
	return "[masked " + label + "]"
}

// lineBreak matches a line break in a value, with the quotes, escapes, indentation and comment marks around it.
var lineBreak = sync.OnceValue(func() *regexp.Regexp {
	const quote = "[\"'`]"
	return regexp.MustCompile(`(?:(?:\\+[nr])*` + quote + `+[ \t+,]*|\\)?\r?\n(?:\s|[#*>] |// |\+? ?` + quote + `)*`)
})

// MaskLines is what stands in for the value, or for a part of it, with a mask on each of its lines.
func (m Match) MaskLines(value string) string {
	mask := m.Mask()
	if !strings.Contains(value, "\n") {
		return mask
	}
	breaks := lineBreak().FindAllString(value, -1)
	if strings.HasSuffix(value, "\n") {
		return mask + strings.Join(breaks, mask)
	}
	return mask + strings.Join(breaks, mask) + mask
}

// Numbering gives each value of a kind the next number, and the same one when it comes again. Unlike a hash, a number
// cannot be checked against a guess. The zero value is ready, and is not safe for concurrent use.
type Numbering[Value comparable] struct{ byKind map[string]map[Value]int }

// Of returns the value's number, from 1.
func (n *Numbering[Value]) Of(kind string, value Value) int {
	if n.byKind == nil {
		n.byKind = map[string]map[Value]int{}
	}
	if n.byKind[kind] == nil {
		n.byKind[kind] = map[Value]int{}
	}
	numbers := n.byKind[kind]
	if numbers[value] == 0 {
		numbers[value] = len(numbers) + 1
	}
	return numbers[value]
}

// Label is what a mask says.
type Label struct {
	Kind   string
	Number int
}

// Renumbering gives each mask that has one of these labels its new number.
func Renumbering(numbers map[Label]int) *strings.Replacer {
	// The highest go first, since masked-password-2 is the start of masked-password-21.
	labels := slices.SortedFunc(maps.Keys(numbers), func(a, b Label) int {
		return cmp.Or(b.Number-a.Number, len(b.Kind)-len(a.Kind))
	})
	var pairs []string
	for _, label := range labels {
		for _, style := range []maskStyle{inBrackets, asWord} {
			old := Match{Kind: label.Kind, Number: label.Number, style: style}
			pairs = append(pairs, old.Mask(), Match{Kind: label.Kind, Number: numbers[label], style: style}.Mask())
		}
	}
	return strings.NewReplacer(pairs...)
}

// MaskFile masks the secrets that Find gives, and returns them too. Every line keeps its number.
func MaskFile(name, text string) (masked string, found []Match) {
	found = find(formatOf(name, text), text)
	return replace(text, found, Match.MaskLines), found
}

// Masked returns text with each of its secrets masked.
func Masked(text string) string { return maskedAs(anyText, text) }

func maskedAs(format format, text string) string {
	return replace(text, find(format, text), Match.MaskLines)
}

// replace puts what with returns in the place of each secret.
func replace(text string, found []Match, with func(match Match, value string) string) string {
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, match := range found {
		out.WriteString(text[done:match.Start])
		out.WriteString(with(match, text[match.Start:match.End]))
		done = match.End
	}
	out.WriteString(text[done:])
	return out.String()
}

var numberedMask = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\[masked [^\]\n]*?) \d+(\])|(` + wordMaskPrefix + `[\w-]*?)-\d+\b`)
})

// Unnumbered takes the numbers out of the masks in a text. One more secret at its top renumbers all the others.
func Unnumbered(masked string) string { return numberedMask().ReplaceAllString(masked, "$1$2$3") }
