package preview

import (
	tea "charm.land/bubbletea/v2"
)

// Scroll moves the screen by rows.
func (m *Model) Scroll(rows int) tea.Cmd {
	return tea.Batch(m.whenReady(false, func(l *layer) tea.Cmd {
		m.updateFollowing(rows)
		l.scroll(rows)
		return nil
	}), m.afterChange())
}

// Click puts the cursor on a row. A second click there opens the URI under it, or folds.
func (m *Model) Click(x, y int) tea.Cmd {
	l := m.activeLayer()
	if !l.ready() {
		return nil
	}
	rows, row := l.visibleRows(), y-len(m.banners(l))-m.headerRows(l)
	if row < 0 || row >= len(rows) {
		return nil
	}
	again, chosen := l.cursor == rows[row], m.link
	m.updateFollowing(-1)
	l.cursor, m.link = rows[row], m.linkAt(l, rows[row], x-gutterWidth(l.page))
	var opened tea.Cmd
	if again && m.link == nil && l.folds.foldable(l.cursor.row) {
		l.folds.toggle(l.cursor.row)
	} else if chosen != nil && m.link != nil && *chosen == *m.link {
		opened = m.open(l)
	}
	return tea.Batch(opened, m.afterChange())
}
