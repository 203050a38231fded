package bundle

import (
	"fmt"
	"testing"

	"github.com/mcpview/mcpview/client/schema"
)

func TestNothingPassesASchemaUncheckedInSilence(t *testing.T) {
	needsN, err := schema.Compile([]byte(`{"required": ["n"]}`))
	if err != nil {
		t.Fatal(err)
	}
	const lines, third = "\ufeff{\"n\":1}\r\n\r\n{}\r\n", "[/n: is required (line 3)]"
	for _, c := range []struct{ uri, mimeType, text, want string }{
		{"a", "application/jsonl", lines, third},
		{"a", "application/x-ndjson; charset=utf-8", lines, third},
		{"a.JSONL", "text/x-other", lines, third},
		{"a.log", "text/plain", lines, third},
		{"a.jsonl", "", "{\"n\":1}\n{\"n\":2}", "[]"},
		{"a.jsonl", "", "{\"n\":1}\n{", "[not JSON: unexpected EOF (line 2)]"},
		{"a", "text/plain", `{"a":1,"a":2}`, "[/n: is required]"},
		{"a.yaml", "application/yaml", "a: 1", "[not checked against the schema, since it is not JSON]"},
	} {
		item := textItem(c.uri, c.text)
		item.Fixed.Parts[0].MIMEType = c.mimeType
		if got := fmt.Sprint(render(t.Context(), item, item.Fixed, Options{Schema: needsN}).Findings); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.uri, c.mimeType, got, c.want)
		}
	}
}
