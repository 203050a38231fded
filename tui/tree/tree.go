// Package tree is the pane that lists resources: as a tree, or as a flat list when filtered or sorted.
//
// The pane is given immutable layouts, and owns the cursor, the folds, the filter and the scroll position. The cursor
// stays on the same resource when the rows change. Filtering and sorting run in the background, and all else costs
// about a screenful of rows, however long the listing is. Each method that changes state ends by fixing the scroll
// position, so View changes nothing.
package tree

import (
	"context"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/tokensum"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// Model is the pane. It is used from the update loop only.
type Model struct {
	ctx           context.Context
	theme         *themes.Theme
	width, height int

	// newest is listed or, while tokens show, the layout of tokens, which follows listed after a moment.
	newest, listed *catalog.Layout
	tokens         *tokensum.Tree
	// list is what shows instead of the tree. Its layout may be older than newest.
	list       *catalog.List
	listTokens listTokens
	// cursor indexes list.Rows, or else newest.Rows. offset is its row on the screen.
	cursor, offset int
	// pendingRow is a row to go to as soon as it exists.
	pendingRow *catalog.Key

	// folds are the rows that the user has folded or unfolded. The others follow folding.
	folds   map[catalog.Key]bool
	folding folding
	// overview is set while the pane still chooses the folds, to fit the screen.
	overview bool

	flat     bool
	order    catalog.Order
	input    textinput.Model
	typing   bool
	query    catalog.Query
	queryErr error
	search   feed.Job
	// outdated is set while the rows on screen are those of an earlier query or order.
	outdated bool
	// followBest keeps the cursor on the best match until the user moves it.
	followBest bool
	// beforeFilter is where the cursor returns to if the user abandons the filter.
	beforeFilter catalog.Key
}

// New returns an empty pane.
func New(ctx context.Context, theme *themes.Theme) *Model {
	return &Model{
		ctx:      ctx,
		theme:    theme,
		newest:   catalog.NewLayout(),
		listed:   catalog.NewLayout(),
		folds:    map[catalog.Key]bool{},
		input:    paint.NewInput(""),
		overview: true,
	}
}

// SetSize gives the size of the body, inside the border.
func (m *Model) SetSize(width, height int) {
	m.width, m.height = width, height
	m.foldForOverview()
	m.fixScroll()
}

// Layout is the layout on screen.
func (m *Model) Layout() *catalog.Layout {
	if m.list != nil {
		return m.list.Layout
	}
	return m.newest
}

// Current is the index in Layout of the row under the cursor.
func (m *Model) Current() (int, bool) {
	if m.cursor >= m.count() {
		return 0, false
	}
	return m.rowAt(m.cursor), true
}

// Matches is the flat list on screen, or nil when the tree is.
func (m *Model) Matches() *catalog.List { return m.list }

// SetLayout shows a newer layout, with the cursor on the same row as before.
func (m *Model) SetLayout(layout *catalog.Layout) tea.Cmd {
	m.listed = layout
	if m.tokens != nil {
		return nil
	}
	return m.show(layout, false)
}

// show makes layout the newest. urgent is for a change that the user asked for, which keys then wait for.
func (m *Model) show(layout *catalog.Layout, urgent bool) tea.Cmd {
	defer m.fixScroll()
	if m.list == nil {
		m.replaceRows(func() { m.newest = layout })
	}
	m.newest = layout
	m.foldForOverview()
	if m.wantsList() && (urgent || !m.search.Running()) {
		return m.selectRows(urgent)
	}
	return nil
}

// replaceRows changes which rows there are, and finds the cursor's row among them.
// If that has gone, the nearest row after it takes its place, or else one before.
func (m *Model) replaceRows(change func()) {
	var candidates []catalog.Key
	if m.pendingRow != nil {
		candidates = append(candidates, *m.pendingRow)
	}
	const neighbours = 8
	for _, step := range []int{1, -1} {
		for n := range neighbours {
			if at := m.cursor + n*step; at >= 0 && at < m.count() {
				candidates = append(candidates, m.Layout().Key(m.rowAt(at)))
			}
		}
	}
	atTop := m.firstOnScreen() == 0
	change()
	m.cursor = max(0, min(m.cursor, m.count()-1))
	for i, key := range candidates {
		if m.setCursor(key) {
			if i == 0 {
				m.pendingRow = nil
			}
			break
		}
	}
	if atTop {
		m.offset = m.height // rows added above push the cursor down rather than scroll away
	}
}

// MoveTo puts the cursor on a row, with as many of the rows above it in view as fit. It reports whether the row exists.
func (m *Model) MoveTo(key catalog.Key) bool {
	if !m.setCursor(key) {
		return false
	}
	m.offset = m.height
	m.fixScroll()
	return true
}

// setCursor puts the cursor on a row and unfolds what hides it. It reports whether the row exists.
func (m *Model) setCursor(key catalog.Key) bool {
	at, found := m.Layout().Find(key)
	if found && m.list != nil {
		at, found = m.list.Place(at)
	}
	if found {
		m.cursor = at
		m.reveal()
	}
	return found
}

// Go puts the cursor on a row, now or when it appears. A filter that hides it is cleared.
func (m *Model) Go(key catalog.Key) tea.Cmd {
	defer m.fixScroll()
	m.endOverview()
	m.followBest, m.offset = false, m.height/2
	if m.setCursor(key) {
		return nil
	}
	m.pendingRow = &key
	return m.setFilter("")
}

// Do carries out a key's action.
func (m *Model) Do(action keys.Action) tea.Cmd {
	defer m.fixScroll()
	m.endOverview()
	if rows, moves := action.Distance(m.height); moves {
		m.Move(rows)
		return nil
	}
	switch action {
	case keys.NextResult:
		m.Move(1)
	case keys.LastResult:
		m.Move(-1)
	case keys.Left:
		m.foldOrGoToParent()
	case keys.Right:
		m.unfoldOrGoToChild()
	case keys.FoldTree:
		m.foldAll(foldBelowTop)
	case keys.UnfoldTree:
		m.foldAll(foldNothing)
	case keys.Filter:
		if i, ok := m.Current(); ok && m.query.Empty() {
			m.beforeFilter = m.Layout().Key(i)
		}
		m.typing = true
		m.input.Focus()
	case keys.Flatten:
		m.flat, m.order = !m.flat && m.order == catalog.ByName, catalog.ByName
		return m.selectRows(true)
	case keys.Sort:
		m.order = m.order.Next()
		m.followBest = m.wantsList()
		return m.selectRows(true)
	}
	return nil
}

// Click puts the cursor on the row at y. A click on a folder's arrow, or on the current row, also folds or unfolds.
func (m *Model) Click(x, y int) {
	defer m.fixScroll()
	rows := m.onScreen()
	y -= m.filterLines()
	if y < 0 || y >= len(rows) {
		return
	}
	m.endOverview()
	again := rows[y] == m.cursor
	m.cursor, m.offset, m.followBest, m.pendingRow = rows[y], y, false, nil
	if arrow := m.gutter() + m.indent(rows[y], m.shallowest(rows)); again || x == arrow {
		m.ToggleFold()
	}
}
