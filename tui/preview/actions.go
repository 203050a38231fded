package preview

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

// Do carries out a key's action.
func (m *Model) Do(action keys.Action) tea.Cmd {
	if m.doc.Reading == nil {
		return nil
	}
	return tea.Batch(m.do(action), m.settle())
}

// do handles the actions that need no page, and passes on the rest once there is one.
func (m *Model) do(action keys.Action) tea.Cmd {
	switch action {
	case keys.NextView:
		return m.nextView()
	case keys.NextPart:
		return m.stepPart(1)
	case keys.PreviousPart:
		return m.stepPart(-1)
	case keys.ShowDiff:
		return m.toggleDiff()
	case keys.OlderVersion:
		return m.stepVersion(-1)
	case keys.NewerVersion:
		return m.stepVersion(1)
	case keys.ToggleWrap:
		return m.toggleWrap()
	case keys.FollowEnd:
		m.toggleFollow()
	case keys.FindText, keys.GoToLine:
		m.openPrompt(action)
	case keys.MarkLines:
		return m.mark()
	default:
		return m.whenReady(action == keys.Bottom, func(l *layer) tea.Cmd { return m.doInPage(l, action) })
	}
	return nil
}

// whenReady calls do now or, if its page has yet to arrive, then. With whole, the page's start is not enough.
func (m *Model) whenReady(whole bool, do func(*layer) tea.Cmd) tea.Cmd {
	const maxDeferred = 16
	switch l := m.active(); {
	case l.ready() && (!whole || !l.partial):
		m.deferred = nil
		if !l.empty() {
			return do(l)
		}
	case l.job != nil && len(m.deferred) < maxDeferred:
		m.deferred = append(m.deferred, func() tea.Cmd { return m.whenReady(whole, do) })
	}
	return nil
}

func (m *Model) doInPage(l *layer, action keys.Action) tea.Cmd {
	if rows, moves := action.Distance(l.rows); moves {
		m.leaveEnd(rows)
		l.move(rows)
		return nil
	}
	switch action {
	case keys.Left:
		l.leftward()
	case keys.Right:
		l.rightward()
	case keys.Open:
		return m.open(l)
	case keys.NextLink:
		return m.nextLink(l)
	case keys.FindNext:
		return m.stepHit(1)
	case keys.FindPrevious:
		return m.stepHit(-1)
	case keys.SelectLines:
		m.toggleSelection(l)
	case keys.FoldJSON, keys.UnfoldJSON:
		l.folds.setAll(action == keys.FoldJSON, l.page.Len())
	case keys.CopyPath:
		if l.page.Outline == nil {
			return notice.Fail(errors.New("only the JSON view has paths"))
		}
		return send(CopyMsg{Text: l.page.Outline.Path(l.cursor.row), What: "the path"})
	}
	return nil
}

// Offers is false for those of the pane's actions that the content gives no use, for choosing hints.
func (m *Model) Offers(action keys.Action) bool {
	switch l := m.front(); action {
	case keys.NextPart, keys.PreviousPart:
		return m.doc.Reading != nil && partCount(m.doc.Reading) > 1
	case keys.ShowDiff, keys.OlderVersion, keys.NewerVersion:
		return m.Versions(m.doc.Key) > 1
	case keys.FindNext, keys.FindPrevious:
		return len(m.search.hits) > 0
	case keys.CopyPath, keys.FoldJSON, keys.UnfoldJSON:
		return l.page != nil && l.page.Outline != nil
	}
	return true
}

func send(msg tea.Msg) tea.Cmd { return func() tea.Msg { return msg } }

// Scroll moves the screen by rows.
func (m *Model) Scroll(rows int) tea.Cmd {
	return tea.Batch(m.whenReady(false, func(l *layer) tea.Cmd {
		m.leaveEnd(rows)
		l.scroll(rows)
		return nil
	}), m.settle())
}

// Click puts the cursor on a row. A second click there opens the URI under it, or folds.
func (m *Model) Click(x, y int) tea.Cmd {
	l := m.active()
	if !l.ready() {
		return nil
	}
	spots, row := l.inSight(), y-len(m.banners(l))-m.headerRows(l)
	if row < 0 || row >= len(spots) {
		return nil
	}
	again, chosen := l.cursor == spots[row], m.link
	m.leaveEnd(-1)
	l.cursor, m.link = spots[row], m.linkAt(l, spots[row], x-gutterWidth(l.page))
	var opened tea.Cmd
	if again && m.link == nil && l.folds.foldable(l.cursor.row) {
		l.folds.toggle(l.cursor.row)
	} else if chosen != nil && m.link != nil && *chosen == *m.link {
		opened = m.open(l)
	}
	return tea.Batch(opened, m.settle())
}

// leaveEnd is told of each move: going up pauses following, and going to the end resumes it.
func (m *Model) leaveEnd(rows int) {
	m.link = nil
	switch {
	case m.past != nil:
	case rows < 0 && m.follow == followingEnd:
		m.follow = followPaused
	case rows >= toTheEnd && m.follow == followPaused:
		m.follow = followingEnd
	}
}

func (m *Model) toggleFollow() {
	if m.follow == followingEnd {
		m.follow = notFollowing
		return
	}
	m.leavePast()
	m.follow = followingEnd
}

func (m *Model) toggleWrap() tea.Cmd {
	if l := m.front(); l.page != nil && l.page.Grid {
		return notice.Say("This view scrolls sideways, and is not wrapped")
	}
	if m.wrap = !m.wrap; m.wrap {
		return notice.Say("Long lines wrap")
	}
	return notice.Say("Long lines scroll sideways")
}

func (m *Model) nextView() tea.Cmd {
	if m.past != nil && m.past.diff {
		return m.toggleDiff()
	}
	// Stepping starts from what is shown, which is not what was asked for if that declined or failed.
	if l := m.active(); l.ready() {
		m.view, m.viewStep = l.view, 0
	}
	m.viewStep++
	return m.reload()
}

func (m *Model) stepPart(step int) tea.Cmd {
	count := partCount(m.doc.Reading)
	if count == 1 {
		return notice.Say("There is only one part")
	}
	m.part, m.view, m.viewStep = (m.part+step+count)%count, "", 0
	return m.reload()
}

// reload starts again at the top of another view or part.
func (m *Model) reload() tea.Cmd {
	m.anchor, m.link, m.deferred = nil, nil, nil
	m.live.destination = &position{}
	live := m.load(&m.live)
	if m.past == nil {
		return live
	}
	m.past.destination = &position{}
	return tea.Batch(live, m.load(&m.past.layer))
}

func (v *viewport) slideStep() int { return max(v.columns/4, 1) }

func (v *viewport) leftward() {
	switch row := v.cursor.row; {
	case v.left > 0:
		v.slide(-v.slideStep())
	case v.folds.foldable(row) && !v.folds.closed(row):
		v.folds.toggle(row)
	case v.body.Outline != nil:
		if parents := v.body.Outline.Parents(row); len(parents) > 0 {
			v.jump(spot{row: parents[len(parents)-1]})
		}
	}
}

func (v *viewport) rightward() {
	if v.folds.closed(v.cursor.row) {
		v.folds.toggle(v.cursor.row)
	} else if !v.wraps {
		v.slide(v.slideStep())
	}
}
