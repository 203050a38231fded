// Package search finds text. A Matcher is the one rule for what matches, in every command and screen.
// Run applies it to many sources, page by page, in bounded memory. The package sees only plain text:
// the caller says how a source is read.
package search

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// Case says whether capital and small letters differ.
type Case int

const (
	// MatchCase tells them apart.
	MatchCase Case = iota
	// IgnoreCase takes them alike.
	IgnoreCase
	// SmartCase tells them apart only if the query has a capital. One that is syntax, as in \S, does not count.
	SmartCase
)

// Matcher finds a query in lines of text. It is safe for concurrent use.
type Matcher struct {
	pattern *regexp.Regexp
	// required is the literal text in every match, and probes has the usual way to find each.
	required []alternatives
	probes   [][]probe
	// isLiteral is set if what is required is the whole match, so that the regexp engine is not needed.
	isLiteral bool
	alphabet  alphabet
}

// maxRequired bounds the work that is spent on ruling a line out.
const maxRequired = 3

// Regexp returns a Matcher for a regular expression in Go's syntax.
func Regexp(query string, letters Case) (*Matcher, error) {
	flags := syntax.Perl
	prefix := ""
	if letters == IgnoreCase || letters == SmartCase && !hasCapital(query) {
		flags, prefix = flags|syntax.FoldCase, "(?i)"
	}
	parsed, err := syntax.Parse(query, flags) // without the prefix, so that an error quotes only the query
	if err != nil {
		return nil, err
	}
	pattern, err := regexp.Compile(prefix + query)
	if err != nil {
		return nil, err
	}
	known, counts := literalsOf(parsed.Simplify()), usualCounts()
	m := &Matcher{
		pattern: pattern, required: known.required(), isLiteral: known.whole.shortest() > 0 && !known.hasConditions,
	}
	m.alphabet.add(parsed)
	slices.SortStableFunc(m.required, func(a, b alternatives) int { return b.shortest() - a.shortest() })
	m.required = m.required[:min(len(m.required), maxRequired)]
	for _, wanted := range m.required {
		probes, _ := probesFor(wanted, &counts)
		m.probes = append(m.probes, probes)
	}
	return m, nil
}

// Literal returns a Matcher for text as it is written.
func Literal(query string, letters Case) (*Matcher, error) {
	return Regexp(regexp.QuoteMeta(query), letters)
}

// syntaxLetters matches the letters of an expression that do not stand for themselves:
// Unicode classes, character codes, other escapes, the names of groups, and flags.
var syntaxLetters = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\.|\(\?P?<\w+>|\(\?[a-zU-]+`)
})

func hasCapital(expression string) bool {
	text := syntaxLetters().ReplaceAllString(expression, "")
	return text != strings.ToLower(text)
}

// Find returns the starts and ends of the first matches in a line, up to limit.
func (m *Matcher) Find(line string, limit int) (matches [][]int) {
	if len(m.required) == 0 {
		return m.pattern.FindAllStringIndex(line, limit)
	}
	var room [8]probe // saves an allocation for each line
	probes := append(room[:0], m.probes[0]...)
	for start, end := 0, 0; len(matches) < limit; {
		start, end = nextPlace(probes, line, end)
		if start < 0 {
			break
		}
		if m.isLiteral {
			matches = append(matches, []int{start, end})
			continue
		}
		start, end = m.alphabet.stretchAround(line, start)
		if !m.hasOtherLiterals(line[start:end]) {
			continue
		}
		for _, match := range m.pattern.FindAllStringIndex(line[start:end], limit-len(matches)) {
			matches = append(matches, []int{start + match[0], start + match[1]})
		}
	}
	return matches
}

// hasOtherLiterals reports whether text has all that is required, apart from the first.
func (m *Matcher) hasOtherLiterals(text string) bool {
	var room [8]probe
	for _, probes := range m.probes[1:] {
		if start, _ := nextPlace(append(room[:0], probes...), text, 0); start < 0 {
			return false
		}
	}
	return true
}

// probesIn returns new probes for what is quickest to find in a text, of all that is required. It is nil if nothing is.
func (m *Matcher) probesIn(text string) (best []probe) {
	if len(m.required) == 0 {
		return nil
	}
	if len(text) < 8*sampleSize {
		return slices.Clone(m.probes[0])
	}
	counts, least := countBytes(text), 0
	for _, wanted := range m.required {
		probes, cost := probesFor(wanted, &counts)
		cost += sampleSize / 16 >> wanted.shortest() // A short literal is found often, and each such line is tried.
		if best == nil || cost < least {
			best, least = probes, cost
		}
	}
	return best
}
