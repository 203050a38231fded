package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/tokensum"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

const tokenBarCells = 10

// tokenCounts has the count of each resource that has content.
type tokenCounts map[*resource.Resource]tokensum.Sum

// printTokens is ls --tokens. It reports errors after the counts, where they will be seen.
func (a *app) printTokens(ctx context.Context, pages matchPages, asTree bool) error {
	matches, listingErr := collectMatches(pages)
	isUnnamedPage := func(match workspace.Match) bool { return match.Resource.IsAppPage() && !match.IsNamed() }
	listed := len(matches)
	matches = slices.DeleteFunc(matches, isUnnamedPage)
	if pages := listed - len(matches); pages > 0 {
		a.note("left out " + content.Count(pages, "app page") + ", which no model gets; name one to count it")
	}
	counts, readErr := a.countTokens(ctx, matches)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	defer a.warn(errors.Join(listingErr, readErr))
	if asTree {
		layout := a.layoutOf(matches)
		tree := tokensum.NewTree(layout, func(i int) tokensum.Sum { return counts[layout.Rows[i].Entry] })
		return a.printTokenTree(tree)
	}
	matches = slices.DeleteFunc(matches, func(match workspace.Match) bool { return match.Resource.IsDirectory() })
	slices.SortStableFunc(matches, func(x, y workspace.Match) int {
		return cmp.Compare(counts[y.Resource].Tokens, counts[x.Resource].Tokens)
	})
	if a.onTerminal && !a.json {
		return a.printTokenTable(matches, counts)
	}
	return a.printTokenLines(matches, counts)
}

func (a *app) countTokens(ctx context.Context, matches []workspace.Match) (tokenCounts, error) {
	entries, total := map[*client.Conn][]*resource.Resource{}, 0
	for _, match := range matches {
		if !match.Resource.IsDirectory() {
			entries[match.Conn] = append(entries[match.Conn], match.Resource)
			total++
		}
	}
	conns := a.workspace.Conns()
	for _, conn := range conns {
		if reads := len(entries[conn]); reads > 0 && !tokensum.IsLocal(conn) {
			a.note(fmt.Sprintf("counting tokens takes %s from %s", content.Count(reads, "read"), conn.Name()))
		}
	}
	a.progress.start("Counting")
	defer a.progress.stop()
	counts := make(tokenCounts, total)
	var failures []error
	for _, conn := range conns {
		for result := range tokensum.Read(ctx, conn, entries[conn]) {
			counts[result.Entry] = result.Sum
			failures = append(failures, result.Err)
			a.progress.count(len(counts), total)
		}
	}
	return counts, errors.Join(failures...)
}

func tokenBar(share float64) string {
	return paint.Bar(share, tokenBarCells, themes.Style{}, themes.Style{}).String()
}

// printTokenTree puts the figures in front, where they line up however long the names are.
func (a *app) printTokenTree(tree *tokensum.Tree) error {
	width := len(content.Number(tree.Total.Tokens)) + 1 // and the sign of an estimate or a partial sum
	return a.printLayout(tree.Layout, func(i int) string {
		return fmt.Sprintf("%*s %s ", width, tree.Sum(i).Exact(), a.styled(styleFaint, tokenBar(tree.Share(i))))
	})
}

// printTokenTable needs the largest first.
func (a *app) printTokenTable(matches []workspace.Match, counts tokenCounts) error {
	var rows [][]string
	var total tokensum.Sum
	several := a.hasSeveralServers()
	for _, match := range matches {
		server, sum := "", counts[match.Resource]
		if several {
			server = match.Conn.Name()
		}
		bar := tokenBar(sum.Share(counts[matches[0].Resource]))
		rows = append(rows, []string{sum.Exact(), bar, sizeOf(match.Resource), server, match.Resource.URI})
		total = total.Plus(sum)
	}
	if len(rows) > 1 {
		rows = append(rows, []string{total.Exact(), "in all", "", "", ""})
	}
	return a.printTable([]column{
		{title: "TOKENS", alignRight: true}, {}, {title: "SIZE", alignRight: true}, {title: "SERVER"}, {title: "URI"},
	}, rows)
}

// printTokenLines prints JSON, or a count and a URI with a tab between them as du does. A resource that could not be
// read has no count.
func (a *app) printTokenLines(matches []workspace.Match, counts tokenCounts) error {
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	for _, match := range matches {
		sum, figure := counts[match.Resource], ""
		if !sum.Partial() {
			figure = strconv.Itoa(sum.Tokens)
		}
		line := figure + "\t" + content.Safe(match.Resource.URI)
		if a.json {
			entry := lenient.Value(withServer(match.Resource.JSON(), match.Conn.Name())).Object()
			entry = entry.With("tokens", lenient.Value(cmp.Or(figure, "null")))
			if sum.Estimated {
				entry = entry.With("estimated", "true")
			}
			line = a.safeJSON(string(entry.Value()))
		}
		_, _ = out.WriteString(line + "\n") // Flush returns the first error.
	}
	return out.Flush()
}
