package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

func init() { register(newLsCommand) }

func newLsCommand(a *app) *cobra.Command {
	var templates, tree, null bool
	cmd := &cobra.Command{
		Use:   "ls [PATTERN...] [-- COMMAND...]",
		Short: "List resources",
		Long: `List resources: a table on a terminal, and one URI a line when piped.

` + patternHelp + `

With --json, each line is an entry as the server sent it, plus "server". A URI
with a line break in it cannot be one line: when piped it is left out and
reported, and --json and --null give it exactly.`,
		Example: `  mcpview ls 'file://**/*.md'
  mcpview ls --tree -s https://example.com/mcp
  mcpview ls --templates -- npx -y @modelcontextprotocol/server-everything
  mcpview ls --json | jq -r 'select(.size > 100000) | .uri'`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if null && a.json || tree && (null || a.json) {
				return usageError("--json, --null and --tree are different formats; choose one")
			}
			conns, patterns, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			list := lister((*client.Conn).Resources)
			if templates {
				list = templatesAsResources
			}
			pages := choose(cmd.Context(), conns, patterns, list)
			switch {
			case tree:
				return a.printTree(conns, pages)
			case null:
				return a.printLines(pages, 0)
			case a.onTerminal && !a.json:
				return a.printResourceTable(pages, len(conns) > 1, templates)
			}
			return a.printLines(pages, '\n')
		},
	}
	cmd.Flags().BoolVar(&templates, "templates", false, "list resource templates instead")
	cmd.Flags().BoolVar(&tree, "tree", false, "draw the URIs as a tree, as the browser does")
	cmd.Flags().BoolVarP(&null, "null", "0", false, "end each URI with a NUL, for xargs -0")
	return cmd
}

// templatesAsResources lets templates be matched and printed as resources are.
func templatesAsResources(conn *client.Conn, ctx context.Context) iter.Seq2[[]resource.Resource, error] {
	return func(yield func([]resource.Resource, error) bool) {
		for templates, err := range conn.Templates(ctx) {
			page := make([]resource.Resource, len(templates))
			for i, t := range templates {
				page[i] = t.AsResource()
			}
			if !yield(page, err) {
				return
			}
		}
	}
}

// printLines prints each page as it arrives.
func (a *app) printLines(pages iter.Seq2[[]listed, error], end byte) error {
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	for page, failure := range pages {
		for _, item := range page {
			line := item.Resource.URI
			switch {
			case a.json:
				line = a.safeJSON(withServer(item.Resource.JSON(), item.Conn.Name()))
			case a.onTerminal:
				line = content.Safe(line)
			case end == '\n' && hasLineBreak(line), end == 0 && strings.IndexByte(line, 0) >= 0:
				// Printed, it would pass for two URIs.
				a.warn(fmt.Errorf("%s: left out %s, which would be read as two URIs; --json gives it exactly", item.Conn.Name(), content.Safe(line)))
				continue
			}
			_, _ = out.WriteString(line) // Flush returns the first error.
			_ = out.WriteByte(end)
		}
		if err := out.Flush(); err != nil {
			return err
		}
		a.warn(failure)
	}
	return nil
}

// gather collects a listing for the formats that need all of it. Its errors
// are for after the output, where they will be seen.
func gather(pages iter.Seq2[[]listed, error]) (items []listed, failures []error) {
	for page, err := range pages {
		items = append(items, page...)
		if err != nil {
			failures = append(failures, err)
		}
	}
	return items, failures
}

func (a *app) printResourceTable(pages iter.Seq2[[]listed, error], several, templates bool) error {
	items, failures := gather(pages)
	rows := make([][]string, len(items))
	for i, item := range items {
		server, r := "", item.Resource
		if several {
			server = item.Conn.Name()
		}
		rows[i] = []string{server, r.URI, sizeOf(r), r.MIMEType, nameBeyondURI(r), strings.Join(strings.Fields(r.Description), " ")}
	}
	err := a.printTable([]column{
		{title: "SERVER"}, {title: "URI"}, {title: "SIZE", alignRight: true},
		{title: "TYPE", optional: true}, {title: "NAME", optional: true}, {title: "DESCRIPTION", optional: true},
	}, rows)
	for _, failure := range failures {
		a.warn(failure)
	}
	if len(items)+len(failures) == 0 {
		if templates {
			a.note("there are no templates")
		} else {
			a.note("there are no resources; try 'ls --templates', 'tools' or 'prompts'")
		}
	}
	return err
}

func sizeOf(r *resource.Resource) string {
	if r.Size == resource.UnknownSize {
		return ""
	}
	return content.Size(r.Size)
}

// nameBeyondURI is a resource's title or name, unless its URI says the same.
func nameBeyondURI(r *resource.Resource) string {
	name := cmp.Or(r.Title, r.Name)
	if strings.HasSuffix(r.URI, name) || strings.HasSuffix(catalog.Readable(r.URI), name) {
		return ""
	}
	return name
}
