package bundle

import (
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
)

// writeJSON writes an MCP embedded-resource content block. The frame closes it, with or without a comma.
func writeJSON(out *strings.Builder, s section) int {
	member := func(before, name, value string) {
		buffer := make([]byte, 0, len(value)+len(value)/8+2)
		quoted, _ := jsontext.AppendQuote(buffer, value) // cleaned text is valid UTF-8
		out.Grow(len(quoted) + wrapperRoom)
		write(out, before, `      "`, name, `": `)
		out.Write(quoted)
	}
	out.WriteString("  {\n    \"type\": \"resource\",\n    \"_meta\": {")
	before := "\n"
	for _, f := range s.fields() {
		if f.name != "mime_type" {
			member(before, resource.MetaPrefix+f.name, f.value)
			before = ",\n"
		}
	}
	member("\n    },\n    \"resource\": {\n", "uri", s.source)
	if s.mimeType != "" {
		member(",\n", "mimeType", s.mimeType)
	}
	if s.blob != "" {
		member(",\n", "blob", base64.StdEncoding.EncodeToString([]byte(s.blob)))
	} else {
		member(",\n", "text", s.text)
	}
	start := out.Len()
	out.WriteString("\n    }\n")
	return start
}
