package tree

import (
	"slices"

	"github.com/mcpview/mcpview/client/catalog"
)

// folding is which rows are folded, of those that the user has made no choice about.
type folding int

const (
	foldNothing folding = iota
	// foldBelowTop leaves the top rows open, since there is often only one.
	foldBelowTop
	foldEverything
)

func (m *Model) folded(i int) bool {
	row := &m.newest.Rows[i]
	if m.list != nil || row.Group == nil {
		return false
	}
	if folded, chosen := m.folds[m.newest.Key(i)]; chosen {
		return folded
	}
	return m.folding == foldEverything || m.folding == foldBelowTop && !m.isTop(i)
}

// isTop reports whether a row is a server, or the start of a server's tree.
func (m *Model) isTop(i int) bool {
	parent := m.newest.Rows[i].Parent
	return parent < 0 || m.newest.Rows[parent].Kind == catalog.Server
}

// visibleRow returns at, or the outermost folded row that hides it.
func (m *Model) visibleRow(at int) int {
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

// reveal unfolds whatever hides the cursor.
func (m *Model) reveal() {
	for hider := m.visibleRow(m.cursor); hider != m.cursor; hider = m.visibleRow(m.cursor) {
		m.folds[m.newest.Key(hider)] = false
	}
}

func (m *Model) onGroup() bool {
	return m.list == nil && m.count() > 0 && m.newest.Rows[m.cursor].Group != nil
}

// ToggleFold folds or unfolds the row under the cursor, if anything is beneath it.
func (m *Model) ToggleFold() {
	defer m.fixScroll()
	if m.onGroup() {
		m.endOverview()
		m.folds[m.newest.Key(m.cursor)] = !m.folded(m.cursor)
	}
}

func (m *Model) foldOrGoToParent() {
	switch {
	case m.onGroup() && !m.folded(m.cursor):
		m.ToggleFold()
	case m.list == nil && m.count() > 0 && m.newest.Rows[m.cursor].Parent >= 0:
		parent := int(m.newest.Rows[m.cursor].Parent)
		m.cursor, m.offset = parent, max(slices.Index(m.onScreen(), parent), 0)
	}
}

func (m *Model) unfoldOrGoToChild() {
	if m.onGroup() && m.folded(m.cursor) {
		m.ToggleFold()
	} else if m.onGroup() {
		m.Move(1)
	}
}

func (m *Model) foldAll(folding folding) {
	m.folds, m.folding = map[catalog.Key]bool{}, folding
	if m.count() > 0 {
		m.cursor = m.visibleRow(m.cursor)
	}
}
