package main

import (
	"cmp"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// version is set by the release build.
var version string

// commands are added by the init function of each command's file.
var commands []func(*app) *cobra.Command

func register(command func(*app) *cobra.Command) { commands = append(commands, command) }

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "mcpview [SERVER...] [-- COMMAND...]",
		Short: "Browse, watch and pack the resources of MCP servers",
		Long: `Browse, watch and pack the resources of MCP servers. With no subcommand, mcpview
opens the browser, where ? shows the keys.

A SERVER is a folder, a file, a SQLite database, a snapshot, an http(s) URL, a
name that 'mcpview servers' lists, or - for standard input. What follows -- is
the command of a stdio server. The default is the current folder.

Data goes to standard output, and all else to standard error. The exit code is
0 for complete work, 1 for failed or incomplete work, and 2 for wrong usage.
After a signal or a closed pipe, it is 128 plus the signal's number.`,
		Example: `  mcpview                                  # browse the current folder
  mcpview demo                             # browse live sample data
  mcpview https://example.com/mcp          # attach to a remote server
  mcpview -- npx -y @modelcontextprotocol/server-everything
  mcpview pack src/ README.md --budget 20000`,
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: a.completeServers,
		Version:           buildVersion(),
		SilenceErrors:     true,
		SilenceUsage:      true,

		SuggestionsMinimumDistance: 2,
	}
	a.root = root
	root.SetOut(&a.printed)
	root.SetHelpFunc(printHelp)
	root.Flags().Bool("version", false, "print the version")
	a.registerFlags(root)
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	(&browser{app: a}).runAs(root)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Short = "Print the completion script for a shell"
		completion.Long = completion.Short + ". Each subcommand's help says how to\ninstall it."
	}
	a.addSharedBehaviour(root)
	return root
}

// addSharedBehaviour gives a command and its subcommands what all commands share.
func (a *app) addSharedBehaviour(cmd *cobra.Command) {
	cmd.DisableFlagsInUseLine = true
	if work := cmd.RunE; work != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			a.started = true
			// serve --http prints no data, and may outlive its terminal.
			if !cmd.Flags().Changed("http") {
				a.endWithOutput()
			}
			return work(cmd, args)
		}
	} else if cmd.HasParent() && cmd.Run == nil {
		// Else cobra answers an unknown subcommand with help and exit code 0.
		cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, child := range cmd.Commands() {
		a.addSharedBehaviour(child)
	}
}

// buildVersion is the release's version, or else what the Go toolchain recorded.
func buildVersion() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		recorded = info.Main.Version
	}
	return strings.TrimPrefix(cmp.Or(version, recorded, "devel"), "v")
}

// splitAtDash separates a command's own arguments from the server's command after --.
func splitAtDash(cmd *cobra.Command, args []string) (own, command []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// needs refuses a command line that has no argument before --.
func needs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if own, _ := splitAtDash(cmd, args); len(own) == 0 {
			return usageError("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}
