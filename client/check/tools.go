package check

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/hostlimits"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/support/lenient"
)

const (
	maxToolName  = 128
	inToolNames  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-."
	deepestArray = 32
)

func (c *checker) checkTool(tool resource.Tool) {
	if rest := strings.TrimLeft(tool.Name, inToolNames); rest != "" {
		c.note(invalidToolName, tool.Name, fmt.Sprintf("its name has the character %.1q", rest))
	} else if len(tool.Name) > maxToolName {
		const format = "its name has %s, and may have %d"
		c.note(invalidToolName, tool.Name, fmt.Sprintf(format, content.Count(len(tool.Name), "character"), maxToolName))
	}
	if tool.OutputSchema != nil {
		// From 2026-07-28 on, a result may be any JSON value.
		c.checkToolSchema(tool.Name, "outputSchema", tool.OutputSchema, c.protocol != resource.ModernProtocol)
	}
	isValid := c.checkToolSchema(tool.Name, "inputSchema", tool.InputSchema, true)
	if tool.AppOnly {
		return
	}
	if at, found := arrayWithoutItems(lenient.Value(tool.InputSchema), 0); found && isValid {
		c.note(fragileToolSchema, tool.Name, "its inputSchema has an array with no items, at "+at)
	}
	c.checkLength(tool.Name, "its description", tool.Description)
}

// checkToolSchema reports the first fault of a schema, since the rest often follow from it.
func (c *checker) checkToolSchema(tool, field string, source jsontext.Value, mustBeObject bool) (isValid bool) {
	if mustBeObject && lenient.Value(source).Get("type").String() != "object" {
		c.note(invalidToolSchema, tool, "its "+field+` does not have "type": "object"`)
		return false
	}
	if _, err := schema.Compile(source); err != nil {
		c.note(invalidToolSchema, tool, field+": "+err.Error())
		return false
	}
	return true
}

// arrayWithoutItems finds what JSON Schema allows, but VS Code refuses. at is a JSON Pointer into the schema.
func arrayWithoutItems(node lenient.Value, depth int) (at string, found bool) {
	if node.Get("type") == `"array"` && node.Get("items").Absent() {
		return "", true
	}
	if depth == deepestArray {
		return "", false
	}
	for keyword, value := range node.Members() {
		for step, inner := range subschemas(keyword, value) {
			if at, found := arrayWithoutItems(inner, depth+1); found {
				return "/" + keyword + step + at, true
			}
		}
	}
	return "", false
}

// subschemas yields the schemas in the value of a keyword, each with the rest of its pointer.
func subschemas(keyword string, value lenient.Value) iter.Seq2[string, lenient.Value] {
	return func(yield func(string, lenient.Value) bool) {
		switch keyword {
		case "items":
			yield("", value)
		case "properties":
			for name, property := range value.Members() {
				if !yield("/"+name, property) {
					return
				}
			}
		case "anyOf", "oneOf", "allOf":
			for i, choice := range slices.Collect(value.Elements()) {
				if !yield(fmt.Sprint("/", i), choice) {
					return
				}
			}
		}
	}
}

// checkLength reports a description or the instructions if a host cuts them. The model has no way to get the rest.
func (c *checker) checkLength(name, what, text string) {
	cuts := hostlimits.OfDescription(text)
	if len(cuts) == 0 {
		return
	}
	r := descriptionCut
	if cuts[0].Outdated {
		r = hostLimit
	}
	length := content.Count(utf8.RuneCountInString(text), "character")
	c.note(r, name, what+" has "+length+": "+hostlimits.Describe(cuts))
}
