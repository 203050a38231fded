package preview

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/notice"
)

func (m *Model) toggleSelection(l *layer) {
	if m.selectionStart != nil {
		m.selectionStart = nil
		return
	}
	m.updateFollowing(-1)
	m.selectionStart = new(l.cursor.row)
}

// selected returns the first and last selected rows, with all that is folded into them.
func (m *Model) selected() (first, last int, ok bool) {
	l := m.activeLayer()
	if m.selectionStart == nil || !l.ready() || l.empty() {
		return 0, 0, false
	}
	anchor := l.folds.visible(min(*m.selectionStart, l.page.Len()-1))
	return min(anchor, l.cursor.row), l.folds.last(max(anchor, l.cursor.row)), true
}

// Selection returns a function, which may be slow, that gives the selected lines. It is nil if there are none.
func (m *Model) Selection() func() string {
	first, last, ok := m.selected()
	if !ok {
		return nil
	}
	shown := m.activeLayer().page
	if shown.CopyText != nil {
		return func() string { return shown.CopyText(first, last) }
	}
	return func() string { return shown.Join(first, last) }
}

// mark asks for the selected source lines to be marked, and refuses where it cannot be sure which they are.
func (m *Model) mark() tea.Cmd {
	key, l := m.doc.Key, m.activeLayer()
	first, last, ok := m.selected()
	switch {
	case !ok:
		return send(MarkMsg{Key: key})
	case m.past != nil || l.reading != m.doc.Reading:
		return notice.Fail(errors.New("lines are marked in the newest version: go back to it first"))
	case partCount(l.reading) > 1 || l.part > 0 || isPrompt(l.reading):
		return notice.Fail(errors.New("content of several parts is marked whole: clear the selection first"))
	case l.wholeRow(last)-l.wholeRow(first) != last-first:
		return notice.Fail(errors.New("the filter hides lines among these: clear it, or select fewer"))
	case l.page.SourceLines == nil:
		const reason = "these rows are not lines of the source: select in the source view, or mark the whole"
		return notice.Fail(errors.New(reason))
	}
	origin := l.page.SourceLines
	m.selectionStart = nil
	return func() tea.Msg {
		from, to := origin(first, last)
		if from == 0 {
			return notice.Failure(errors.New("the selected rows hold nothing of the source"))
		}
		return MarkMsg{Key: key, From: from, To: to}
	}
}
