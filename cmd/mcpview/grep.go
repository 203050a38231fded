package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/search"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// serverPatience is how long the hits of one server wait for those of the servers before it.
const serverPatience = time.Second

func init() { register(newGrepCommand) }

func newGrepCommand(a *app) *cobra.Command {
	var ignoreCase, fixed, urisOnly bool
	cmd := &cobra.Command{
		Use:   "grep REGEX [PATTERN...] [-- COMMAND...]",
		Short: "Search the content of resources",
		Long: `Print each line that matches as URI:LINE:TEXT, in listing order.

REGEX has Go's RE2 syntax and is tried on each line. Binary content is skipped.
All pages of a table are searched, and URI is the page that has the line. After
a second, the hits of several servers are printed as they come.
Finding nothing is not a failure: the exit code is 1 only if something could
not be listed, read or searched in full.

` + patternHelp + `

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
			conns, words, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			return a.grep(cmd.Context(), conns, words[1:], search.Query{Matcher: matcher, FirstOnly: urisOnly})
		},
	}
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

// grep lists and searches each server by itself, so that a mute one holds up no other.
func (a *app) grep(ctx context.Context, conns []*client.Conn, patterns []string, query search.Query) error {
	a.progress.start("Searching")
	defer a.progress.stop()
	var total atomic.Int64
	listErrors := make([]error, len(conns))
	searchServer := func(ctx context.Context, conn *client.Conn) iter.Seq[grepResult] {
		items, err := a.matchItems(ctx, []*client.Conn{conn}, patterns)
		listErrors[slices.Index(conns, conn)] = err
		total.Add(int64(len(items)))
		return search.Run(ctx, query, slices.Values(items))
	}
	done := 0
	for result := range ordered.Merge(ctx, serverPatience, conns, searchServer) {
		if result.Last {
			done++
		}
		a.progress.count(done, int(total.Load()))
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
	return errors.Join(joinListErrors(listErrors), ctx.Err())
}

// joinListErrors joins what matchItems said of each server, less any pattern that only some of them lack.
func joinListErrors(ofServers []error) error {
	var failures []error
	misses := map[string]int{}
	for _, err := range ofServers {
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			failures = append(failures, joined.Unwrap()...)
		} else {
			failures = append(failures, err)
		}
	}
	for _, err := range failures {
		if miss, ok := errors.AsType[unmatched](err); ok {
			misses[miss.pattern]++
		}
	}
	return errors.Join(slices.DeleteFunc(failures, func(err error) bool {
		miss, ok := errors.AsType[unmatched](err)
		return ok && misses[miss.pattern] < len(ofServers)
	})...)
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

func (a *app) printHits(searched grepResult, urisOnly bool) error {
	if len(searched.Hits) == 0 {
		return nil
	}
	resource := resourceLine{searched.Source.Server(), searched.URI}
	if a.json && urisOnly {
		return a.printJSON(resource)
	}
	if a.json {
		for _, hit := range searched.Hits {
			if err := a.printJSON(hitLine{resource, hit.Line, hit.Text, hit.Start, hit.End}); err != nil {
				return err
			}
		}
		return nil
	}

	uri := resource.URI
	if a.onTerminal || hasLineBreak(uri) {
		uri = a.styled(styleCyan, content.Safe(uri))
	}
	if urisOnly {
		_, err := fmt.Fprintln(a.stdout, uri)
		return err
	}
	var out strings.Builder
	for _, hit := range searched.Hits {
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
