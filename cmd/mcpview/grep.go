package main

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/search"
	"github.com/mcpview/mcpview/client/workspace"
)

func init() { register(newGrepCommand) }

func newGrepCommand(a *app) *cobra.Command {
	var ignoreCase, fixed, urisOnly, raw bool
	var around, before, after uint16
	var selection workspace.Selection
	cmd := &cobra.Command{
		Use:   "grep REGEX [NAME...] [-- COMMAND...]",
		Short: "Search the content of resources",
		Long: `Print each line that matches as URI:LINE:TEXT, in the order of the names.

REGEX has Go's RE2 syntax and is tried on each line. Documents such as PDF are
searched as their text, and a hit names its place, as in [page 3]. Binary
content is skipped. In a table, URI is the page that has the line. Finding
nothing is no failure: the exit code is 1 only if the search is incomplete.

` + selectionHelp + `

With --json, each line has "server", "uri", "line", "text", and the byte
offsets "start" and "end" of the first match in it. A document's has
"place", and a line that is only near a match has "context".`,
		Example: `  mcpview grep 'TODO|FIXME' '*.go'
  mcpview grep -C2 deadline docs/ report.pdf
  mcpview grep -il deadline -s https://example.com/mcp
  mcpview grep -l OAuth | mcpview pack --from -`,
		Args:              needs("a regular expression"),
		ValidArgsFunction: a.completeNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			matcher, err := compileSearch(args[0], fixed, ignoreCase)
			if err != nil {
				return err
			}
			own, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			selection.Patterns, selection.LeftOut = own[1:], a.noteLeftOut
			query, form := search.Query{Matcher: matcher, FirstOnly: urisOnly}, bundle.AsText
			if !cmd.Flags().Changed("before-context") {
				before = around
			}
			if !cmd.Flags().Changed("after-context") {
				after = around
			}
			if !urisOnly {
				query.Before, query.After = int(before), int(after)
			}
			if raw {
				form = bundle.Raw
			}
			return a.grep(cmd.Context(), selection, query, form)
		},
	}
	addWhereFlag(cmd, &selection)
	cmd.Flags().BoolVarP(&ignoreCase, "ignore-case", "i", false, "match capital and small letters alike")
	cmd.Flags().BoolVarP(&fixed, "fixed-strings", "F", false, "take REGEX as plain text")
	cmd.Flags().BoolVarP(&urisOnly, "uris", "l", false, "print only the URIs that have a match")
	cmd.Flags().Uint16VarP(&around, "context", "C", 0, "print `N` lines before and after each match")
	cmd.Flags().Uint16VarP(&before, "before-context", "B", 0, "print `N` lines before each match")
	cmd.Flags().Uint16VarP(&after, "after-context", "A", 0, "print `N` lines after each match")
	cmd.Flags().BoolVar(&raw, "raw", false, rawUsage)
	// Fingers type these, and each asks for what happens anyway.
	for name, letter := range map[string]string{"line-number": "n", "recursive": "r", "extended-regexp": "E"} {
		cmd.Flags().BoolP(name, letter, true, "")
		cmd.Flags().Lookup(name).Hidden = true
	}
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

func (a *app) grep(ctx context.Context, selection workspace.Selection, query search.Query, form bundle.Form) error {
	a.progress.start("Searching")
	defer a.progress.stop()
	run := a.workspace.Search(ctx, selection, query, form)
	printer, tally := hitPrinter{app: a, query: query}, searchTally{converted: map[string]int{}}
	for result := range run.Results(ctx) {
		tally.add(result)
		a.progress.count(tally.done, run.Total())
		unsearched := bundle.Unsearched(result)
		if unsearched == nil && len(result.Hits) == 0 {
			continue
		}
		var err error
		a.progress.aside(func() {
			err = printer.print(result)
			a.warn(unsearched)
		})
		if err != nil {
			return err
		}
	}
	a.progress.stop()
	for _, line := range tally.report() {
		a.note(line)
	}
	return run.Finish(ctx)
}

// searchTally counts the resources that were not searched as they are.
type searchTally struct {
	done, binary int
	// converted counts the documents of each format.
	converted map[string]int
	// undecoded names those whose encoding is unknown.
	undecoded []string
}

func (t *searchTally) add(result grepResult) {
	if result.Last {
		t.done++
	}
	if result.Binary && result.Skipped == "" {
		t.binary++
	}
	if result.Converted != "" {
		t.converted[result.Converted]++
	}
	if result.Undecoded {
		t.undecoded = append(t.undecoded, cmp.Or(result.Source.Name, result.URI))
	}
}

func (t *searchTally) report() (lines []string) {
	var formats []string
	for _, format := range slices.Sorted(maps.Keys(t.converted)) {
		formats = append(formats, content.Number(t.converted[format])+" "+format)
	}
	if formats != nil {
		lines = append(lines, "converted to text and searched: "+strings.Join(formats, ", ")+"; --raw turns that off")
	}
	if t.binary > 0 {
		lines = append(lines, "skipped "+content.Count(t.binary, "resource")+" as binary")
	}
	if len(t.undecoded) > 0 {
		names := content.Few(t.undecoded, 1)
		lines = append(lines, names+": only ASCII could match, since "+withAdvice(content.ErrUnknownEncoding))
	}
	return lines
}
