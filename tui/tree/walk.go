package tree

import (
	"slices"
)

// scrollMargin is how many rows stay in sight beyond the cursor.
const scrollMargin = 3

// count is the number of rows, with those that are folded away.
func (m *Model) count() int {
	if m.list != nil {
		return len(m.list.Rows)
	}
	return len(m.newest.Rows)
}

// rowAt turns a position of the cursor into an index in Layout.
func (m *Model) rowAt(at int) int {
	if m.list != nil {
		return int(m.list.Rows[at])
	}
	return at
}

// step returns the next row on screen in a direction, +1 or -1.
func (m *Model) step(at, direction int) (int, bool) {
	switch {
	case direction < 0:
		return m.visibleRow(at - 1), at > 0
	case m.list == nil && m.folded(at):
		at = int(m.newest.Rows[at].Group.End)
	default:
		at++
	}
	return at, at < m.count()
}

// walk returns up to limit rows beyond at, nearest first.
func (m *Model) walk(at, direction, limit int) []int {
	var rows []int
	for at, ok := m.step(at, direction); ok && len(rows) < limit; at, ok = m.step(at, direction) {
		rows = append(rows, at)
	}
	return rows
}

// onScreen returns the rows to draw, top first. The cursor is as near to offset as it can be on a full screen.
func (m *Model) onScreen() []int {
	height := m.height - m.filterLines()
	if m.count() == 0 || height < 1 {
		return nil
	}
	if rows := m.overviewRows(height); rows != nil {
		return rows
	}
	above, below := m.walk(m.cursor, -1, height-1), m.walk(m.cursor, 1, height-1)
	offset := min(max(m.offset, height-1-len(below)), len(above))
	rows := above[:offset]
	slices.Reverse(rows)
	return append(append(rows, m.cursor), below[:min(len(below), height-1-offset)]...)
}

// fixScroll sets offset to the screen row that the cursor is drawn on, so that the next move starts from there.
func (m *Model) fixScroll() {
	if offset := slices.Index(m.onScreen(), m.cursor); offset >= 0 {
		m.offset = offset
	}
}

func (m *Model) firstOnScreen() int {
	if rows := m.onScreen(); len(rows) > 0 {
		return rows[0]
	}
	return 0
}

// Move shifts the cursor by a number of rows on screen.
func (m *Model) Move(rows int) {
	defer m.fixScroll()
	m.endOverview()
	m.followBest, m.pendingRow = false, nil
	const longestPage = 1 << 16 // anything further means the first or the last row
	switch {
	case m.count() == 0 || rows == 0:
		return
	case rows < -longestPage:
		m.cursor = 0
	case rows > longestPage:
		m.cursor = m.visibleRow(m.count() - 1)
	default:
		if passed := m.walk(m.cursor, min(max(rows, -1), 1), max(rows, -rows)); len(passed) > 0 {
			m.cursor = passed[len(passed)-1]
		}
	}
	height := m.height - m.filterLines()
	margin := min(scrollMargin, max(height-1, 0)/2)
	m.offset = max(min(m.offset+rows, height-1-margin), margin)
}

// Skip moves the cursor past its row and everything beneath it.
func (m *Model) Skip() {
	defer m.fixScroll()
	if i, ok := m.Current(); ok && m.list == nil && m.newest.Rows[i].Group != nil {
		if end := int(m.newest.Rows[i].Group.End); end < m.count() {
			m.cursor = end
			m.offset++
		}
		return
	}
	m.Move(1)
}
