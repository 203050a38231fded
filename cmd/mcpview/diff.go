package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/compare"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newDiffCommand) }

func newDiffCommand(a *app) *cobra.Command {
	var options compare.Options
	var onlyBreaking bool
	cmd := &cobra.Command{
		Use:   "diff OLD (NEW | -- COMMAND...)",
		Short: "Show what differs between two servers",
		Long: `Compare two SERVERs: snapshots, folders, files, databases or live servers.

It prints the resources, tools, prompts, templates and skills that were added,
removed, renamed or changed. Contents are compared by line, documents as their
text, descriptions and instructions by word, and schemas by field. Two folders
are matched by relative name. No tool is called, and secrets are masked.

It prints nothing and exits 0 if the servers are the same. It exits 1 if they
differ, or if something could not be compared.

With --json, each line has "kind", "change", "name", "breaking" and "tokens",
and may have "oldName", "fields", "notes" and "diff".`,
		Example: `  mcpview diff approved.jsonl -- npx -y some-server
  mcpview diff --breaking release.jsonl http://localhost:8080/mcp
  mcpview diff docs-v1/ docs/`,
		ValidArgsFunction: a.completeServers,
		RunE: func(cmd *cobra.Command, args []string) error {
			old, new, err := a.connectSides(cmd, args)
			if err != nil {
				return err
			}
			return a.diff(cmd.Context(), old, new, options, onlyBreaking)
		},
	}
	cmd.Flags().BoolVar(&onlyBreaking, "breaking", false, "print, and fail for, only what would break a caller")
	cmd.Flags().BoolVar(&options.ShowSecrets, "no-mask", false, noMaskUsage)
	cmd.Flags().BoolVar(&options.Raw, "raw", false, rawUsage)
	return cmd
}

// connectSides connects to OLD, and to NEW or the command. The same word may be given twice.
func (a *app) connectSides(cmd *cobra.Command, args []string) (old, new *client.Conn, err error) {
	words, command, err := serverArguments(cmd, args)
	switch {
	case err != nil:
		return nil, nil, err
	case len(a.servers) > 0:
		return nil, nil, usageError("diff takes its servers as arguments, not from -s: diff OLD NEW")
	case len(words)+min(len(command), 1) != 2:
		return nil, nil, usageError("diff needs two servers: OLD NEW, or OLD -- COMMAND")
	}
	a.input = refuseToAnswer
	targets, err := a.resolveServers(words, command)
	if err != nil {
		for _, target := range targets {
			if target.Release != nil {
				target.Release()
			}
		}
		return nil, nil, err
	}
	if len(targets) == 2 && targets[0].Name == targets[1].Name { // An error must say which side it is about.
		targets[0].Name, targets[1].Name = targets[0].Name+" (old)", targets[1].Name+" (new)"
	}
	if err := a.addAll(targets); err != nil {
		return nil, nil, err
	}
	conns := a.workspace.Conns()
	return conns[0], conns[len(conns)-1], nil
}

func (a *app) diff(ctx context.Context, old, new *client.Conn, options compare.Options, onlyBreaking bool) error {
	options.Progress = a.progress.count
	err := a.printDifferences(ctx, compare.New(old, new, options), onlyBreaking)
	if withheld := workspace.DescribeWithheld(slices.Compact([]*client.Conn{old, new})); withheld != "" {
		a.note(withheld + "; --all compares them")
	}
	return err
}

var roleStyles = map[compare.Role]style{
	compare.Heading: "1", compare.Faint: styleFaint, compare.Inserted: styleGreen, compare.Deleted: styleRed,
	compare.Warning: styleYellow,
}

func (a *app) printDifferences(ctx context.Context, comparison *compare.Comparison, onlyBreaking bool) error {
	a.progress.start("Comparing")
	defer a.progress.stop()
	var tally compare.Tally
	for difference, err := range comparison.Differences(ctx) {
		if err != nil {
			a.progress.aside(func() { a.warn(err) })
			continue
		}
		tally.Add(difference)
		if onlyBreaking && !difference.Breaking {
			continue
		}
		if onlyBreaking {
			difference = difference.OnlyBreaking()
		}
		a.progress.aside(func() { err = a.printDifference(difference) })
		if err != nil {
			return err
		}
	}
	a.progress.stop()
	switch {
	case tally.Differences == 0 || ctx.Err() != nil:
	case onlyBreaking && tally.Breaking == 0:
		a.note("nothing breaking in " + content.Count(tally.Differences, "difference"))
	default:
		a.failed.Store(true)
		a.note(tally.String())
	}
	return nil
}

func (a *app) printDifference(difference compare.Difference) error {
	if a.json {
		return a.printJSON(difference)
	}
	var text strings.Builder
	for _, span := range difference.Spans() {
		text.WriteString(a.styled(roleStyles[span.Role], span.Text))
	}
	_, err := a.stdout.WriteString(text.String())
	return err
}
