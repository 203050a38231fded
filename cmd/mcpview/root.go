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
		Long: `Browse, watch and pack the resources of MCP servers.

Without a command, mcpview opens the browser. A SERVER is a folder, a file, a
SQLite file, - for standard input, an http(s) URL, or a name that
'mcpview servers' lists. What follows -- is the command of a stdio server.
Commands take servers as -s SERVER or -- COMMAND. The default is the current folder.

Data goes to standard output, and everything else to standard error. The exit
code is 0 when the work is done and complete, 1 when it failed or is
incomplete, and 2 for wrong usage. When a signal or a closed pipe cuts the work
short, it is 128 plus the signal's number.`,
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
	root.SetUsageFunc(printUsage)
	root.Flags().Bool("version", false, "print the version")
	a.registerFlags(root)
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	(&browser{app: a}).runAs(root)
	root.InitDefaultCompletionCmd()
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
