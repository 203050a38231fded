package preview

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview/views"
)

// Do carries out a key's action.
func (m *Model) Do(action keys.Action) tea.Cmd {
	if m.doc.Reading == nil {
		return nil
	}
	return tea.Batch(m.do(action), m.afterChange())
}

// do handles the actions that need no page. The others wait until there is one.
func (m *Model) do(action keys.Action) tea.Cmd {
	switch action {
	case keys.NextView:
		return m.nextView()
	case keys.NextPart:
		return m.stepPart(1)
	case keys.PreviousPart:
		return m.stepPart(-1)
	case keys.NextDelimiter:
		return m.nextDelimiter()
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
	case keys.FindText, keys.GoToLine, keys.FilterLines:
		m.openPrompt(action)
	case keys.MarkLines:
		return m.mark()
	default:
		return m.whenReady(action == keys.Bottom, func(l *layer) tea.Cmd { return m.doInPage(l, action) })
	}
	return nil
}

// whenReady calls do now, or when the page has arrived. If whole is set, it waits for more than the page's head.
func (m *Model) whenReady(whole bool, do func(*layer) tea.Cmd) tea.Cmd {
	const maxDeferred = 16
	switch l := m.activeLayer(); {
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
		m.updateFollowing(rows)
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

// Offers reports whether an action is of use for the content on the screen. It decides which hints are shown.
func (m *Model) Offers(action keys.Action) bool {
	switch l := m.drawnLayer(); action {
	case keys.NextPart, keys.PreviousPart:
		return m.doc.Reading != nil && m.partCount(m.doc.Reading) > 1 || action == keys.NextPart && m.stopsShort()
	case keys.NextDelimiter:
		return l.page != nil && l.page.Delimiter != 0 || m.delimiter != 0
	case keys.FilterLines:
		return l.page != nil && l.page.Image == nil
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

func (m *Model) toggleWrap() tea.Cmd {
	if l := m.drawnLayer(); l.page != nil && l.page.Grid {
		return notice.Say("This view scrolls sideways, and is not wrapped")
	}
	m.wrap = !m.wrap
	if m.wrap {
		return notice.Say("Long lines wrap")
	}
	return notice.Say("Long lines scroll sideways")
}

func (m *Model) nextView() tea.Cmd {
	if m.past != nil && m.past.diff {
		return m.toggleDiff()
	}
	// The view on the screen is not the one asked for if that declined or failed. Step from the one on the screen.
	if l := m.activeLayer(); l.ready() {
		m.view, m.viewStep = l.view, 0
	}
	m.viewStep++
	return m.reload()
}

func (m *Model) stepPart(step int) tea.Cmd {
	count := m.partCount(m.doc.Reading)
	if next := m.unreadPage(); next != "" && step > 0 {
		return send(OpenMsg{URI: next})
	}
	if count == 1 {
		return notice.Say("There is only one part")
	}
	m.part, m.view, m.viewStep = (m.part+step+count)%count, "", 0
	return m.reload()
}

func (m *Model) nextDelimiter() tea.Cmd {
	current := m.delimiter
	if l := m.activeLayer(); current == 0 && l.ready() {
		current = l.page.Delimiter
	}
	if current == 0 {
		return notice.Say("Only a table of CSV or TSV has a delimiter")
	}
	m.delimiter, m.view, m.viewStep = views.NextDelimiter(current), "", 0
	return m.reload()
}

// reload starts again at the top of another view or part.
func (m *Model) reload() tea.Cmd {
	m.selectionStart, m.link, m.deferred, m.paging.returnTo = nil, nil, nil, nil
	m.newest.pendingPosition = &position{}
	live := m.load(&m.newest)
	if m.past == nil {
		return live
	}
	m.past.pendingPosition = &position{}
	return tea.Batch(live, m.load(&m.past.layer))
}
