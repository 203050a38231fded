package tui

import (
	"fmt"
	"iter"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/contextpane"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
	"github.com/mcpview/mcpview/tui/search"
)

// contextURI is what the context calls a row. Tools and prompts have only names.
func contextURI(key catalog.Key) string {
	if key.Kind == catalog.Resource {
		return key.ID
	}
	return key.Kind.String() + ":" + key.ID
}

// contextItem is row i as a piece of context: a resource's content, or anything else's definition.
func contextItem(conn *client.Conn, layout *catalog.Layout, i int) bundle.Item {
	row := &layout.Rows[i]
	item := bundle.Item{Conn: conn, Resource: *row.Entry}
	if row.Kind != catalog.Resource {
		item.Resource = resource.Resource{
			URI: contextURI(layout.Key(i)), Name: row.Entry.Name, MIMEType: "application/json", Size: resource.UnknownSize,
		}
		item.Fixed = definition(row.Entry)
	}
	return item
}

func (m *model) marked(item bundle.Item) bool { return m.context.Has(item.Conn, item.Resource.URI) }

// markRow toggles the row under the cursor with all beneath it, and moves on.
func (m *model) markRow() tea.Cmd {
	s := &m.subject
	if s.server == nil {
		return nil
	}
	group := s.layout.Rows[s.index].Group
	if group == nil || m.tree.Matches() != nil {
		m.tree.Move(1)
		return m.toggleMarks(contextItem(s.server.Conn, s.layout, s.index))
	}
	m.tree.Skip()
	return m.sweep(s.layout, int(group.End)-s.index, s.key.Kind == catalog.Branch, func(n int) int { return s.index + n })
}

func (m *model) markAll() tea.Cmd {
	if list := m.tree.Matches(); list != nil {
		return m.sweep(list.Layout, len(list.Rows), m.tree.Filtered(), func(n int) int { return int(list.Rows[n]) })
	}
	return m.sweep(m.tree.Layout(), len(m.tree.Layout().Rows), false, func(n int) int { return n })
}

// sweep toggles the resources among count rows, and with definitions set, the tools and prompts too.
func (m *model) sweep(layout *catalog.Layout, count int, definitions bool, rowAt func(int) int) tea.Cmd {
	var items []bundle.Item
	for n := range count {
		i := rowAt(n)
		row, from := &layout.Rows[i], m.server(layout.Source(i).Name)
		if from == nil || row.Entry == nil || row.Kind != catalog.Resource && !definitions || row.Kind == catalog.Resource && row.Entry.IsDirectory() {
			continue
		}
		if len(items) == contextpane.MaxItems {
			return notice.Fail(fmt.Errorf("the browser's context holds up to %s: narrow it with a filter, or use mcpview pack", content.Count(contextpane.MaxItems, "item")))
		}
		item := contextItem(from.Conn, layout, i)
		item.Swept = true
		items = append(items, item)
	}
	return m.toggleMarks(items...)
}

// toggleMarks adds items to the context, or removes them if all that would be added are in it.
func (m *model) toggleMarks(items ...bundle.Item) tea.Cmd {
	missing := func(item bundle.Item) bool {
		return !m.marked(item) && (!item.Swept || item.Resource.Audience.Includes(resource.ForAssistant))
	}
	if slices.ContainsFunc(items, missing) || !slices.ContainsFunc(items, m.marked) {
		return m.context.Add(items...)
	}
	return m.context.Remove(items...)
}

// markShown marks what the preview shows, or the lines of it that are selected.
func (m *model) markShown(msg preview.MarkMsg) tea.Cmd {
	s := &m.subject
	if m.screen != nil || !m.previewIsCurrent() || msg.Key != m.showing.document.Key {
		return nil
	}
	item := contextItem(s.server.Conn, s.layout, s.index)
	switch c := m.callOf(s.key); {
	case c != nil && c.result != nil:
		item.Resource = resource.Resource{URI: c.uri(), Name: s.item.Name, Size: resource.UnknownSize}
		item.Fixed = c.result
	case s.key.Kind != catalog.Resource:
		return m.toggleMarks(item) // the lines on screen describe the definition, and are not its own
	}
	if item.From, item.To = msg.From, msg.To; item.From > 0 {
		return tea.Batch(m.context.Add(item), notice.Say("Marked lines %d to %d", item.From, item.To))
	}
	return m.toggleMarks(item)
}

// allResources is everything that the servers list, as of now, and why that may not be all.
func (m *model) allResources() search.Resources {
	layout := m.snapshot.Layout
	all := search.Resources{Count: layout.Resources}
	for _, s := range m.servers {
		if err := m.trouble(s); err != nil {
			all.Unlisted = append(all.Unlisted, err)
		} else if !m.snapshot.Listings[s.Name()].Done {
			all.Unlisted = append(all.Unlisted, fmt.Errorf("%s had not finished listing", s.Name()))
		}
		all.ByServer = append(all.ByServer, listedResources(s.Conn, layout))
	}
	return all
}

func listedResources(conn *client.Conn, layout *catalog.Layout) iter.Seq[bundle.Item] {
	name := conn.Name()
	return func(yield func(bundle.Item) bool) {
		for i := range layout.Rows {
			row := &layout.Rows[i]
			isListed := row.Kind == catalog.Resource && !row.Unlisted() && layout.Source(i).Name == name
			if isListed && !yield(contextItem(conn, layout, i)) {
				return
			}
		}
	}
}
