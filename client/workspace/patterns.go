package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
)

// NoMatchError means that a pattern chose nothing from complete listings.
type NoMatchError struct {
	Servers, Pattern string
	// NotGlob is why the pattern is not a valid glob, if it is not.
	NotGlob error
}

func (e *NoMatchError) Error() string {
	text := fmt.Sprintf("%s: nothing listed matches %s", e.Servers, e.Pattern)
	if e.NotGlob != nil {
		text += "; it is not a valid glob either: " + e.NotGlob.Error()
	}
	return text
}

// pattern is a word that stands for resources: a listed URI, or else a glob over URIs.
type pattern struct {
	text string
	// glob is nil if the text has no special character, or if globErr says why it is not valid.
	glob    *catalog.Glob
	globErr error
	// isListed is set once a listing has had the text as a URI, and matched once the glob has chosen something.
	isListed, matched bool
}

// parsePattern is the one place where a word becomes a choice of resources.
func parsePattern(word string) *pattern {
	p := &pattern{text: word}
	// A glob also matches with percent-encoding undone, so file:///a b counts as one.
	isSpecial := func(r rune) bool { return r > '~' || strings.ContainsRune(`*?[{\ `, r) }
	if strings.ContainsFunc(word, isSpecial) {
		p.glob, p.globErr = catalog.CompileGlob(word)
	}
	return p
}

// isAlwaysGlob reports whether the pattern is a glob even if a server lists it as a URI.
func (p *pattern) isAlwaysGlob() bool { return strings.Contains(p.text, "**") }

// mayBeUnlistedURI reports whether a pattern that matched nothing is worth reading, as a template's result is.
func mayBeUnlistedURI(pattern string) bool {
	return strings.Contains(pattern, ":") && !strings.ContainsAny(pattern, "*[{")
}

// patternSet follows what each pattern has matched in the course of one listing. An empty set chooses everything.
type patternSet struct {
	all, globs []*pattern
	byText     map[string]*pattern
}

func newPatternSet(words []string) patternSet {
	set := patternSet{byText: map[string]*pattern{}}
	for _, word := range words {
		if set.byText[word] != nil {
			continue
		}
		p := parsePattern(word)
		set.all, set.byText[word] = append(set.all, p), p
		if p.glob != nil {
			set.globs = append(set.globs, p)
		}
	}
	return set
}

// markListed records that a server lists uri, and reports whether that is one of the patterns.
func (s patternSet) markListed(uri string) bool {
	p := s.byText[uri]
	if p != nil {
		p.isListed = true
	}
	return p != nil
}

// allListed reports whether every pattern has turned out to be a URI, so that the rest of a listing is not needed.
func (s patternSet) allListed() bool {
	return len(s.all) > 0 && !slices.ContainsFunc(s.all, func(p *pattern) bool { return !p.isListed })
}

// undecided reports whether a glob may yet turn out to be a listed URI, as api://q?a may. Until that is known,
// nothing can be matched against it.
func (s patternSet) undecided() bool {
	return slices.ContainsFunc(s.globs, func(p *pattern) bool { return !p.isListed && !p.isAlwaysGlob() })
}

// keep removes the candidates that no pattern chooses.
func (s patternSet) keep(candidates []Match) []Match {
	if len(s.all) == 0 {
		return candidates
	}
	globs := slices.DeleteFunc(slices.Clone(s.globs), func(p *pattern) bool { return p.isListed && !p.isAlwaysGlob() })
	return slices.DeleteFunc(candidates, func(candidate Match) bool {
		chosen := candidate.named
		for _, p := range globs {
			if (!chosen || !p.matched) && p.glob.Match(candidate.Resource.URI) {
				chosen, p.matched = true, true
			}
		}
		return !chosen
	})
}

// unmatched returns the patterns that have chosen nothing.
func (s patternSet) unmatched() []*pattern {
	return slices.DeleteFunc(slices.Clone(s.all), func(p *pattern) bool { return p.isListed || p.matched })
}
