package main

import (
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newPromptsCommand) }

var promptOffers = offerKind[resource.Prompt]{"prompt", (*workspace.Workspace).Prompts, summarisePrompt}

func summarisePrompt(prompt resource.Prompt) offerSummary {
	fields := func() []schema.Field { return schema.PromptFields(prompt) }
	return offerSummary{description: prompt.Description, raw: prompt.Raw, fields: fields}
}

func newPromptsCommand(a *app) *cobra.Command {
	return promptOffers.listCommand(a, `  mcpview prompts -s https://example.com/mcp
  mcpview prompts args-prompt -- npx -y @modelcontextprotocol/server-everything`)
}
