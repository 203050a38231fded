package catalog

import (
	"strings"

	"github.com/gobwas/glob"

	"github.com/mcpview/mcpview/client/resource"
)

// Glob matches URIs or short names. * and ? stay within a segment, ** crosses segments, and [a-z] and {a,b} work.
type Glob struct {
	pattern *glob.Pattern
	// segments is set if the pattern is for single segments. Cutting a name is many times faster than a leading **.
	segments segmentChoice
}

type segmentChoice uint8

const (
	wholeText segmentChoice = iota
	lastSegment
	anySegment
)

// HasGlobSyntax reports whether a word has a character that is special in a glob.
func HasGlobSyntax(word string) bool { return strings.ContainsAny(word, "*?[{") }

// CompileGlob reads a glob that must cover the whole text.
func CompileGlob(text string) (*Glob, error) {
	segments := wholeText
	if rest, isDeep := strings.CutPrefix(text, "**/"); isDeep && isOneSegment(rest) {
		text, segments = rest, lastSegment
	}
	pattern, err := glob.Compiler{Separators: []rune{'/'}, Globstar: true}.Compile(Composed(text))
	if err != nil {
		return nil, err
	}
	return &Glob{pattern, segments}, nil
}

// CompileNameGlob reads a glob over short names. One without a slash matches at any depth. One that matches a
// folder matches all that is in it, as it would if the shell had expanded it, unless it starts with **.
func CompileNameGlob(text string) (*Glob, error) {
	switch {
	case isOneSegment(text):
		compiled, err := CompileGlob(text)
		if err == nil {
			compiled.segments = anySegment
		}
		return compiled, err
	case strings.HasSuffix(text, "/"):
		text += "**"
	case !strings.HasPrefix(text, "**") && !strings.HasSuffix(text, "**"):
		if _, err := CompileGlob(text); err != nil { // The error should be about what was typed.
			return nil, err
		}
		text += "{,/**}"
	}
	return CompileGlob(strings.TrimPrefix(text, "./"))
}

func isOneSegment(text string) bool {
	return !strings.Contains(text, "/") && !strings.Contains(text, "**")
}

// Match takes text with composed letters.
func (g *Glob) Match(text string) bool {
	switch g.segments {
	case lastSegment:
		return g.pattern.Match(text[strings.LastIndexByte(text, '/')+1:])
	case anySegment:
		for segment := range strings.SplitSeq(text, "/") {
			if g.pattern.Match(segment) {
				return true
			}
		}
		return false
	}
	return g.pattern.Match(text)
}

// MatchURI tries a URI as it is, and in its Plain form.
func (g *Glob) MatchURI(uri string) bool {
	if g.Match(uri) {
		return true
	}
	plain := Plain(uri)
	return plain != uri && g.Match(plain)
}

// parseGlob reads a glob among conditions. With a scheme it covers the URI, with a slash the short name, and
// otherwise the last segment. As with fuzzy words, a glob in small letters matches capitals too.
func parseGlob(word string) (predicate, error) {
	ignoreCase, isForURI := word == strings.ToLower(word), strings.Contains(word, "://")
	switch {
	case !strings.Contains(word, "/"):
		word = "**/" + word
	case strings.HasSuffix(word, "/"):
		word += "**"
	}
	word = strings.TrimPrefix(strings.TrimPrefix(word, "./"), "/")
	anchored, err := CompileGlob(word)
	if err != nil {
		return nil, err
	}
	anywhere, err := CompileGlob("**/" + strings.TrimPrefix(word, "**/"))
	if err != nil {
		return nil, err
	}
	return func(root *Root, _ Kind, entry *resource.Resource) bool {
		matches := func(compiled *Glob, prefix string) bool {
			text := strings.TrimSuffix(strings.TrimPrefix(entry.URI, prefix), "/")
			if ignoreCase {
				text = strings.ToLower(Readable(text))
			}
			return compiled.MatchURI(text)
		}
		switch {
		case isForURI:
			return matches(anchored, "")
		case root.Prefix == "": // URIs of several schemes have no root to start at.
			return matches(anywhere, "")
		}
		return matches(anchored, root.Prefix) || root.Inner != "" && matches(anchored, root.Inner)
	}, nil
}
