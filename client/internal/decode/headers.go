package decode

import (
	"errors"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

const (
	headerAnnotation = "x-mcp-header"
	maxSchemaDepth   = 64
)

// HasArgumentHeaders reports whether a tool's schema has some of its arguments repeated in HTTP headers.
func (d Decoder) HasArgumentHeaders(tool *resource.Tool) bool {
	return d.ArgumentHeaders && strings.Contains(string(tool.InputSchema), headerAnnotation)
}

func checkHeaderAnnotations(tool *resource.Tool) error {
	if hasStrayAnnotation(lenient.Value(tool.InputSchema), true, 0) {
		return errors.New(headerAnnotation + " is not on a property, or is nested too deeply")
	}
	// mcp-go would refuse an argument that may be null, which just has no header then.
	schema := strings.NewReplacer(`,"null"]`, `]`, `["null",`, `[`).Replace(string(tool.InputSchema))
	return mcp.ValidateParamHeaderAnnotations(&mcp.Tool{RawInputSchema: []byte(schema)})
}

// hasStrayAnnotation finds an annotation where none may be, which mcp-go does not look for. One may be only on a
// schema that is reached from the top through "properties" alone. For such a schema, direct is true.
func hasStrayAnnotation(schema lenient.Value, direct bool, depth int) bool {
	stray := depth > maxSchemaDepth
	visit := func(inner lenient.Value, direct bool) { stray = stray || hasStrayAnnotation(inner, direct, depth+1) }
	for element := range schema.Elements() {
		visit(element, false)
	}
	for keyword, value := range schema.Members() {
		switch keyword {
		case headerAnnotation:
			stray = stray || !direct || depth == 0
		case "properties":
			for _, property := range value.Members() {
				visit(property, direct)
			}
		case "default", "const", "enum", "examples": // data, not schemas
		default:
			visit(value, false)
		}
	}
	return stray
}
