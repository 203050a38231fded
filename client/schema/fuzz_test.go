package schema_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/schema"
)

func FuzzNestedArguments(f *testing.F) {
	const nested = `{"properties":{"a":{"type":"array","items":{"$ref":"#"}},"b.c":{"type":"integer","default":1},` +
		`"d":{"type":"object"}},"required":["b.c"]}`
	f.Add(nested, `{"a":[{}]}`, `a.0.b.c=2 a.1.d.e\.f=g`)
	f.Add(`{}`, ``, `a.b=1 c=[1] c=[2]`)
	f.Fuzz(func(t *testing.T, source, base, words string) {
		var pairs []schema.Pair
		for word := range strings.FieldsSeq(strings.ToValidUTF8(words, "?")) {
			key, value, _ := strings.Cut(word, "=")
			pairs = append(pairs, schema.Pair{Key: key, Value: value})
		}
		made, err := schema.Arguments(jsontext.Value(source), base, pairs)
		if err != nil {
			return
		}
		if made.Kind() != '{' || !made.IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
			t.Fatalf("made %q", made)
		}
		// Each pair only replaces what it has set before.
		if again, err := schema.Arguments(jsontext.Value(source), string(made), pairs); err == nil &&
			made.IsValid() && !schema.Same(again, made) {
			t.Fatalf("made %s, and on top of that %s", made, again)
		}
	})
}
