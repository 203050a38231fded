package main

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxComparedName bounds the time that comparing one of a server's names can take.
const maxComparedName = 256

// suggest returns "did you mean" with the name that is closest to what was typed. If none is close, it returns
// otherwise. A name with a few wrong letters is closer than one that only contains what was typed.
func suggest(typed string, names []string, otherwise string) string {
	separators := strings.NewReplacer("_", "-", " ", "-")
	typed = separators.Replace(strings.ToLower(typed))
	maxEdits := max(2, len(typed)/3)
	containing, unrelated := maxEdits+1, maxEdits+2
	distanceTo := func(name string) int {
		if max(len(name)-len(typed), len(typed)-len(name)) <= maxEdits && len(name) < maxComparedName {
			if edits := levenshtein.ComputeDistance(typed, name); edits <= maxEdits {
				return edits
			}
		}
		if strings.Contains(name, typed) {
			return containing
		}
		return unrelated
	}
	suggestion, best := otherwise, unrelated
	for _, name := range names {
		if distance := distanceTo(separators.Replace(strings.ToLower(name))); distance < best {
			suggestion, best = fmt.Sprintf("did you mean %q?", name), distance
		}
	}
	return suggestion
}
