package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/content"
)

func init() { register(newServersCommand) }

func newServersCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "servers",
		Short: "List, add and approve named servers",
		Long: `List the servers that you have defined, here or for another client. Each name
works as a SERVER. Nothing is started, and what looks like a secret is hidden.

It reads mcpview's config.toml and the files of Claude Desktop, Claude Code,
Cursor, VS Code, Codex, Gemini CLI, Devin Desktop, Windsurf, Zed, Copilot CLI,
OpenCode, Cline, Kiro, Amp and Goose.

A definition in the current folder may be someone else's, so it cannot be used
until you approve it. Nor can one with a restriction that mcpview cannot honour,
such as a sandbox.`,
		Example: `  mcpview servers
  mcpview servers approve docs
  mcpview servers add wiki https://example.com/mcp`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.listServers() },
	}
	var yes bool
	approve := a.newDefinitionCommand("approve", "Read a definition and allow it until it changes",
		func(ctx context.Context, server config.Server) error { return a.approve(ctx, server, yes) })
	approve.Flags().BoolVarP(&yes, "yes", "y", false, "approve without asking")
	cmd.AddCommand(
		approve,
		a.newDefinitionCommand("revoke", "Take back an approval", revoke),
		a.newDefinitionCommand("show", "Show what a definition runs or contacts", a.showDefinition),
		newAddServerCommand(a),
	)
	return cmd
}

func revoke(_ context.Context, server config.Server) error {
	if server.ApprovalReason() == "" {
		return needsNoApproval(server)
	}
	return server.Revoke()
}

func (a *app) showDefinition(_ context.Context, server config.Server) error {
	if a.json {
		return a.printJSON(newServerLine(server, server.Definition()))
	}
	return a.printText(server.Definition() + "\n")
}

// serverLine is a line of servers --json.
type serverLine struct {
	Name          string `json:"name"`
	ID            string `json:"id"`
	Client        string `json:"client"`
	Source        string `json:"source"`
	Summary       string `json:"summary"`
	NeedsApproval bool   `json:"needsApproval"`
	Shadowed      bool   `json:"shadowed"`
	Disabled      bool   `json:"disabled"`
	Definition    string `json:"definition,omitempty"`
}

func newServerLine(s config.Server, definition string) serverLine {
	return serverLine{
		Name: s.Name, ID: s.ID, Client: s.Client, Source: s.Source, Summary: s.Summary(),
		NeedsApproval: s.NeedsApproval, Shadowed: s.Shadowed, Disabled: s.Disabled, Definition: definition,
	}
}

func (a *app) listServers() error {
	defined := a.config()
	defer a.warn(errors.Join(defined.Problems...))
	var rows [][]string
	unapproved := ""
	for _, server := range defined.Servers {
		if a.json {
			if err := a.printJSON(newServerLine(server, "")); err != nil {
				return err
			}
			continue
		}
		state := ""
		switch {
		case server.NeedsApproval:
			state, unapproved = "needs approval", serverWord(server)
		case server.Disabled:
			state = "disabled"
		case server.Shadowed:
			state = "shadowed"
		}
		rows = append(rows, []string{serverWord(server), state, shortPath(server.Source), server.Summary()})
	}
	columns := []column{{title: "NAME"}, {title: "STATE"}, {title: "SOURCE"}, {title: "URL OR COMMAND", optional: true}}
	err := a.printTable(columns, rows)
	if unapproved != "" {
		a.note("read and allow a definition that needs approval with 'mcpview servers approve NAME'")
	} else if len(defined.Servers) == 0 && !a.json {
		a.note("no servers are defined; add one with 'mcpview servers add NAME URL'")
	}
	return err
}

// shortPath spells a path from the current folder or from home.
func shortPath(path string) string {
	here, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	for _, base := range [][2]string{{here, "."}, {home, "~"}} {
		if rest, ok := strings.CutPrefix(path, base[0]+string(filepath.Separator)); ok && base[0] != "" {
			return base[1] + string(filepath.Separator) + rest
		}
	}
	return path
}

// newDefinitionCommand makes a command that acts on one definition.
func (a *app) newDefinitionCommand(
	verb, short string, act func(context.Context, config.Server) error,
) *cobra.Command {
	return &cobra.Command{
		Use: verb + " NAME", Short: short, ValidArgsFunction: a.completeServers,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError("%s needs one NAME that 'mcpview servers' lists", verb)
			}
			defined := a.config()
			server, ok := defined.Find(args[0])
			if !ok {
				unknown := fmt.Errorf("no server is named %s; 'mcpview servers' lists them", args[0])
				return errors.Join(append([]error{unknown}, defined.Problems...)...)
			}
			for _, other := range defined.Servers {
				// Of several definitions with one name, approve and revoke mean the one that can be approved.
				fitsBetter := server.ApprovalReason() == "" && other.ApprovalReason() != ""
				if verb != "show" && other.Name == args[0] && fitsBetter {
					server = other
				}
			}
			return act(cmd.Context(), server)
		},
	}
}

func needsNoApproval(server config.Server) error {
	return fmt.Errorf("%s is defined in %s, which needs no approval", server.Name, server.Source)
}

func (a *app) approve(ctx context.Context, server config.Server, yes bool) error {
	if server.ApprovalReason() == "" {
		return needsNoApproval(server)
	}
	if err := a.printText(server.Definition() + "\n"); err != nil {
		return err
	}
	if server.Shadowed && server.FromCheckout() {
		a.note("another definition has this name; in this folder, this one will take its place")
	}
	if !yes {
		if !term.IsTerminal(os.Stdin.Fd()) || !a.onTerminal {
			return errors.New("not approved: there is no terminal to ask on; if you trust the definition, add --yes")
		}
		const question = "\nAllow %s to run with your rights and your environment? [y/N] "
		fmt.Fprintf(a.stderr, question, content.Safe(server.Name))
		answers := make(chan string, 1)
		go func() {
			answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
			answers <- strings.ToLower(strings.TrimSpace(answer))
		}()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case answer := <-answers:
			if answer != "y" && answer != "yes" {
				return errors.New("not approved")
			}
		}
	}
	if err := server.Approve(); err != nil {
		return err
	}
	a.note("approved " + content.Safe(server.Name) + ", until its definition changes")
	return nil
}

func newAddServerCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "add NAME (URL | -- COMMAND...)",
		Short: "Add a server to mcpview's config.toml",
		Long: `Give a server a name, and keep it in mcpview's config.toml with its flags.

To keep a secret out of the file, write it as a variable in single quotes.`,
		Example: `  mcpview servers add wiki https://example.com/mcp -H 'Authorization: Bearer ${WIKI_TOKEN}'
  mcpview servers add everything -- npx -y @modelcontextprotocol/server-everything`,
		RunE: func(cmd *cobra.Command, args []string) error {
			own, command := splitAtDash(cmd, args)
			isRemote := len(own) == 2 && len(command) == 0 && config.IsURL(own[1])
			if !isRemote && (len(own) != 1 || len(command) == 0) {
				return usageError("add needs a name, and then an http(s) URL or -- and a command")
			}
			targets, err := a.resolveServers(own[1:], command)
			if err != nil {
				return err
			}
			targets[0].Name = own[0]
			return config.AddTarget(targets[0], a.connection.ConnectionSettings)
		},
	}
}
