package keys

import (
	"slices"
	"testing"
)

// A release may give a default to any key, so a user's binding must win over each of them.
func TestAUsersKeyWinsOverEveryDefault(t *testing.T) {
	for _, own := range Defaults() {
		var every []string
		for _, other := range Defaults() {
			every = append(every, other.Keys...)
		}
		bindings := Defaults()
		if err := bindings.Rebind(own.Action, every); err != nil {
			t.Fatal(err)
		}
		for _, scope := range Scopes {
			if !slices.Contains(scope.searched(), own.Scope) {
				continue
			}
			for _, key := range every {
				if got, _ := bindings.Lookup(scope, key); got != own.Action {
					t.Errorf("%s is bound to %s, but in %s it does %q", key, own.Action, scope, got)
				}
			}
		}
	}
}
