// Package hosttools offers a server's resources as three read-only tools, for hosts whose models cannot reach
// resources. The tools get all that they know from the server's List and Read, so they see what any client sees.
// They keep nothing between calls: each page ends with the arguments that ask for the next.
package hosttools

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/embeddedserver"
)

const (
	listTool   = "list_resources"
	readTool   = "read_resource"
	searchTool = "search_resources"
)

type tools struct{ server *embeddedserver.Server }

// arguments are those of all three tools. What was not given is zero.
type arguments struct {
	uri, pattern, filter, cursor string
	part, line, column           int
}

type handler func(context.Context, arguments) ([]mcp.Content, error)

// Add gives the server the tools. Call it before the server has clients.
func Add(server *embeddedserver.Server) {
	t := tools{server}
	// A model pays for these words in every request, so they are few. The results explain the rest.
	filter := mcp.WithString("filter", mcp.Description("Only URIs or names containing this text"))
	cursor := mcp.WithString("cursor")
	t.add(listTool, "List the resources (files, documents, data) of this server.", t.list, filter, cursor)
	t.add(readTool, "Read a resource, from its start or from a line.", t.read,
		mcp.WithString("uri", mcp.Required()),
		mcp.WithInteger("line"), mcp.WithInteger("column"), mcp.WithInteger("part"))
	t.add(searchTool, "Find lines in the text of all resources.", t.search,
		mcp.WithString("pattern", mcp.Required(), mcp.Description("RE2 regex; ignores case unless it has a capital")),
		filter, cursor)
}

func (t tools) add(name, description string, run handler, parameters ...mcp.ToolOption) {
	tool := mcp.NewTool(name, append(parameters, mcp.WithDescription(description))...)
	tool.Annotations = mcp.ToolAnnotation{ReadOnlyHint: new(true), OpenWorldHint: new(false)}
	t.server.MCP().AddTool(tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		given, err := parseArguments(tool.InputSchema, request)
		var answer []mcp.Content
		if err == nil {
			answer, err = run(ctx, given)
		}
		if err != nil { // as a result, since a host may keep a protocol error from its model
			return mcp.NewToolResultError(shorten(err.Error(), maxRow)), nil
		}
		return &mcp.CallToolResult{Content: answer}, nil
	})
}

// parseArguments forgives what models often send: a number in quotes, and null for an argument that they skip.
func parseArguments(schema mcp.ToolInputSchema, request mcp.CallToolRequest) (arguments, error) {
	var given arguments
	texts := map[string]*string{
		"uri": &given.uri, "pattern": &given.pattern, "filter": &given.filter, "cursor": &given.cursor,
	}
	numbers := map[string]*int{"part": &given.part, "line": &given.line, "column": &given.column}
	for name, value := range request.GetArguments() {
		var err error
		switch {
		case schema.Properties[name] == nil:
			known := strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", ")
			return given, fmt.Errorf("there is no argument %q; use only these: %s", shorten(name, maxDetail), known)
		case value == nil || value == "":
		case texts[name] != nil:
			*texts[name], err = request.RequireString(name)
		default:
			*numbers[name], err = request.RequireInt(name)
			if err != nil || *numbers[name] < 0 {
				err = fmt.Errorf("give %s as a whole number, counting from 1", name)
			}
		}
		if err != nil {
			return given, err
		}
	}
	for _, name := range schema.Required {
		if *texts[name] == "" {
			return given, fmt.Errorf("give the argument %s", name)
		}
	}
	return given, nil
}
