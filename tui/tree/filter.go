package tree

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/tui/feed"
)

// Typing reports whether keys belong to the filter's input.
func (m *Model) Typing() bool { return m.typing }

// Filtered reports whether a filter hides rows.
func (m *Model) Filtered() bool { return !m.query.Empty() }

// filterMoves are the keys that move among the matches while the filter is typed.
var filterMoves = map[string]int{"down": 1, "ctrl+n": 1, "ctrl+j": 1, "up": -1, "ctrl+p": -1, "ctrl+k": -1}

// KeyMustWait reports whether a key would act on rows that are about to be replaced. The caller then holds it back.
func (m *Model) KeyMustWait(key tea.KeyPressMsg) bool {
	rowsWillChange := m.outdated || m.pendingRow != nil
	actsOnRows := !m.typing || filterMoves[key.String()] != 0
	return rowsWillChange && actsOnRows
}

// Type takes a key or a paste while Typing.
func (m *Model) Type(msg tea.Msg) tea.Cmd {
	defer m.fixScroll()
	if key, ok := msg.(tea.KeyPressMsg); ok {
		switch key.String() {
		case "enter":
			m.typing = false
			m.input.Blur()
			return nil
		case "esc":
			m.typing = false
			cmd := m.setFilter("")
			m.setCursor(m.beforeFilter)
			return cmd
		}
		if step := filterMoves[key.String()]; step != 0 {
			m.Move(step)
			return nil
		}
	}
	before := m.input.Value()
	var cmd tea.Cmd
	m.input, cmd = m.input.Update(msg)
	if m.input.Value() == before {
		return cmd
	}
	return tea.Batch(cmd, m.parseFilter())
}

// Back clears the filter or else the sort order, keeping the cursor on its row.
func (m *Model) Back() tea.Cmd {
	defer m.fixScroll()
	if m.input.Value() == "" {
		m.order = catalog.ByName
	}
	m.offset = m.height / 2
	return m.setFilter("")
}

func (m *Model) setFilter(text string) tea.Cmd {
	m.input.SetValue(text)
	return m.parseFilter()
}

func (m *Model) parseFilter() tea.Cmd {
	query, err := catalog.ParseQuery(m.input.Value())
	m.queryErr = err
	if err != nil {
		return nil
	}
	m.query, m.followBest = query, !query.Empty()
	return m.selectRows(true)
}

func (m *Model) wantsList() bool { return m.flat || m.order != catalog.ByName || m.Filtered() }

// selectRows brings the rows in line with the query, the order and the newest layout. showPartial shows the first
// matches before the search has ended. That answers a key quickly, but would make a refresh flicker.
func (m *Model) selectRows(showPartial bool) tea.Cmd {
	m.outdated = showPartial && m.wantsList()
	if !m.wantsList() {
		m.search.Stop()
		offset := m.offset
		m.replaceRows(func() { m.list = nil })
		m.offset = offset
		return nil
	}
	ctx := m.search.Restart(m.ctx)
	byTokens := m.order == catalog.BySize || m.order == catalog.ByName && !m.Filtered()
	lists := withTokens(m.newest.Select(ctx, m.query, m.order), m.tokens, byTokens)
	return feed.Follow(ctx, lists, func(list countedList) tea.Cmd {
		if list.Partial && (!showPartial || !m.followBest) {
			return nil
		}
		defer m.fixScroll()
		m.replaceRows(func() { m.list, m.listTokens = list.List, list.tokens })
		if m.followBest {
			m.cursor = 0
		}
		if list.Partial {
			return nil
		}
		m.outdated = false
		m.search.Stop()
		if list.Layout != m.newest {
			return m.selectRows(false)
		}
		return nil
	})
}

// StopFollowingBest leaves the cursor on its row when a better match is listed later. It does nothing while the filter
// is being typed or its results are still on their way.
func (m *Model) StopFollowingBest() {
	if !m.typing && !m.search.Running() && m.count() > 0 {
		m.followBest = false
	}
}
