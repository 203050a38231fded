package preview

import (
	"context"
	"regexp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	textsearch "github.com/mcpview/mcpview/client/search"
	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/views"
)

// filtering says how a rendering was cut down to the rows that match a query.
type filtering struct {
	query string
	// matcher is nil if the rows are those that do not match.
	matcher *textsearch.Matcher
	rows    []int32
	whole   rendering
}

// unfiltered returns the rendering with all its rows.
func (r rendering) unfiltered() rendering {
	if r.filtering != nil {
		return r.filtering.whole
	}
	return r
}

// wholeRow returns the place of a row among all the rows.
func (r *rendering) wholeRow(row int) int {
	if r.filtering == nil || len(r.filtering.rows) == 0 {
		return row
	}
	return int(r.filtering.rows[min(row, len(r.filtering.rows)-1)])
}

// newFiltering finds the rows that match as a search would. A leading "!" asks for the others.
func newFiltering(ctx context.Context, p *page.Page, query string) *filtering {
	pattern, inverted := strings.CutPrefix(query, "!")
	f := &filtering{query: query}
	try := func(matcher *textsearch.Matcher, err error) (matched bool) {
		if err != nil {
			return false
		}
		f.matcher, f.rows = matcher, f.rows[:0]
		for row, line := range p.Rows(0, p.Len()) {
			if ctx.Err() != nil {
				break
			}
			matches := pattern != "" && len(matcher.Find(line, 1)) > 0
			matched = matched || matches
			if matches != inverted {
				f.rows = append(f.rows, int32(row))
			}
		}
		return matched
	}
	if !try(textsearch.Literal(pattern, textsearch.SmartCase)) && regexp.QuoteMeta(pattern) != pattern {
		try(textsearch.Regexp(pattern, textsearch.SmartCase))
	}
	if inverted {
		f.matcher = nil
	}
	return f
}

// apply returns a rendering with only the filter's rows, and the change marks of those.
func (f filtering) apply(whole rendering, subset *page.Page) rendering {
	f.whole = whole
	filtered := whole
	filtered.filtering, filtered.page, filtered.changes = &f, subset, nil
	for _, change := range whole.changes {
		change.From, _ = slices.BinarySearch(f.rows, int32(change.From))
		change.To, _ = slices.BinarySearch(f.rows, int32(change.To))
		if change.To > change.From {
			filtered.changes = append(filtered.changes, change)
		}
	}
	return filtered
}

// filtered returns a function that passes on each rendering with only the rows that match the request's filter.
func (r *request) filtered(ctx context.Context, deliver func(rendering)) func(rendering) {
	var (
		f             *filtering
		whole, subset *page.Page
	)
	return func(result rendering) {
		if r.filter == "" || result.page.Image != nil {
			deliver(result)
			return
		}
		if result.page != whole {
			whole, f = result.page, newFiltering(ctx, result.page, r.filter)
			subset = whole.Subset(f.rows)
		}
		result.sourceLine = 0
		deliver(f.apply(result, subset))
	}
}

// filtersSource reports whether the filter is better applied to the source: a record of JSON Lines is one line there.
func (r *request) filtersSource(in *views.Input) bool {
	return r.filter != "" && r.view == "" && r.viewStep == 0 &&
		content.ClassifyJSON(in.Declared, in.Name, in.Text) == content.JSONLines
}

// paint underlines the matches in the visible piece of a row, which keep their colours.
func (f *filtering) paint(line string, canvas page.Canvas) {
	const reach, most = 256, 200
	if f.matcher == nil {
		return
	}
	from := max(canvas.From-reach, 0)
	for _, match := range f.matcher.Find(line[from:min(canvas.To()+reach, len(line))], most) {
		for at := max(from+match[0], canvas.From); at < min(from+match[1], canvas.To()); at++ {
			canvas.Looks[at-canvas.From] |= page.Underline
		}
	}
}

func (f *filtering) summary() string {
	return content.Number(len(f.rows)) + " of " + content.Count(f.whole.page.Len(), "line")
}

// setFilter shows only the rows that match a query, or all if it is empty.
func (m *Model) setFilter(query string) tea.Cmd {
	if query == "" {
		m.clearFilter()
		return nil
	}
	m.filter = query
	return m.reload()
}

// clearFilter brings back all rows at once, around the one that the cursor is on.
func (m *Model) clearFilter() {
	m.filter, m.selectionStart, m.link = "", nil, nil
	m.newest.showAllRows()
	if m.past != nil {
		m.past.showAllRows()
	}
}

func (l *layer) showAllRows() {
	if l.filtering == nil {
		return
	}
	place := position{cursor: screenRow{row: l.wholeRow(l.cursor.row)}, left: l.left, centre: true}
	l.rendering = l.unfiltered()
	l.open(l.page, place)
}
