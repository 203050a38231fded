package keys

import (
	"fmt"
	"slices"
)

// Scopes are in the order of help and the manual.
var Scopes = []Scope{Everywhere, Moving, Tree, Resource, Preview, Context, Results, Servers}

// Map is the bindings in force.
type Map []Binding

// Defaults returns the bindings as shipped.
func Defaults() Map {
	return slices.Concat(movingBindings, browserBindings, previewBindings, contextBindings)
}

// Rebind gives an action other keys. A key that another action had, wherever both apply, is taken from it.
func (m Map) Rebind(action Action, keys []string) error {
	known := false
	for i, rebound := range m {
		if rebound.Action != action {
			continue
		}
		for j, other := range m {
			if other.Action != action && rebound.Scope.overlaps(other.Scope) {
				taken := func(key string) bool { return slices.Contains(keys, key) }
				m[j].Keys = slices.DeleteFunc(slices.Clone(other.Keys), taken)
			}
		}
		known, m[i].Keys = true, keys
	}
	if !known {
		return fmt.Errorf("there is no action %q: docs/keys.md lists them", action)
	}
	return nil
}

// searched lists the scopes that apply in a pane of this scope, nearest first.
func (s Scope) searched() []Scope {
	if s == Tree || s == Preview {
		return []Scope{s, Resource, Moving, Everywhere}
	}
	return []Scope{s, Moving, Everywhere}
}

func (s Scope) overlaps(other Scope) bool {
	return slices.Contains(s.searched(), other) || slices.Contains(other.searched(), s)
}

// Lookup returns what key does in a pane of this scope.
func (m Map) Lookup(scope Scope, key string) (Action, bool) {
	for _, scope := range scope.searched() {
		for _, binding := range m {
			if binding.Scope == scope && slices.Contains(binding.Keys, key) {
				return binding.Action, true
			}
		}
	}
	return "", false
}

// Key is the key to show for an action, or "" if it has none.
func (m Map) Key(action Action) string {
	for _, binding := range m {
		if binding.Action == action && len(binding.Keys) > 0 {
			return binding.Keys[0]
		}
	}
	return ""
}

// Has reports whether an action is one of a scope's.
func (m Map) Has(scope Scope, action Action) bool {
	return slices.ContainsFunc(m, func(binding Binding) bool {
		return binding.Scope == scope && binding.Action == action
	})
}

// In returns the bindings of one scope.
func (m Map) In(scope Scope) Map {
	return slices.DeleteFunc(slices.Clone(m), func(binding Binding) bool { return binding.Scope != scope })
}

// Hint is a key and a word or two, for the footer.
type Hint struct {
	Action Action
	// Key is used instead of Action in a text input, whose keys are fixed.
	Key   string
	Label string
}
