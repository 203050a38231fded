package main

import (
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
)

func init() { register(newPromptsCommand) }

var offeredPrompts = offering[resource.Prompt]{"prompt", (*client.Conn).Prompts, func(prompt resource.Prompt) definition {
	return definition{prompt.Name, prompt.Description, "", prompt.Raw, func() []schema.Field { return schema.PromptFields(prompt) }}
}}

func newPromptsCommand(a *app) *cobra.Command {
	return offeredPrompts.listCommand(a, `  mcpview prompts -s https://example.com/mcp
  mcpview prompts args-prompt -- npx -y @modelcontextprotocol/server-everything`)
}
