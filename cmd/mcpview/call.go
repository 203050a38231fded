package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/wirelog"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newCallCommand) }

func newCallCommand(a *app) *cobra.Command {
	var flags invocationFlags
	var unchecked bool
	cmd := &cobra.Command{
		Use:   "call TOOL [KEY=VALUE...] [-- COMMAND...]",
		Short: "Call a tool",
		Long: `Call a tool, once, and print its result.

Each value is typed by the tool's schema, and all are checked against it before
the call. A repeated key adds to an array. A key with dots, such as author.name
or items.0.id, sets what is nested; so does a value that is JSON.

A tool's error goes to standard error, and the exit code is 1. With --json, the
result is printed as the server sent it, plus "server".`,
		Example: `  mcpview call echo message=hello -- npx -y @modelcontextprotocol/server-everything
  mcpview call search query=mcp limit=5 tags=go tags=tui -s docs
  mcpview call create author.name=A -s docs
  mcpview call create --args '{"author": {"name": "A"}}' -s docs
  mcpview call chart --part 2 -s docs > chart.png`,
		Args:              needs("a tool's name; 'mcpview tools' lists them"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			base, err := flags.base()
			if err != nil {
				return err
			}
			tool, pairs, err := toolOffers.parseCall(a, cmd, args)
			if err != nil {
				return err
			}
			arguments, err := schema.Arguments(tool.Definition.InputSchema, base, pairs)
			if err != nil {
				return badArguments(tool, err)
			}
			return a.call(cmd.Context(), tool, arguments, unchecked, flags.part)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&unchecked, "no-check", false, "send the arguments even if they break the tool's schema")
	return cmd
}

// call runs a tool and prints its result, or only one part of that.
func (a *app) call(
	ctx context.Context, tool workspace.Offer[resource.Tool], arguments jsontext.Value, unchecked bool, part uint,
) error {
	send := schema.Send
	if !unchecked {
		send = schema.Call
		a.noteUncheckableSchemas(tool.Definition)
	}
	a.progress.start("Calling")
	result, violations, err := send(ctx, tool.Conn, tool.Definition, arguments, a.progress.report)
	a.progress.stop()
	a.noteServerMessages(ctx, tool.Conn)
	if invalid, ok := errors.AsType[*schema.ArgumentsError](err); ok {
		const advice = "'mcpview tools %s' shows its arguments, and --no-check sends them as they are"
		return usageError("%w\n"+advice, invalid, tool.Name)
	} else if err != nil {
		return err
	}
	if !result.IsError || a.json {
		err = a.printResult(tool.Conn, result, part)
	}
	server := tool.Conn.Name()
	if result.IsError {
		a.warn(fmt.Errorf("%s: %s failed: %s", server, tool.Name, failureText(result)))
	}
	for _, violation := range violations {
		a.warn(fmt.Errorf("%s: the result of %s breaks its output schema: %s", server, tool.Name, violation))
	}
	return err
}

// noteServerMessages prints the server's log messages: its warnings and worse, or all from the level that was set.
func (a *app) noteServerMessages(ctx context.Context, conn *client.Conn) {
	least := slices.Index(resource.LogLevels, cmp.Or(conn.Target().LogLevel, "warning"))
	for entries := range a.workspace.Log().Follow(ctx) {
		for _, entry := range entries {
			isMessage := entry.Kind == wirelog.Message && entry.Server == conn.Name()
			if isMessage && slices.Index(resource.LogLevels, entry.Method) >= least {
				a.note(content.Safe(entry.Server + ": " + entry.Method + ": " + entry.Text))
			}
		}
		break
	}
}

func (a *app) noteUncheckableSchemas(tool resource.Tool) {
	reasons := []string{schema.Unchecked("arguments", tool.InputSchema), schema.Unchecked("result", tool.OutputSchema)}
	for _, reason := range reasons {
		if reason != "" {
			a.note(tool.Name + ": " + reason)
		}
	}
}

func failureText(result *resource.Reading) string {
	var texts []string
	for _, part := range result.Parts {
		if !part.Blob && !part.Link {
			texts = append(texts, part.Data)
		}
	}
	return cmp.Or(strings.Join(texts, "\n"), "it gave no reason; --json shows the whole result")
}
