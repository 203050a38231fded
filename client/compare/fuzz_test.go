package compare_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/compare"
	"github.com/mcpview/mcpview/client/resource"
)

func FuzzSchemaChanges(f *testing.F) {
	f.Add(
		`{"properties":{"a":{"anyOf":[{"$ref":"#/$defs/b"},{"enum":[1,"c"]}]}},"$defs":{"b":{"items":{"$ref":"#"}}}}`,
		`{"allOf":[{"required":["a"]},{"properties":{"a":{"type":["string","null"],"maxLength":3,"const":"c"}}}]}`,
	)
	withSchema := func(schema string) compare.Definitions {
		raw := `{"name":"t","inputSchema":` + schema + `,"outputSchema":` + schema + "}"
		return compare.Definitions{Tools: []resource.Tool{{Name: "t", Raw: raw}}}
	}
	f.Fuzz(func(t *testing.T, old, new string) {
		laidOut := jsontext.Value(old)
		if !laidOut.IsValid() || !jsontext.Value(new).IsValid() || laidOut.Indent() != nil {
			return
		}
		for _, d := range compare.DefinitionChanges(withSchema(old), withSchema(string(laidOut))) {
			t.Errorf("layout alone is a change: %s", d.Text())
		}
		for _, d := range compare.DefinitionChanges(withSchema(old), withSchema(new)) {
			if strings.ContainsAny(d.Text(), "\r\x1b") {
				t.Errorf("unsafe to print: %q", d.Text())
			}
		}
	})
}
