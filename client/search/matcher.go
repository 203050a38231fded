// Package search finds text. A Matcher is the one rule for what matches, in every command and screen.
// Run applies it to many sources, page by page, in bounded memory. The package sees only plain text:
// the caller says how a source is read.
package search

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"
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
	needle  needle
	// literal is set if the query is plain ASCII text, which is found without the regexp engine.
	// With anyCase it is in lower case.
	literal string
	anyCase bool
}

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
	m := &Matcher{pattern: pattern, needle: longestLiteral(parsed)}
	if text := string(parsed.Rune); parsed.Op == syntax.OpLiteral && isASCII(text) {
		m.literal, m.anyCase = text, parsed.Flags&syntax.FoldCase != 0
		if m.anyCase {
			m.literal = strings.ToLower(text)
		}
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

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Find returns the starts and ends of the first matches in a line, up to limit.
func (m *Matcher) Find(line string, limit int) (matches [][]int) {
	switch {
	case !m.needle.in(line):
		return nil
	case m.literal == "", m.anyCase && !isASCII(line):
		return m.pattern.FindAllStringIndex(line, limit)
	case m.anyCase:
		line = strings.ToLower(line)
	}
	for end := 0; len(matches) < limit; {
		next := strings.Index(line[end:], m.literal)
		if next < 0 {
			break
		}
		end += next + len(m.literal)
		matches = append(matches, []int{end - len(m.literal), end})
	}
	return matches
}
