package files

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

// ErrBadGlob is the error for an Include or Exclude that cannot be parsed.
var ErrBadGlob = errors.New("not a valid glob")

// globs match folded rels. A glob that matches a folder matches all that is in it.
type globs []*glob.Pattern

func compileGlobs(patterns []string) (compiled globs, err error) {
	for _, pattern := range patterns {
		text := strings.TrimSuffix(fold(filepath.ToSlash(pattern)), "/")
		if !strings.Contains(text, "/") {
			text = "**/" + text
		}
		text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/"), "/**")
		one, err := glob.Compiler{Separators: []rune{'/'}, Globstar: true}.Compile(text + "{,/**}")
		if err != nil {
			return nil, fmt.Errorf("%q is %w: check its braces, and give each [a-z] one range", pattern, ErrBadGlob)
		}
		compiled = append(compiled, one)
	}
	return compiled, nil
}

func (g globs) match(rel string) bool {
	return slices.ContainsFunc(g, func(one *glob.Pattern) bool { return one.Match(rel) })
}
