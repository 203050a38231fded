package tree

import (
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
)

// maxRowsSearched bounds the search for the row to start on.
const maxRowsSearched = 1024

// GoToStart puts the cursor where a newcomer would start: on the README, or else on the first resource, or
// failing that on whatever can be previewed.
func (m *Model) GoToStart() {
	if m.list != nil {
		return
	}
	start, found := readme(m.newest)
	if !found {
		start, found = firstItem(m.newest)
	}
	if found {
		m.cursor, m.offset = start, m.height
		m.foldForOverview()
		m.reveal()
		m.fixScroll()
	}
}

func firstItem(layout *catalog.Layout) (at int, found bool) {
	for i, row := range layout.Rows[:min(len(layout.Rows), maxRowsSearched)] {
		if row.HasContent() {
			return i, true
		}
		if row.Entry != nil && !found {
			at, found = i, true
		}
	}
	return at, found
}

// readme finds the README at the top of the first server. It tries the usual names, since a folder may be too large
// to look through.
func readme(layout *catalog.Layout) (at int, found bool) {
	top := 0
	if len(layout.Rows) > 1 && layout.Rows[0].Kind == catalog.Server {
		top = 1
	}
	if len(layout.Rows) == 0 || layout.Rows[top].Group == nil {
		return 0, false
	}
	key := catalog.Key{Server: layout.Key(0).Server, Kind: catalog.Resource}
	for _, extension := range []string{".md", ".markdown", ".rst", ".adoc", ".org", ".txt", ""} {
		for _, name := range []string{"README", "Readme", "ReadMe", "readme"} {
			for _, ending := range []string{extension, strings.ToUpper(extension)} {
				key.ID = layout.Rows[top].Group.ID + name + ending
				if at, found := layout.Find(key); found && layout.Rows[at].Group == nil {
					return at, true
				}
			}
		}
	}
	return 0, false
}

// overviewRows keeps the first rows in view, which are the folders, when the cursor starts on a README far below
// them. The cursor's row then comes last, and View draws a gap in place of the one before. Otherwise it returns nil.
func (m *Model) overviewRows(height int) []int {
	const minHeight = 5
	if !m.overview || m.list != nil || height < minHeight {
		return nil
	}
	parent := int(m.newest.Rows[m.cursor].Parent)
	rows := append([]int{0}, m.walk(0, 1, height-1)...)
	if parent < 0 || !m.isTop(parent) || m.cursor <= rows[len(rows)-1] {
		return nil
	}
	return append(rows[:height-1], m.cursor)
}

// endOverview leaves the folds to the user. A key that comes before any row does not count.
func (m *Model) endOverview() { m.overview = m.overview && m.newest.Items == 0 }

// foldForOverview folds as little as it takes for the tree to fit, but never the way to the cursor. It does nothing
// once the user has moved or folded.
func (m *Model) foldForOverview() {
	if !m.overview || m.list != nil || m.count() == 0 {
		return
	}
	clear(m.folds)
	for _, folding := range []folding{foldNothing, foldBelowTop, foldEverything} {
		m.folding = folding
		if len(m.walk(0, 1, m.height)) < m.height {
			break
		}
	}
	m.reveal()
}
