package main

import (
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newToolsCommand) }

var toolOffers = offerKind[resource.Tool]{"tool", (*workspace.Workspace).Tools, summariseTool}

func summariseTool(tool resource.Tool) offerSummary {
	fields := func() []schema.Field { return schema.Fields(tool.InputSchema) }
	return offerSummary{description: tool.Description, effect: schema.Effect(tool), raw: tool.Raw, fields: fields}
}

func newToolsCommand(a *app) *cobra.Command {
	return toolOffers.listCommand(a, `  mcpview tools -s https://example.com/mcp
  mcpview tools echo -- npx -y @modelcontextprotocol/server-everything`)
}
