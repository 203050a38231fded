package keys

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

const introduction = `# Keys

` + "`?`" + ` shows these in the browser. To change one, give its action other keys in
[config.toml](configuration.md); help and the footer follow. Keys inside a text input are fixed.

This page is generated: ` + "`go test ./tui/keys -update`.\n"

func TestTheManualHasTheCurrentKeys(t *testing.T) {
	const page = "../../docs/keys.md"
	want := introduction + reference(Defaults())
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(page); err != nil || string(got) != want {
		t.Errorf("docs/keys.md is out of date (%v): run go test ./tui/keys -update", err)
	}
}

func TestNoDefaultKeyHidesAnother(t *testing.T) {
	bindings := Defaults()
	for _, binding := range bindings {
		for _, scope := range Scopes {
			if !scope.overlaps(binding.Scope) {
				continue
			}
			for _, key := range binding.Keys {
				if got, bound := bindings.Lookup(scope, key); bound && got != binding.Action {
					t.Errorf("in %s, %q is both %s and %s", scope, key, got, binding.Action)
				}
			}
		}
	}
}

func TestRebindingTakesTheKeyOnlyWhereBothApply(t *testing.T) {
	bindings := Defaults()
	if err := bindings.Rebind(Sort, []string{"s", "x"}); err != nil {
		t.Fatal(err)
	}
	sort, _ := bindings.Lookup(Tree, "s")
	remove, _ := bindings.Lookup(Context, "x")
	if _, stillBound := bindings.Lookup(Tree, "o"); sort != Sort || remove != RemoveItem || stillBound ||
		bindings.Key(ShowServers) != "" {
		t.Errorf("s is %s, x in the context is %s, and servers has %q", sort, remove, bindings.Key(ShowServers))
	}
	if Defaults().Key(ShowServers) != "s" {
		t.Error("the defaults changed")
	}
}

// reference is the table of keys in the manual, as Markdown.
func reference(m Map) string {
	var out strings.Builder
	escape := strings.NewReplacer("```", "`` ` ``", "|", `\|`)
	for _, scope := range Scopes {
		fmt.Fprintf(&out, "\n## %s\n\n| Keys | Does | Action |\n|---|---|---|\n", scope)
		for _, binding := range m.In(scope) {
			keys := escape.Replace("`" + strings.Join(binding.Keys, "` `") + "`")
			fmt.Fprintf(&out, "| %s | %s | `%s` |\n", keys, binding.Help, binding.Action)
		}
	}
	return out.String()
}
