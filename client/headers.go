package client

import (
	"errors"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/lenient"
)

const (
	headerAnnotation = "x-mcp-header"
	maxSchemaDepth   = 64
)

// mirrorsArguments reports whether a tool's schema has some of its arguments repeated in headers.
func (s *session) mirrorsArguments(tool *Tool) bool {
	return s.kind == StreamableHTTP && s.modern() && strings.Contains(string(tool.InputSchema), headerAnnotation)
}

func argumentHeaders(tool *Tool, arguments jsontext.Value) http.Header {
	params := members{{"arguments", lenient.Value(arguments)}}
	return headerOf(mcp.GenerateParamHeaders(&mcp.Tool{RawInputSchema: []byte(tool.InputSchema)}, params.appendTo(nil)))
}

func checkHeaderAnnotations(tool *Tool) error {
	if hasStrayAnnotation(lenient.Value(tool.InputSchema), true, 0) {
		return errors.New(headerAnnotation + " is not on a property, or is nested too deeply")
	}
	// mcp-go would refuse an argument that may be null, which just has no header then.
	schema := strings.NewReplacer(`,"null"]`, `]`, `["null",`, `[`).Replace(string(tool.InputSchema))
	return mcp.ValidateParamHeaderAnnotations(&mcp.Tool{RawInputSchema: []byte(schema)})
}

// hasStrayAnnotation looks where mcp-go does not: off the chains of properties, on which direct is true.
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
