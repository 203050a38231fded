package schema_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/schema"
)

func compile(t *testing.T, source string) *schema.Schema {
	t.Helper()
	compiled, err := schema.Compile(jsontext.Value(source))
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestValidate(t *testing.T) {
	for _, c := range []struct{ name, schema, document, want string }{
		{"valid", `{"type":"object"}`, `{}`, `[]`},
		{"byte order mark", `{"type":"object"}`, "\uFEFF{}\r\n", `[]`},
		{"not JSON", `{}`, `{`, `[not JSON: unexpected EOF]`},
		{
			"missing and extra", `{"required":["a/b"],"additionalProperties":false}`, `{"z":1}`,
			`[/a~1b: is required /z: is not allowed]`,
		},
		{
			"nested", `{"items":{"$ref":"#/$defs/n"},"$defs":{"n":{"type":"integer"}}}`, `[1,"x"]`,
			`[/1: got string, want integer]`,
		},
		{
			"big integers are exact", `{"const":9007199254740993}`, `9007199254740992`,
			`[value must be 9007199254740993]`,
		},
		{
			"optional value", `{"anyOf":[{"type":"integer","minimum":3},{"type":"null"}]}`, `1`,
			`[minimum: got 1, want 3]`,
		},
		{
			"alternatives", `{"oneOf":[{"const":"a"},{"const":"b"}]}`, `"c"`,
			`[matches no alternative: value must be 'a'; value must be 'b']`,
		},
		{
			"draft 7 tuple", `{"$schema":"http://json-schema.org/draft-07/schema#","items":[{"type":"null"}]}`, `[1]`,
			`[/0: got number, want null]`,
		},
		{"lookahead", `{"items":{"pattern":"^(?!x)"}}`, `["y","x"]`, `[/1: 'x' does not match pattern '^(?!x)']`},
		{"back-reference", `{"not":{"pattern":"(.)\\1"}}`, `"ab"`, `[]`},
		{"escapes", `{"pattern":"^(?=.)[\\u00e9\\-\\_]\\p{L}\\u{1F600}$"}`, `"éя😀"`, `[]`},
		{"names by lookahead", `{"patternProperties":{"^(?!x)":{"type":"null"}}}`, `{"x":1,"y":1}`,
			`[/y: got number, want null]`},
		{"endless pattern", `{"pattern":"^(?=a)(a|aa)+\\1$"}`, `"` + strings.Repeat("a", 90) + `!"`,
			`[a pattern of its schema takes too long to match, so it could not be checked]`},
		{"absurd exponent", `{"minimum":1}`, `1e999999999`, `[too complex to check against its schema]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := fmt.Sprint(compile(t, c.schema).Validate(c.document)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAPatternThatNoEngineTakesIsNotPassed(t *testing.T) {
	source := jsontext.Value(`{"pattern":"(["}`)
	if _, err := schema.Compile(source); err == nil ||
		!strings.Contains(schema.Unchecked("result", source), "pattern") {
		t.Errorf("got %v and %q", err, schema.Unchecked("result", source))
	}
}

func TestInvalidSchemaSaysWhere(t *testing.T) {
	_, err := schema.Compile(jsontext.Value(`{"properties":{"a":{"required":true}}}`))
	if err == nil || !strings.Contains(err.Error(), "/properties/a/required") {
		t.Errorf("got %v", err)
	}
}

func TestOutsideReferencesAreNotFollowed(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the reference was fetched")
	}))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, reference := range []string{server.URL, "file://" + filepath.ToSlash(file)} {
		if _, err := schema.Compile(fmt.Appendf(nil, `{"$ref":%q}`, reference)); err == nil {
			t.Errorf("%s was followed", reference)
		}
	}
}

// doubling is a schema whose work doubles with each level.
func doubling(levels int) string {
	var definitions string
	for i := range levels {
		definitions += fmt.Sprintf(`"%d":{"allOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]},`, i, i+1)
	}
	return fmt.Sprintf(`{"$ref":"#/$defs/0","$defs":{%s"%d":{"type":"object"}}}`, definitions, levels)
}

func TestWorkIsBounded(t *testing.T) {
	if got := compile(t, doubling(15)).Validate(`{}`); got != nil {
		t.Errorf("under the limit: %v", got)
	}
	if got := fmt.Sprint(compile(t, doubling(60)).Validate(`{}`)); !strings.Contains(got, "too complex") {
		t.Errorf("over the limit: %v", got)
	}
}

func TestViolationsAreBounded(t *testing.T) {
	texts := compile(t, `{"items":{"type":"string"}}`)
	for _, n := range []int{schema.MaxViolations - 1, 50 * schema.MaxViolations} {
		if got := len(texts.Validate("[" + strings.Repeat("1,", n-1) + "1]")); got != min(n, schema.MaxViolations) {
			t.Errorf("%d faults gave %d violations", n, got)
		}
	}
}
