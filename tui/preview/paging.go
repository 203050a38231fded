package preview

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/preview/views"
)

const (
	// maxPages and maxPagedBytes bound a table's pages, since all are laid out together.
	maxPages, maxPagedBytes = 50, 32_000_000
	// pagingScreensAhead is how near the end of a table the screen comes before the next page is read.
	pagingScreensAhead = 3
)

// laterPage is a page of a table after the first, which is the document itself.
type laterPage struct {
	uri string
	// following runs while the page is kept live.
	following feed.Job
	// reading is nil until the page has been read.
	reading *resource.Reading
	err     error
}

// nextPageOf returns the URI of the page after a reading, or "".
func nextPageOf(reading *resource.Reading) string {
	if reading == nil || len(reading.Parts) != 1 || !resource.MayBePartial(reading.Parts[0].Meta) {
		return ""
	}
	return resource.ParseMeta(reading.Parts[0].Meta).Next
}

// paging is the later pages of the document. Each follows the next link of the one before.
type paging struct {
	// second is the first page's next link. It is kept apart because the history ignores a change of _meta alone.
	second string
	pages  []*laterPage
	// returnTo is where the user had left the table. Pages are read until it is reached, or the user moves.
	returnTo *position
}

// linkTo returns the URI that the page at an index should have.
func (p *paging) linkTo(index int) string {
	if index == 0 {
		return p.second
	}
	return nextPageOf(p.pages[index-1].reading)
}

// dropFrom stops following the pages from an index on.
func (p *paging) dropFrom(index int) {
	for _, page := range p.pages[index:] {
		page.following.Stop()
	}
	p.pages = slices.Delete(p.pages, index, len(p.pages))
}

// dropUnlinked drops the pages that the links no longer lead to, as when a table has shrunk.
func (p *paging) dropUnlinked() {
	for i, page := range p.pages {
		if page.uri != p.linkTo(i) {
			p.dropFrom(i)
			return
		}
	}
}

// readings returns the pages that have been read.
func (p *paging) readings() (readings []*resource.Reading) {
	for _, page := range p.pages {
		if page.reading != nil {
			readings = append(readings, page.reading)
		}
	}
	return readings
}

func (p *paging) isFull() bool {
	size := 0
	for _, reading := range p.readings() {
		size += reading.Size()
	}
	return len(p.pages)+1 >= maxPages || size >= maxPagedBytes
}

// unreadPage is the URI of the first page that is not on the screen, or "".
func (m *Model) unreadPage() string {
	if l := m.activeLayer(); m.past != nil || !l.ready() || !l.page.Paged {
		return ""
	}
	return m.paging.linkTo(len(m.paging.readings()))
}

// stopsShort reports whether a table has further pages that will not be added to it.
func (m *Model) stopsShort() bool {
	return (m.paging.isFull() || m.doc.FollowPage == nil) && m.unreadPage() != ""
}

// pageOnIfNeeded starts to follow the next page once the screen is near the end of the last.
func (m *Model) pageOnIfNeeded() tea.Cmd {
	l, p := &m.newest, &m.paging
	isNearEnd := p.returnTo != nil || l.top.row+pagingScreensAhead*m.height >= l.rowCount()
	if m.doc.FollowPage == nil || l.partial || !isNearEnd {
		return nil
	}
	uri := m.unreadPage()
	isLoop := uri == m.doc.URI || slices.ContainsFunc(p.pages, func(page *laterPage) bool { return page.uri == uri })
	if uri == "" || isLoop || len(l.laterPages) != len(p.pages) || p.isFull() {
		return nil
	}
	page := &laterPage{uri: uri}
	p.pages = append(p.pages, page)
	return m.followPage(page)
}

func (m *Model) followPage(page *laterPage) tea.Cmd {
	ctx := page.following.Restart(context.Background())
	return feed.Follow(ctx, m.doc.FollowPage(ctx, page.uri), func(update resource.Update) tea.Cmd {
		page.err = update.Err
		if update.Reading == nil || len(update.Reading.Parts) != 1 || update.Reading.Equal(page.reading) {
			return nil
		}
		page.reading = update.Reading
		m.paging.dropUnlinked()
		return m.loadNewVersion(&m.newest)
	})
}

// followNearPages keeps only the pages around the screen live, or each write to a table would have all read again.
// A filter may show a row of any page, so it keeps all live.
func (m *Model) followNearPages() tea.Cmd {
	l := &m.newest
	if !l.ready() || l.empty() {
		return nil
	}
	// Pages are taken to be of one size. The first is the document, so index -1.
	indexOf := func(row int) int { return row*(len(l.laterPages)+1)/l.rowCount() - 1 }
	first, last := indexOf(l.top.row)-1, indexOf(l.top.row+m.height)+1
	var cmds []tea.Cmd
	for i, page := range m.paging.pages {
		isNear := page.reading == nil || l.page.Paged && (m.filter != "" || i >= first && i <= last)
		if !isNear {
			page.following.Stop()
		} else if !page.following.Running() {
			cmds = append(cmds, m.followPage(page))
		}
	}
	return tea.Batch(cmds...)
}

// returnToPlace moves as near to where the user had left a table as its rows reach.
func (m *Model) returnToPlace() {
	l, p := &m.newest, &m.paging
	if p.returnTo == nil || !l.ready() || l.partial {
		return
	}
	if l.page.Paged {
		l.top, l.cursor = p.returnTo.top, p.returnTo.cursor
	}
	if p.returnTo.cursor.row < l.rowCount() || m.unreadPage() == "" {
		p.returnTo = nil
	}
}

func (l *layer) rowCount() int {
	if l.page == nil {
		return 0
	}
	return l.page.Len()
}

// pagingStatus says whether more rows follow those that have been read, or why they cannot be read.
func (m *Model) pagingStatus() (text string, failed bool) {
	for _, page := range m.paging.pages {
		if page.err != nil {
			return "a later page failed: " + page.err.Error(), true
		}
	}
	switch {
	case m.unreadPage() == "":
		return "", false
	case len(m.paging.pages) > len(m.paging.readings()):
		return "reading more…", false
	case m.stopsShort():
		return "more in the next part", false
	}
	return "more below", false
}

// withLaterPages returns the input of a table that has the rows of all its pages.
func (r *request) withLaterPages(in *views.Input) *views.Input {
	parts := make([]resource.Part, len(r.laterPages))
	for i, reading := range r.laterPages {
		parts[i] = reading.Parts[0]
	}
	return in.WithPages(parts)
}

// pagedChanges compares a table of several pages with the one on the screen, since the history has only first pages.
func (r *request) pagedChanges(ctx context.Context, current rendering) []views.Change {
	old := r.onScreen
	if old == nil || old.partial || old.view != current.view || old.delimiter != current.delimiter {
		return nil
	}
	shared := min(len(old.laterPages), len(r.laterPages))
	if old.reading == r.reading && slices.Equal(old.laterPages[:shared], r.laterPages[:shared]) {
		return old.changes // reading on is no change
	}
	return changedRows(ctx, old.page, current.page)
}
