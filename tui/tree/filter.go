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

// steps are the keys that move among the matches while the filter is typed.
var steps = map[string]int{"down": 1, "ctrl+n": 1, "ctrl+j": 1, "up": -1, "ctrl+p": -1, "ctrl+k": -1}

// Behind reports whether a key would act on rows that are about to be replaced.
func (m *Model) Behind(key tea.KeyPressMsg) bool {
	return (m.outdated || m.wanted != nil) && (!m.typing || steps[key.String()] != 0)
}

// Type takes a key or a paste while Typing.
func (m *Model) Type(msg tea.Msg) tea.Cmd {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		switch key.String() {
		case "enter":
			m.typing = false
			m.input.Blur()
			return nil
		case "esc":
			m.typing = false
			cmd := m.setFilter("")
			m.MoveTo(m.origin)
			return cmd
		}
		if step := steps[key.String()]; step != 0 {
			m.Move(step)
			return nil
		}
	}
	before := m.input.Value()
	var cmd tea.Cmd
	if m.input, cmd = m.input.Update(msg); m.input.Value() == before {
		return cmd
	}
	return tea.Batch(cmd, m.parseFilter())
}

// Back clears the filter or else the sort order, keeping the cursor on its row.
func (m *Model) Back() tea.Cmd {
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
	if m.queryErr = err; err != nil {
		return nil
	}
	m.query, m.onBest = query, !query.Empty()
	return m.selectRows(true)
}

func (m *Model) wantsList() bool { return m.flat || m.order != catalog.ByName || m.Filtered() }

// selectRows brings the rows in line with the query, the order and the newest
// layout. Partial results answer a key quickly, but would make a refresh flicker.
func (m *Model) selectRows(showPartial bool) tea.Cmd {
	if m.outdated = showPartial && m.wantsList(); !m.wantsList() {
		m.search.Stop()
		offset := m.offset
		m.replace(func() { m.list = nil })
		m.offset = offset
		return nil
	}
	ctx := m.search.Restart(m.ctx)
	return feed.Follow(ctx, m.newest.Select(ctx, m.query, m.order), func(list *catalog.List) tea.Cmd {
		if list.Partial && (!showPartial || !m.onBest) {
			return nil
		}
		m.replace(func() { m.list = list })
		if m.onBest {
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

// Settle stops the cursor from following the best match, unless results are still on their way.
func (m *Model) Settle() {
	if !m.typing && !m.search.Running() && m.count() > 0 {
		m.onBest = false
	}
}
