package main

import (
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
)

func init() { register(newToolsCommand) }

var offeredTools = offering[resource.Tool]{"tool", (*client.Conn).Tools, func(tool resource.Tool) definition {
	return definition{tool.Name, tool.Description, schema.Effect(tool), tool.Raw, func() []schema.Field { return schema.Fields(tool.InputSchema) }}
}}

func newToolsCommand(a *app) *cobra.Command {
	return offeredTools.listCommand(a, `  mcpview tools -s https://example.com/mcp
  mcpview tools echo -- npx -y @modelcontextprotocol/server-everything`)
}
