package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newLsCommand) }

func newLsCommand(a *app) *cobra.Command {
	var templates, tree, null, tokens bool
	var selection workspace.Selection
	cmd := &cobra.Command{
		Use:   "ls [NAME...] [-- COMMAND...]",
		Short: "List resources",
		Long: `List resources: a table on a terminal, and one URI a line when piped.

` + selectionHelp + `

With --json, each line is an entry as the server sent it, plus "server". A URI
with a line break in it cannot be one line: when piped it is left out and
reported, and --json and --null give it exactly.`,
		Example: `  mcpview ls src '*.md'
  mcpview ls --where 'size>10k !mime:image'
  mcpview ls --tree -s https://example.com/mcp
  mcpview ls --templates -- npx -y @modelcontextprotocol/server-everything
  mcpview ls --json | jq -r 'select(.size > 100000) | .uri'`,
		ValidArgsFunction: a.completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			if null && a.json || tree && (null || a.json) {
				return usageError("--json, --null and --tree are different formats; choose one")
			}
			if tokens && (null || templates) {
				return usageError("--tokens cannot be used with --null or --templates")
			}
			patterns, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			isExplained := false
			selection.Patterns, selection.LeftOut = patterns, func(leftOut *workspace.LeftOutError) {
				isExplained = true
				a.noteLeftOut(leftOut)
			}
			pages := a.workspace.Resources(cmd.Context(), selection)
			if templates {
				pages = a.workspace.Templates(cmd.Context(), selection)
			}
			found := false
			pages = recordFound(pages, &found)
			switch {
			case tokens:
				err = a.printTokens(cmd.Context(), pages, tree)
			case tree:
				err = a.printTree(pages)
			case null:
				err = a.printLines(pages, 0)
			case !a.onTerminal || a.json:
				err = a.printLines(pages, '\n')
			default:
				err = a.printResourceTable(pages)
			}
			if err != nil {
				return err
			}
			isExplained = a.noteServersWithoutResources() || isExplained
			if !found && !isExplained && !a.failed.Load() && a.onTerminal && !a.json && !null && !tree {
				a.note(describeEmptyListing(templates, cmd.Flags().Changed("where")))
			}
			return nil
		},
	}
	addWhereFlag(cmd, &selection)
	cmd.Flags().BoolVar(&templates, "templates", false, "list resource templates instead")
	cmd.Flags().BoolVar(&tree, "tree", false, "draw the URIs as a tree, as the browser does")
	cmd.Flags().BoolVar(&tokens, "tokens", false, "read each resource and count its tokens, the largest first")
	cmd.Flags().BoolVarP(&null, "null", "0", false, "end each URI with a NUL, for xargs -0")
	return cmd
}

// matchPages is a listing as it arrives. It goes on after an error.
type matchPages = iter.Seq2[[]workspace.Match, error]

// recordFound passes pages on, and sets found at the first match.
func recordFound(pages matchPages, found *bool) matchPages {
	return func(yield func([]workspace.Match, error) bool) {
		for page, err := range pages {
			*found = *found || len(page) > 0
			if !yield(page, err) {
				return
			}
		}
	}
}

// noteServersWithoutResources reports whether any server declares none.
func (a *app) noteServersWithoutResources() (noted bool) {
	for _, conn := range a.workspace.Conns() {
		if status := conn.Status(); status.State == client.Connected && !status.Offers.Resources {
			a.note(conn.Name() + ": it does not declare resources; try 'tools' or 'prompts'")
			noted = true
		}
	}
	return noted
}

func describeEmptyListing(ofTemplates, hasConditions bool) string {
	switch {
	case hasConditions:
		return "nothing meets --where"
	case ofTemplates:
		return "there are no templates"
	}
	return "there are no resources; try 'ls --templates', 'tools' or 'prompts'"
}

// printLines prints each page as it arrives.
func (a *app) printLines(pages matchPages, end byte) error {
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	for page, failure := range pages {
		for _, match := range page {
			line := match.Resource.URI
			switch {
			case a.json:
				line = a.safeJSON(withServer(match.Resource.JSON(), match.Conn.Name()))
			case a.onTerminal:
				line = content.Safe(line)
			case end == '\n' && hasLineBreak(line), end == 0 && strings.IndexByte(line, 0) >= 0:
				const leftOut = "%s: left out %s, which would be read as two URIs; --json gives it exactly"
				a.warn(fmt.Errorf(leftOut, match.Conn.Name(), content.Safe(line)))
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

// printResourceTable needs the whole listing. It reports errors after the table, where they will be seen.
func (a *app) printResourceTable(pages matchPages) error {
	var rows [][]string
	var failures []error
	several := a.hasSeveralServers()
	for page, err := range pages {
		for _, match := range page {
			server, r := "", match.Resource
			if several {
				server = match.Conn.Name()
			}
			row := []string{server, r.URI, sizeOf(r), r.MIMEType, nameBeyondURI(r), oneLine(r.Description)}
			rows = append(rows, row)
		}
		failures = append(failures, err)
	}
	defer a.warn(errors.Join(failures...))
	return a.printTable([]column{
		{title: "SERVER"}, {title: "URI"}, {title: "SIZE", alignRight: true},
		{title: "TYPE", optional: true}, {title: "NAME", optional: true}, {title: "DESCRIPTION", optional: true},
	}, rows)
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
