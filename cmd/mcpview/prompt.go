package main

import (
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/schema"
)

func init() { register(newPromptCommand) }

func newPromptCommand(a *app) *cobra.Command {
	var flags invocationFlags
	cmd := &cobra.Command{
		Use:   "prompt PROMPT [KEY=VALUE...] [-- COMMAND...]",
		Short: "Fetch a prompt",
		Long: `Fetch a prompt, and print each of its messages under its role.

With --json, the result is printed as the server sent it, plus "server".`,
		Example: `  mcpview prompt args-prompt city=Oslo -- npx -y @modelcontextprotocol/server-everything
  mcpview prompt review --part 1 -s docs | pbcopy`,
		Args:              needs("a prompt's name; 'mcpview prompts' lists them"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			base, err := flags.base()
			if err != nil {
				return err
			}
			prompt, pairs, err := promptOffers.parseCall(a, cmd, args)
			if err != nil {
				return err
			}
			arguments, err := schema.PromptArguments(prompt.Definition, base, pairs)
			if err != nil {
				return badArguments(prompt, err)
			}
			result, err := prompt.Conn.GetPrompt(cmd.Context(), prompt.Name, arguments)
			if err != nil {
				return err
			}
			return a.printResult(prompt.Conn, result, flags.part)
		},
	}
	flags.register(cmd)
	return cmd
}
