// Package nearest finds the name that a mistyped word was meant to be. Letter case does not count, nor does the
// choice of a dash, an underscore or a space.
package nearest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxCompared bounds the time that comparing one of a server's names can take.
const maxCompared = 256

var separators = strings.NewReplacer("_", "-", " ", "-")

func simplified(name string) string { return separators.Replace(strings.ToLower(name)) }

// Name is Misspelt, or else the first name that contains what was typed, or else "".
func Name(typed string, names []string) string {
	if name := Misspelt(typed, names); name != "" {
		return name
	}
	typed = simplified(typed)
	for _, name := range names {
		if strings.Contains(simplified(name), typed) {
			return name
		}
	}
	return ""
}

// Misspelt returns the name with the fewest other letters, or "" if all have more than a few.
func Misspelt(typed string, names []string) (best string) {
	typed = simplified(typed)
	limit := max(2, len(typed)/3)
	for _, name := range names {
		if max(len(name)-len(typed), len(typed)-len(name)) > limit || len(name) >= maxCompared {
			continue
		}
		if edits := levenshtein.ComputeDistance(typed, simplified(name)); edits <= limit {
			best, limit = name, edits-1
		}
	}
	return best
}
