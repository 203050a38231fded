// Package marks turns rows of the tree, and lines of the preview, into items of the context.
//
// Each function toggles: it adds what it is given, or takes it out if all of it is in. The context keeps the items.
package marks

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/contextpane"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
	"github.com/mcpview/mcpview/tui/subject"
	"github.com/mcpview/mcpview/tui/tree"
)

// Marker is the panes that marking reads and changes. It has no state of its own.
type Marker struct {
	Servers *connections.Set
	Tree    *tree.Model
	Subject *subject.Model
	Context *contextpane.Model
}

// Row toggles the row under the cursor with all beneath it, and moves the cursor past them.
func (m Marker) Row() tea.Cmd {
	row := m.Subject.Row()
	if row.Server == nil {
		return nil
	}
	if row.Group() == nil || m.Tree.Matches() != nil {
		m.Tree.Move(1)
		return m.Context.Toggle(subject.ContextItem(row.Server.Conn, row.Layout, row.Index))
	}
	m.Tree.Skip()
	count := int(row.Group().End) - row.Index
	return m.toggleRows(row.Layout, count, row.Key.Kind == catalog.Branch, func(n int) int { return row.Index + n })
}

// All toggles all that the filter shows.
func (m Marker) All() tea.Cmd {
	if list := m.Tree.Matches(); list != nil {
		indexOf := func(n int) int { return int(list.Rows[n]) }
		return m.toggleRows(list.Layout, len(list.Rows), m.Tree.Filtered(), indexOf)
	}
	layout := m.Tree.Layout()
	return m.toggleRows(layout, len(layout.Rows), false, func(n int) int { return n })
}

// toggleRows toggles the resources among count rows, and with withDefinitions, the templates, tools and prompts too.
// indexOf gives the place in layout of the nth.
func (m Marker) toggleRows(layout *catalog.Layout, count int, withDefinitions bool, indexOf func(n int) int) tea.Cmd {
	var items []bundle.Item
	for n := range count {
		i := indexOf(n)
		row, server := &layout.Rows[i], m.Servers.Find(layout.Source(i).Name)
		if server == nil || !isMarkedWithFolder(row, withDefinitions) {
			continue
		}
		if len(items) == contextpane.MaxItems {
			const tooMany = "the browser's context holds up to %s: narrow it with a filter, or use mcpview pack"
			return notice.Fail(fmt.Errorf(tooMany, content.Count(contextpane.MaxItems, "item")))
		}
		item := subject.ContextItem(server.Conn, layout, i)
		item.InBulk = true
		items = append(items, item)
	}
	return m.Context.Toggle(items...)
}

func isMarkedWithFolder(row *catalog.Row, withDefinitions bool) bool {
	return row.HasContent() || withDefinitions && row.Kind > catalog.Resource && row.Change() != catalog.Removed
}

// Shown toggles what the preview shows. If lines of it are selected, it adds those.
func (m Marker) Shown(msg preview.MarkMsg) tea.Cmd {
	if !m.Subject.Shows(msg.Key) {
		return nil
	}
	item, hasLines := m.Subject.ShownItem()
	if !hasLines || msg.From == 0 {
		return m.Context.Toggle(item)
	}
	item.From, item.To = msg.From, msg.To
	return tea.Batch(m.Context.Add(item), notice.Say("Marked lines %d to %d", item.From, item.To))
}
