package preview

import (
	"context"
	"sort"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// maxHits is how many matches are kept, counting from the cursor.
const maxHits = 200_000

// hit is a stretch of a row. It is empty if the match is in text that the row has shortened.
type hit struct{ row, from, to int32 }

func (h hit) screenRow() screenRow { return screenRow{int(h.row), int(h.from)} }

// search is the query and its hits.
type search struct {
	query string
	from  screenRow
	// jumpPending is set until the cursor has gone to the first hit after from.
	jumpPending bool
	run         *searchRun
	job         feed.Job
	// hits are in order, and belong to searched.
	hits     []hit
	searched *page.Page
	current  int
	byRegexp bool
}

// searchRun is the latest search of a page in the background.
type searchRun struct {
	page *page.Page
	done bool
}

func (s *search) clear() {
	s.setQuery("")
	*s = search{}
}

// setQuery changes the query. The old hits stay on the screen until there are new ones.
func (s *search) setQuery(query string) {
	s.job.Stop()
	s.query, s.jumpPending, s.run = query, true, nil
	if query == "" {
		s.hits = nil
	}
}

func (s *search) busy() bool { return s.query != "" && (s.run == nil || !s.run.done) }

// firstFrom is the index of the first hit that is not before a row of the screen.
func (s *search) firstFrom(from screenRow) int {
	return sort.Search(len(s.hits), func(i int) bool { return s.hits[i].screenRow().compare(from) >= 0 })
}

// searchIfNeeded searches the page on the screen if that has not been done. A
// search under way is finished first, or in content that keeps changing none would ever end.
func (m *Model) searchIfNeeded() tea.Cmd {
	l, s := m.activeLayer(), &m.search
	if s.query == "" || !l.ready() || l.partial || s.run != nil && (s.run.page == l.page || !s.run.done) {
		return nil
	}
	if !s.jumpPending {
		s.from = l.top
	}
	ctx, searched, query, row := s.job.Restart(context.Background()), l.page, s.query, min(s.from.row, l.page.Len())
	s.run = &searchRun{page: searched}
	return func() tea.Msg {
		hits, byRegexp := find(ctx, searched, query, row)
		return feed.Then(ctx, func() tea.Cmd { return m.receiveHits(hits, byRegexp) })()
	}
}

func (m *Model) receiveHits(hits []hit, byRegexp bool) tea.Cmd {
	l, s := m.activeLayer(), &m.search
	s.run.done, s.hits, s.searched, s.byRegexp = true, hits, s.run.page, byRegexp
	s.current = max(min(s.current, len(s.hits)-1), 0)
	if s.jumpPending && len(s.hits) > 0 && l.ready() {
		m.showHit(l, s.firstFrom(s.from))
	}
	s.jumpPending = false
	return m.afterChange()
}

func (m *Model) stepHit(step int) tea.Cmd {
	l, s := m.activeLayer(), &m.search
	switch {
	case s.query == "":
		return notice.Say("Nothing has been searched for")
	case len(s.hits) == 0:
	case l.nearestRow(s.hits[s.current].screenRow()) == l.cursor:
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
	m.updateFollowing(-1)
	l.jump(h.screenRow())
	if s.searched == l.page && !l.scrollSidewaysTo(int(h.from), int(h.to)) {
		m.wrap = true
		m.layOut()
		l.jump(h.screenRow())
	}
}

// paint marks the hits on a row.
func (s *search) paint(row int, canvas page.Canvas) {
	first := max(s.firstFrom(screenRow{row, canvas.From})-1, 0) // the hit before may reach into the canvas
	end := s.firstFrom(screenRow{row, canvas.To()})
	for i := first; i < end; i++ {
		look := page.Found
		if i == s.current {
			look = page.Current
		}
		if h := s.hits[i]; int(h.row) == row {
			canvas.Fill(int(h.from), int(h.to), look)
		}
	}
}

func (s *search) summary() string {
	switch {
	case s.query == "":
		return ""
	case s.busy() && (s.jumpPending || len(s.hits) == 0):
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
