package tree

import (
	"slices"

	"github.com/mcpview/mcpview/client/catalog"
)

// scrollMargin is how many rows stay in sight beyond the cursor.
const scrollMargin = 3

func (m *Model) count() int {
	if m.list != nil {
		return len(m.list.Rows)
	}
	return len(m.newest.Rows)
}

func (m *Model) rowAt(at int) int {
	if m.list != nil {
		return int(m.list.Rows[at])
	}
	return at
}

func (m *Model) folded(i int) bool {
	row := &m.newest.Rows[i]
	if m.list != nil || row.Group == nil {
		return false
	}
	if folded, chosen := m.folds[m.newest.Key(i)]; chosen {
		return folded
	}
	// Folding everything leaves the roots open: one row is no overview.
	return m.allFolded && row.Parent >= 0 && m.newest.Rows[row.Parent].Kind != catalog.Server
}

// shown returns at, or the outermost folded row that hides it.
func (m *Model) shown(at int) int {
	if m.list != nil || at < 0 {
		return at
	}
	for i := m.newest.Rows[at].Parent; i >= 0; i = m.newest.Rows[i].Parent {
		if m.folded(int(i)) {
			at = int(i)
		}
	}
	return at
}

// step returns the next row on screen in a direction, +1 or -1.
func (m *Model) step(at, direction int) (int, bool) {
	switch {
	case direction < 0:
		return m.shown(at - 1), at > 0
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

// onScreen returns the rows to draw, and settles offset to match.
func (m *Model) onScreen() []int {
	height := m.height - m.filterLines()
	if m.count() == 0 || height < 1 {
		return nil
	}
	above, below := m.walk(m.cursor, -1, height-1), m.walk(m.cursor, 1, height-1)
	m.offset = min(max(m.offset, height-1-len(below)), len(above))
	rows := above[:m.offset]
	slices.Reverse(rows)
	return append(append(rows, m.cursor), below[:min(len(below), height-1-m.offset)]...)
}

func (m *Model) firstOnScreen() int {
	if rows := m.onScreen(); len(rows) > 0 {
		return rows[0]
	}
	return 0
}

// Move shifts the cursor by a number of rows on screen.
func (m *Model) Move(rows int) {
	m.onBest, m.wanted = false, nil
	const anyPage = 1 << 16
	switch {
	case m.count() == 0 || rows == 0:
		return
	case rows < -anyPage:
		m.cursor = 0
	case rows > anyPage:
		m.cursor = m.shown(m.count() - 1)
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
	if i, ok := m.Current(); ok && m.list == nil && m.newest.Rows[i].Group != nil {
		if end := int(m.newest.Rows[i].Group.End); end < m.count() {
			m.cursor = end
			m.offset++
		}
		return
	}
	m.Move(1)
}

// reveal unfolds whatever hides the cursor.
func (m *Model) reveal() {
	for hider := m.shown(m.cursor); hider != m.cursor; hider = m.shown(m.cursor) {
		m.folds[m.newest.Key(hider)] = false
	}
}

func (m *Model) onGroup() bool {
	return m.list == nil && m.count() > 0 && m.newest.Rows[m.cursor].Group != nil
}

// ToggleFold folds or unfolds the row under the cursor, if anything is beneath it.
func (m *Model) ToggleFold() {
	if m.onGroup() {
		m.folds[m.newest.Key(m.cursor)] = !m.folded(m.cursor)
	}
}

func (m *Model) foldOrClimb() {
	switch {
	case m.onGroup() && !m.folded(m.cursor):
		m.ToggleFold()
	case m.list == nil && m.count() > 0 && m.newest.Rows[m.cursor].Parent >= 0:
		parent := int(m.newest.Rows[m.cursor].Parent)
		m.cursor, m.offset = parent, max(slices.Index(m.onScreen(), parent), 0)
	}
}

func (m *Model) unfoldOrDescend() {
	if m.onGroup() && m.folded(m.cursor) {
		m.ToggleFold()
	} else if m.onGroup() {
		m.Move(1)
	}
}

func (m *Model) foldAll(folded bool) {
	m.folds, m.allFolded = map[catalog.Key]bool{}, folded
	if m.count() > 0 {
		m.cursor = m.shown(m.cursor)
	}
}
