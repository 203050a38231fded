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
	word = strings.TrimPrefix(strings.TrimPrefix(word, "./"), "/")
	ignoreCase := word == strings.ToLower(word)
	segments := fixedSegments(word)
	literalStart := ""
	if segments == 0 && !strings.Contains(word, "://") && !strings.HasPrefix(word, "**") {
		// A leading ** is slow, so the text before the first special character rules out most URIs first.
		literalStart = word[:max(strings.IndexAny(word, `*?[{\%`), 0)]
		word = "**/" + word
	}
	compiled, err := CompileGlob(word)
	if err != nil {
		return nil, err
	}
	return func(_ Kind, entry *resource.Resource) bool {
		text := entry.URI
		if segments > 0 { // Cutting the URI is many times faster than a leading **.
			text = lastSegments(strings.TrimSuffix(text, "/"), segments)
		}
		if ignoreCase {
			text = strings.ToLower(Readable(text))
		}
		return strings.Contains(Readable(text), literalStart) && compiled.Match(text)
	}, nil
}

// fixedSegments is the number of segments that a glob covers, or 0 if that may vary or is the whole URI.
func fixedSegments(word string) int {
	_, afterBrace, _ := strings.Cut(word, "{")
	if strings.Contains(word, "**") || strings.Contains(word, "://") || strings.Contains(afterBrace, "/") {
		return 0
	}
	return strings.Count(word, "/") + 1
}

func lastSegments(uri string, count int) string {
	slash := len(uri)
	for ; count > 0 && slash >= 0; count-- {
		slash = strings.LastIndexByte(uri[:slash], '/')
	}
	return uri[slash+1:]
}
