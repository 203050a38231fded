package catalog

import (
	"strings"

	"github.com/gobwas/glob"

	"github.com/mcpview/mcpview/client/resource"
)

// Glob matches URIs. * and ? stay within a segment, ** crosses segments, and [a-z] and {a,b} work.
type Glob struct{ pattern *glob.Pattern }

// CompileGlob reads a glob, which must cover the whole URI.
func CompileGlob(text string) (*Glob, error) {
	pattern, err := glob.Compiler{Separators: []rune{'/'}, Globstar: true}.Compile(text)
	if err != nil {
		return nil, err
	}
	return &Glob{pattern}, nil
}

// Match tries a URI as it is, and with percent-encoding undone.
func (g *Glob) Match(uri string) bool {
	if g.pattern.Match(uri) {
		return true
	}
	readable := Readable(uri)
	return len(readable) != len(uri) && g.pattern.Match(readable)
}

// parseGlob reads a glob among conditions. There it need only cover the last segments of a URI, so *.md is any
// Markdown file. As with fuzzy words, a glob in small letters matches capitals too.
func parseGlob(word string) (predicate, error) {
	word = strings.TrimPrefix(word, "./")
	ignoreCase := word == strings.ToLower(word)
	isOneSegment := !strings.Contains(word, "/") && !strings.Contains(word, "**")
	if !isOneSegment && !strings.Contains(word, "://") && !strings.HasPrefix(word, "**") {
		word = "**/" + strings.TrimPrefix(word, "/")
	}
	compiled, err := CompileGlob(word)
	if err != nil {
		return nil, err
	}
	matches := compiled.Match
	if ignoreCase {
		matches = func(uri string) bool { return compiled.Match(strings.ToLower(Readable(uri))) }
	}
	return func(_ Kind, entry *resource.Resource) bool {
		uri := entry.URI
		if isOneSegment {
			uri = strings.TrimSuffix(uri, "/")
			return matches(uri[strings.LastIndexByte(uri, '/')+1:])
		}
		// A URI such as note:a/b has no slash before its first segment.
		return matches(uri) || !strings.Contains(uri, "://") && matches("/"+uri)
	}, nil
}
