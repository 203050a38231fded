package preview

import (
	"context"
	"regexp"
	"slices"
	"sort"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// maxHits is how many matches are kept, counting from the cursor.
const maxHits = 200_000

// hit is a stretch of a row. It is empty if the match is in text that the row has shortened.
type hit struct{ row, from, to int32 }

func (h hit) spot() spot { return spot{int(h.row), int(h.from)} }

type search struct {
	query string
	from  spot
	// jump is set until the cursor has gone to the first hit after from.
	jump bool
	run  *searchRun
	// hits are in order, and belong to searched.
	hits     []hit
	searched *page.Page
	current  int
	byRegexp bool
}

type searchRun struct {
	cancel context.CancelFunc
	page   *page.Page
	done   bool
}

type foundMsg struct {
	run      *searchRun
	hits     []hit
	byRegexp bool
}

func (s *search) clear() {
	s.ask("")
	*s = search{}
}

// ask changes the query. The old hits stay on the screen until there are new ones.
func (s *search) ask(query string) {
	if s.run != nil {
		s.run.cancel()
	}
	if s.query, s.jump, s.run = query, true, nil; query == "" {
		s.hits = nil
	}
}

func (s *search) busy() bool { return s.query != "" && (s.run == nil || !s.run.done) }

// firstFrom is the index of the first hit that is not before a spot.
func (s *search) firstFrom(from spot) int {
	return sort.Search(len(s.hits), func(i int) bool { return s.hits[i].spot().compare(from) >= 0 })
}

// keepSearching searches the page on the screen if that has not been done. A
// search under way is finished first, so that one in changing content ends.
func (m *Model) keepSearching() tea.Cmd {
	l, s := m.active(), &m.search
	if s.query == "" || !l.ready() || l.partial || s.run != nil && (s.run.page == l.page || !s.run.done) {
		return nil
	}
	if !s.jump {
		s.from = l.top
	}
	ctx, cancel := context.WithCancel(context.Background())
	run, query, row := &searchRun{cancel: cancel, page: l.page}, s.query, min(s.from.row, l.page.Len())
	s.run = run
	return func() tea.Msg {
		defer cancel()
		hits, byRegexp := find(ctx, run.page, query, row)
		return foundMsg{run, hits, byRegexp}
	}
}

func (m *Model) found(msg foundMsg) tea.Cmd {
	l, s := m.active(), &m.search
	s.run.done, s.hits, s.searched, s.byRegexp = true, msg.hits, msg.run.page, msg.byRegexp
	s.current = max(min(s.current, len(s.hits)-1), 0)
	if s.jump && len(s.hits) > 0 && l.ready() {
		m.showHit(l, s.firstFrom(s.from))
	}
	s.jump = false
	return m.settle()
}

func (m *Model) stepHit(step int) tea.Cmd {
	l, s := m.active(), &m.search
	switch {
	case s.query == "":
		return notice.Say("Nothing has been searched for")
	case len(s.hits) == 0:
	case l.snap(s.hits[s.current].spot()) == l.cursor:
		m.showHit(l, s.current+step)
	default:
		m.showHit(l, s.firstFrom(l.cursor)+min(step, 0))
	}
	return nil
}

func (m *Model) showHit(l *layer, index int) {
	s := &m.search
	s.current = (index + len(s.hits)) % len(s.hits)
	h := s.hits[s.current]
	m.leaveEnd(-1)
	if l.jump(h.spot()); s.searched == l.page && !l.slideTo(int(h.from), int(h.to)) {
		m.wrap = true
		m.arrange()
		l.jump(h.spot())
	}
}

// paint marks the hits on a row.
func (s *search) paint(row int, canvas page.Canvas) {
	for i := max(s.firstFrom(spot{row, canvas.From})-1, 0); i < len(s.hits) && s.hits[i].spot().compare(spot{row, canvas.To()}) < 0; i++ {
		if h := s.hits[i]; int(h.row) == row && i == s.current {
			canvas.Fill(int(h.from), int(h.to), page.Current)
		} else if int(h.row) == row {
			canvas.Fill(int(h.from), int(h.to), page.Found)
		}
	}
}

func (s *search) summary() string {
	switch {
	case s.query == "":
		return ""
	case s.busy() && (s.jump || len(s.hits) == 0):
		return "searching…"
	case len(s.hits) == 0:
		return "no matches"
	}
	summary := content.Number(s.current+1) + "/" + content.Number(len(s.hits))
	if len(s.hits) == maxHits {
		summary += "+"
	}
	if s.byRegexp {
		return "regex · " + summary
	}
	return summary
}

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
