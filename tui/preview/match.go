package preview

import (
	"context"
	"regexp"
	"slices"

	textsearch "github.com/mcpview/mcpview/client/search"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// find looks for the query as it is written and, if that is nowhere, as a regular expression.
func find(ctx context.Context, p *page.Page, query string, fromRow int) (hits []hit, byRegexp bool) {
	if literal, err := textsearch.Literal(query, textsearch.SmartCase); err == nil {
		hits = scan(ctx, p, fromRow, literal)
	}
	if len(hits) > 0 || regexp.QuoteMeta(query) == query {
		return hits, false
	}
	pattern, err := textsearch.Regexp(query, textsearch.SmartCase)
	if err != nil {
		return nil, false
	}
	return scan(ctx, p, fromRow, pattern), true
}

// scan goes from a row to the end and then from the start, so that if there are too many hits, the nearest are kept.
func scan(ctx context.Context, p *page.Page, fromRow int, matcher *textsearch.Matcher) []hit {
	var after, before []hit
	collect := func(hits *[]hit, first, end int) {
		for row, line := range p.Rows(first, end) {
			room := maxHits - len(after) - len(before)
			if room == 0 || ctx.Err() != nil {
				return
			}
			matches := slices.DeleteFunc(matcher.Find(line, room), func(m []int) bool { return m[0] == m[1] })
			if len(matches) > 0 && p.FullLine != nil {
				matches = matcher.Find(p.Line(row), room)
				if len(matches) == 0 {
					matches = [][]int{{0, 0}}
				}
			}
			for _, m := range matches {
				*hits = append(*hits, hit{int32(row), int32(m[0]), int32(m[1])})
			}
		}
	}
	collect(&after, fromRow, p.Len())
	collect(&before, 0, fromRow)
	return append(before, after...)
}
