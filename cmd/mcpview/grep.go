package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/search"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newGrepCommand) }

func newGrepCommand(a *app) *cobra.Command {
	var ignoreCase, fixed, urisOnly bool
	var selection workspace.Selection
	cmd := &cobra.Command{
		Use:   "grep REGEX [PATTERN...] [-- COMMAND...]",
		Short: "Search the content of resources",
		Long: `Print each line that matches as URI:LINE:TEXT, in listing order.

REGEX has Go's RE2 syntax and is tried on each line. Binary content is skipped.
All pages of a table are searched, and URI is the page that has the line. After
a second, the hits of several servers are printed as they come.
Finding nothing is not a failure: the exit code is 1 only if something could
not be listed, read or searched in full.

` + selectionHelp + `

With --json, each line has "server", "uri", "line", "text", and the byte
offsets "start" and "end" of the first match in it.`,
		Example: `  mcpview grep 'TODO|FIXME' 'file://**/*.go'
  mcpview grep -il deadline -s https://example.com/mcp
  mcpview grep -l OAuth | mcpview pack --from -`,
		Args:              needs("a regular expression"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			matcher, err := compileSearch(args[0], fixed, ignoreCase)
			if err != nil {
				return err
			}
			own, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			selection.Patterns = own[1:]
			return a.grep(cmd.Context(), selection, search.Query{Matcher: matcher, FirstOnly: urisOnly})
		},
	}
	addWhereFlag(cmd, &selection)
	cmd.Flags().BoolVarP(&ignoreCase, "ignore-case", "i", false, "match capital and small letters alike")
	cmd.Flags().BoolVarP(&fixed, "fixed-strings", "F", false, "take REGEX as plain text")
	cmd.Flags().BoolVarP(&urisOnly, "uris", "l", false, "print only the URIs that have a match")
	return cmd
}

func compileSearch(text string, fixed, ignoreCase bool) (*search.Matcher, error) {
	compile, letters := search.Regexp, search.MatchCase
	if fixed {
		compile = search.Literal
	}
	if ignoreCase {
		letters = search.IgnoreCase
	}
	matcher, err := compile(text, letters)
	if err != nil {
		return nil, usageError("%v; -F searches for plain text", err)
	}
	return matcher, nil
}

type grepResult = search.Result[bundle.Item]

func (a *app) grep(ctx context.Context, selection workspace.Selection, query search.Query) error {
	a.progress.start("Searching")
	defer a.progress.stop()
	run := a.workspace.Search(selection, query)
	searched := map[resource.Server]bool{}
	done := 0
	for result := range run.Results(ctx) {
		searched[result.Source.Conn] = true
		if result.Last {
			done++
		}
		a.progress.count(done, run.Total())
		unsearched := bundle.Unsearched(result)
		if unsearched == nil && len(result.Hits) == 0 {
			continue
		}
		var err error
		a.progress.aside(func() {
			err = a.printHits(result, query.FirstOnly)
			a.warn(unsearched)
		})
		if err != nil {
			return err
		}
	}
	a.progress.stop()
	empty := slices.DeleteFunc(a.workspace.Conns(), func(conn *client.Conn) bool { return searched[conn] })
	a.noteWithheld(empty, selection.Patterns)
	return errors.Join(run.Err(), ctx.Err())
}

// hitLine is a line of grep --json.
type hitLine struct {
	resourceLine
	Line  int    `json:"line"`
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

type resourceLine struct {
	Server string `json:"server"`
	URI    string `json:"uri"`
}

func (a *app) printHits(result grepResult, urisOnly bool) error {
	if len(result.Hits) == 0 {
		return nil
	}
	source := resourceLine{result.Source.Server(), result.URI}
	if a.json && urisOnly {
		return a.printJSON(source)
	}
	if a.json {
		for _, hit := range result.Hits {
			if err := a.printJSON(hitLine{source, hit.Line, hit.Text, hit.Start, hit.End}); err != nil {
				return err
			}
		}
		return nil
	}

	uri := source.URI
	if a.onTerminal || hasLineBreak(uri) {
		uri = a.styled(styleCyan, content.Safe(uri))
	}
	if urisOnly {
		_, err := fmt.Fprintln(a.stdout, uri)
		return err
	}
	var out strings.Builder
	for _, hit := range result.Hits {
		text := hit.Text
		if a.onTerminal {
			text = content.SafeText(text[:hit.Start]) + a.styled(styleRed, content.SafeText(text[hit.Start:hit.End])) +
				content.SafeText(text[hit.End:])
		}
		out.WriteString(uri + ":" + a.styled(styleGreen, strconv.Itoa(hit.Line)) + ":" + text + "\n")
	}
	_, err := a.stdout.WriteString(out.String())
	return err
}
