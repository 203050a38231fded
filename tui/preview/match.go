package preview

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/tui/preview/page"
)

// find looks for the query as it is written and, if that is nowhere, as a
// regular expression. Case matters only if the query has a capital.
func find(ctx context.Context, p *page.Page, query string, fromRow int) (hits []hit, byRegexp bool) {
	hits = scan(ctx, p, fromRow, literalMatcher(query))
	if len(hits) > 0 || regexp.QuoteMeta(query) == query {
		return hits, false
	}
	if letters := regexp.MustCompile(`\\[pP]\{\w*\}|\\.`).ReplaceAllString(query, ""); letters == strings.ToLower(letters) {
		query = "(?i)" + query
	}
	pattern, err := regexp.Compile(query)
	if err != nil {
		return nil, false
	}
	return scan(ctx, p, fromRow, pattern.FindAllStringIndex), true
}

// matcher returns the starts and ends of up to limit matches.
type matcher func(line string, limit int) [][]int

// literalMatcher is many times faster than a regular expression that ignores case.
func literalMatcher(query string) matcher {
	ignoreCase := query == strings.ToLower(query)
	slowly := regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(query, "")))
	return func(line string, limit int) (matches [][]int) {
		folded := line
		if ignoreCase {
			folded = strings.ToLower(line)
		}
		if len(folded) != len(line) && strings.Contains(folded, query) {
			return slowly.FindAllStringIndex(line, limit) // offsets in folded are not those of line
		}
		for at := 0; len(matches) < limit; {
			next := strings.Index(folded[at:], query)
			if next < 0 {
				break
			}
			at += next + len(query)
			matches = append(matches, []int{at - len(query), at})
		}
		return matches
	}
}

// scan goes from a row to the end and then from the start, so that the hits that are kept are the next ones.
func scan(ctx context.Context, p *page.Page, fromRow int, match matcher) []hit {
	var after, before []hit
	collect := func(hits *[]hit, first, end int) {
		for row, line := range p.Rows(first, end) {
			room := maxHits - len(after) - len(before)
			if room == 0 || ctx.Err() != nil {
				return
			}
			matches := slices.DeleteFunc(match(line, room), func(m []int) bool { return m[0] == m[1] })
			if len(matches) > 0 && p.Unabridged != nil {
				if matches = match(p.Line(row), room); len(matches) == 0 {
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
