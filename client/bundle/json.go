package bundle

import (
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
)

// writeJSON writes an MCP embedded-resource content block, or a text block for a note.
// The frame closes it, with or without a comma.
func writeJSON(out *strings.Builder, s Section) int {
	member := func(before, name, value string) {
		buffer := make([]byte, 0, len(value)+len(value)/8+2)
		quoted, _ := jsontext.AppendQuote(buffer, value) // cleaned text is valid UTF-8
		out.Grow(len(quoted) + wrapperRoom)
		write(out, before, `      "`, name, `": `)
		out.Write(quoted)
	}
	if s.note != "" {
		member("  {\n    \"type\": \"text\",\n    \"_meta\": {\n", resource.MetaPrefix+"note", string(s.note))
		quoted, _ := jsontext.AppendQuote(nil, s.Text)
		write(out, "\n    },\n    \"text\": ", string(quoted), "\n")
		return out.Len() - 1
	}
	out.WriteString("  {\n    \"type\": \"resource\",\n    \"_meta\": {")
	before := "\n"
	for _, f := range s.allFields() {
		member(before, resource.MetaPrefix+f.name, f.value)
		before = ",\n"
	}
	member("\n    },\n    \"resource\": {\n", "uri", s.uri)
	if s.mimeType != "" {
		member(",\n", "mimeType", s.mimeType)
	}
	if s.Blob != "" {
		member(",\n", "blob", base64.StdEncoding.EncodeToString([]byte(s.Blob)))
	} else {
		member(",\n", "text", s.Text)
	}
	start := out.Len()
	out.WriteString("\n    }\n")
	return start
}
