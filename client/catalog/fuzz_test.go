package catalog_test

import (
	"strings"
	"testing"

	"github.com/gobwas/glob"

	"github.com/mcpview/mcpview/client/catalog"
)

// FuzzNames holds the shortcut for a leading ** against the plain pattern.
func FuzzNames(f *testing.F) {
	f.Add("*.{go,md}", "src/a.go")
	f.Add("size>1k !a[b-c]? ^d", "é/d")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		if query, err := catalog.ParseQuery(pattern); err == nil {
			for _, position := range query.Positions(name) {
				if position < 0 || position >= len(name) {
					t.Fatalf("%q matches %q at %d", pattern, name, position)
				}
			}
		}
		if compiled, err := catalog.CompileNameGlob(pattern); err == nil {
			compiled.MatchURI(name)
		}
		quick, err := catalog.CompileGlob("**/" + pattern)
		plain, plainErr := glob.Compiler{Separators: []rune{'/'}, Globstar: true}.Compile(
			"**/" + catalog.Composed(pattern),
		)
		// A class such as [!a] matches a slash in the library, and rightly not in the shortcut.
		if err == nil && plainErr == nil && !strings.Contains(pattern, "[") && quick.Match(name) != plain.Match(name) {
			t.Fatalf("**/%s on %q: the shortcut says %v", pattern, name, quick.Match(name))
		}
	})
}
