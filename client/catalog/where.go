package catalog

import (
	"fmt"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// Where is the part of a filter that is exact: conditions such as size>10k, and globs. All of them must hold, and
// a leading ! turns one round. The zero value holds for everything.
type Where struct {
	conditions []condition
	needsRoot  bool
}

// condition is one word of a Where.
type condition struct {
	holds   predicate
	negated bool
}

// predicate tests an entry of some kind.
type predicate func(*Root, Kind, *resource.Resource) bool

// Add reads more words. Unlike ParseQuery, it refuses a word that is unfinished or that would be matched fuzzily, so
// that a mistake in a script does not choose the wrong resources.
func (w *Where) Add(text string) error {
	for word := range strings.FieldsSeq(text) {
		word, negated := strings.CutPrefix(word, "!")
		test, isCondition, err := parseCondition(word)
		if !isCondition && HasGlobSyntax(word) {
			test, err = parseGlob(word)
			w.needsRoot = w.needsRoot || strings.Contains(word, "/")
		}
		if err != nil {
			return err
		}
		if test == nil {
			const examples = "size>10k, age<2h, priority>=0.5, mime:json, audience:user or *.md"
			return fmt.Errorf("%q is not a condition; write one without spaces, such as %s", word, examples)
		}
		w.conditions = append(w.conditions, condition{test, negated})
	}
	return nil
}

// NeedsRoot reports whether some glob is a path, so that HoldsIn must be given the server's Root.
func (w Where) NeedsRoot() bool { return w.needsRoot }

// HoldsIn reports whether a resource of the server with this root meets every condition.
func (w Where) HoldsIn(root *Root, entry *resource.Resource) bool {
	return w.holds(root, Resource, entry)
}

func (w Where) holds(root *Root, kind Kind, entry *resource.Resource) bool {
	for _, c := range w.conditions {
		if c.holds(root, kind, entry) == c.negated {
			return false
		}
	}
	return true
}
