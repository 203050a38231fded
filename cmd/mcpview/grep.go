package main

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
)

func init() { register(newGrepCommand) }

func newGrepCommand(a *app) *cobra.Command {
	var ignoreCase, fixed, urisOnly bool
	cmd := &cobra.Command{
		Use:   "grep REGEX [PATTERN...] [-- COMMAND...]",
		Short: "Search the content of resources",
		Long: `Print each line that matches as URI:LINE:TEXT, in listing order.

REGEX has Go's RE2 syntax and is tried on each line. Binary content is skipped.
Finding nothing is not a failure: the exit code is 1 only if something could
not be listed or read.

` + patternHelp + `

With --json, each line has "server", "uri", "line", "text", and the byte
offsets "start" and "end" of the first match in it.`,
		Example: `  mcpview grep 'TODO|FIXME' 'file://**/*.go'
  mcpview grep -il deadline -s https://example.com/mcp
  mcpview grep -l OAuth | mcpview pack --from -`,
		Args:              needs("a regular expression"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			expression, err := compileSearch(args[0], fixed, ignoreCase)
			if err != nil {
				return err
			}
			conns, words, err := a.connect(cmd, args)
			if err != nil {
				return err
			}
			a.progress.start("Searching")
			defer a.progress.stop()
			items, listErr := a.matchItems(cmd.Context(), conns, words[1:])
			done := 0
			a.progress.count(done, len(items))
			for searched := range bundle.Grep(cmd.Context(), expression, slices.Values(items)) {
				done++
				a.progress.count(done, len(items))
				if searched.Err == nil && len(searched.Hits) == 0 && searched.Missing == "" {
					continue
				}
				a.progress.aside(func() {
					a.warn(searched.Err)
					if searched.Missing != "" {
						a.note(content.Safe(searched.Item.Label() + ": " + searched.Missing))
					}
					err = a.printHits(searched, urisOnly)
				})
				if err != nil {
					return err
				}
			}
			return errors.Join(listErr, cmd.Context().Err())
		},
	}
	cmd.Flags().BoolVarP(&ignoreCase, "ignore-case", "i", false, "match capital and small letters alike")
	cmd.Flags().BoolVarP(&fixed, "fixed-strings", "F", false, "take REGEX as plain text")
	cmd.Flags().BoolVarP(&urisOnly, "uris", "l", false, "print only the URIs that have a match")
	return cmd
}

func compileSearch(text string, fixed, ignoreCase bool) (*regexp.Regexp, error) {
	if fixed {
		text = regexp.QuoteMeta(text)
	}
	if _, err := syntax.Parse(text, syntax.Perl); err != nil {
		return nil, usageError("%v; -F searches for plain text", err)
	}
	if ignoreCase {
		text = "(?i)" + text
	}
	return regexp.Compile(text)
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

func (a *app) printHits(searched bundle.Searched, urisOnly bool) error {
	if len(searched.Hits) == 0 {
		return nil
	}
	resource := resourceLine{searched.Item.Server(), searched.Item.Resource.URI}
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
			text = content.SafeText(text[:hit.Start]) + a.styled(styleRed, content.SafeText(text[hit.Start:hit.End])) + content.SafeText(text[hit.End:])
		}
		out.WriteString(uri + ":" + a.styled(styleGreen, strconv.Itoa(hit.Line)) + ":" + text + "\n")
	}
	_, err := a.stdout.WriteString(out.String())
	return err
}
