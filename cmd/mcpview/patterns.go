package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// patternHelp explains PATTERN in the help of the commands that take one.
const patternHelp = `A PATTERN is a listed URI, or else a glob over URIs: * and ? stay within a
segment, ** crosses them, and [a-z] and {a,b} work. Quote it for the shell.`

// listed is a resource that the patterns chose.
type listed struct {
	Conn     *client.Conn
	Resource *resource.Resource
	// Named is set if a pattern was its URI, and not if a glob swept it in.
	Named bool
}

// lister is a way to list a server.
type lister func(*client.Conn, context.Context) iter.Seq2[[]resource.Resource, error]

// choose yields the resources that match any pattern, or all if there are none: once each,
// server by server, in listing order. It goes on after an error, and a pattern that matches
// nothing is one. A page is valid until the next is asked for.
func choose(ctx context.Context, conns []*client.Conn, words []string, list lister) iter.Seq2[[]listed, error] {
	return func(yield func([]listed, error) bool) {
		patterns, complete := newPatterns(words), true
		var pending []listed
		for _, conn := range conns {
			for page, err := range list(conn, ctx) {
				pending = slices.Grow(pending, len(page))
				for i := range page {
					pending = append(pending, listed{Conn: conn, Resource: &page[i], Named: patterns.name(page[i].URI)})
				}
				var ready []listed
				if !patterns.undecided() {
					ready, pending = patterns.keep(pending), pending[:0]
				}
				if errors.Is(err, resource.ErrIncomplete) && patterns.allNamed() {
					err = nil
				}
				complete = complete && err == nil
				if !yield(ready, err) || ctx.Err() != nil && err != nil {
					return
				}
			}
		}
		if !yield(patterns.keep(pending), ctx.Err()) || !complete || ctx.Err() != nil {
			return
		}
		for _, p := range patterns.all {
			if !p.isURI && !p.matched && !yield(nil, p.matchesNothing(conns)) {
				return
			}
		}
	}
}

type pattern struct {
	text string
	// glob is nil if the text has no special character, or is not a valid glob.
	glob    *glob.Pattern
	invalid error
	// isURI is set once the text has been seen in a listing.
	isURI, matched bool
}

type patternSet struct {
	all, globs []*pattern
	byText     map[string]*pattern
}

func newPatterns(words []string) patternSet {
	set := patternSet{byText: map[string]*pattern{}}
	for _, word := range words {
		if set.byText[word] != nil {
			continue
		}
		p := &pattern{text: word}
		// A glob also matches with percent-encoding undone, so file:///a b counts as one.
		if strings.ContainsFunc(word, func(r rune) bool { return r > '~' || strings.ContainsRune(`*?[{\ `, r) }) {
			if p.glob, p.invalid = (glob.Compiler{Separators: []rune{'/'}, Globstar: true}).Compile(word); p.invalid == nil {
				set.globs = append(set.globs, p)
			}
		}
		set.all, set.byText[word] = append(set.all, p), p
	}
	return set
}

// name reports whether a pattern is this listed URI, and so is no glob.
func (s patternSet) name(uri string) bool {
	p := s.byText[uri]
	if p != nil {
		p.isURI = true
	}
	return p != nil
}

// allNamed reports whether every pattern has been listed, so that the rest of a listing is not needed.
func (s patternSet) allNamed() bool {
	return len(s.all) > 0 && !slices.ContainsFunc(s.all, func(p *pattern) bool { return !p.isURI })
}

// undecided reports whether a pattern may yet turn out to be a listed URI, as
// api://q?a does, so that nothing can be matched by it. One with ** is a glob.
func (s patternSet) undecided() bool {
	return slices.ContainsFunc(s.globs, func(p *pattern) bool { return !p.isURI && !strings.Contains(p.text, "**") })
}

func (s patternSet) keep(items []listed) []listed {
	if len(s.all) == 0 {
		return items
	}
	globs := slices.DeleteFunc(slices.Clone(s.globs), func(p *pattern) bool { return p.isURI && !strings.Contains(p.text, "**") })
	return slices.DeleteFunc(items, func(item listed) bool {
		uri, wanted := item.Resource.URI, item.Named
		decoded := catalog.Readable(uri)
		for _, p := range globs {
			if (!wanted || !p.matched) && (p.glob.Match(uri) || decoded != uri && p.glob.Match(decoded)) {
				wanted, p.matched = true, true
			}
		}
		return !wanted
	})
}

func (p *pattern) matchesNothing(conns []*client.Conn) error {
	advice := "'mcpview ls' shows what is there"
	switch info, err := os.Stat(p.text); {
	case p.invalid != nil:
		advice = "it is not a valid glob either: " + p.invalid.Error()
	case err == nil && info.IsDir(), p.text == "-":
		advice = "to use it as the server, write -s " + p.text
	case strings.HasPrefix(p.text, "http"):
		advice = "a server's URL goes after -s"
	case !strings.Contains(p.text, ":") && !strings.HasPrefix(p.text, "**"):
		advice = fmt.Sprintf("a pattern covers the whole URI, so try '**/%s'", strings.TrimPrefix(p.text, "./"))
	}
	return unmatched{fmt.Errorf("%s: nothing listed matches %s; %s", serverNames(conns), p.text, advice), p.text}
}

// unmatched is the error of a pattern that chose nothing.
type unmatched struct {
	error
	pattern string
}
