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

func (h hit) spot() spot { return spot{int(h.row), int(h.from)} }

type search struct {
	query string
	from  spot
	// jump is set until the cursor has gone to the first hit after from.
	jump bool
	run  *searchRun
	job  feed.Job
	// hits are in order, and belong to searched.
	hits     []hit
	searched *page.Page
	current  int
	byRegexp bool
}

type searchRun struct {
	page *page.Page
	done bool
}

func (s *search) clear() {
	s.ask("")
	*s = search{}
}

// ask changes the query. The old hits stay on the screen until there are new ones.
func (s *search) ask(query string) {
	s.job.Stop()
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
	ctx, searched, query, row := s.job.Restart(context.Background()), l.page, s.query, min(s.from.row, l.page.Len())
	s.run = &searchRun{page: searched}
	return func() tea.Msg {
		hits, byRegexp := find(ctx, searched, query, row)
		return feed.Then(ctx, func() tea.Cmd { return m.found(hits, byRegexp) })()
	}
}

func (m *Model) found(hits []hit, byRegexp bool) tea.Cmd {
	l, s := m.active(), &m.search
	s.run.done, s.hits, s.searched, s.byRegexp = true, hits, s.run.page, byRegexp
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
