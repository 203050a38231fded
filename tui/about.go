package tui

import (
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/paint"
)

// detailLines fills the Details pane for whatever the cursor is on.
func (m *model) detailLines(width, height int) []paint.Line {
	s := &m.subject
	switch inView := m.serverInView(); {
	case s.item != nil:
		return m.itemDetails().Lines(m.theme, width, height)
	case inView == nil, s.server == nil && m.snapshot.Items > 0:
		return nil
	case s.server == nil || s.key.Kind == catalog.Server:
		status := inView.status
		return []paint.Line{
			paint.Text(inView.Name(), m.theme.Title).Add("  "+status.ServerName+" "+status.ServerVersion, m.theme.Muted),
			{details.Light(m.theme, status.State), {Text: " " + details.Link(status)}},
			paint.Text(paint.OneLine(status.Instructions), m.theme.Muted),
		}
	}
	label, _ := s.layout.Label(s.index)
	totals := paint.Line{{Text: details.Totals(s.layout, s.index)}}
	if s.key.Kind == catalog.Folder {
		return []paint.Line{paint.Text(label, m.theme.Title), totals, paint.Text(s.key.ID, m.theme.Muted)}
	}
	if s.key.ID == "Tools" && s.server.tools.tokens > 0 {
		totals = paint.Joined(m.theme, totals[0], paint.Span{Text: content.Count(s.server.tools.tokens, "token") + " at every turn"})
	}
	return []paint.Line{paint.Text(label, m.theme.Title), totals}
}

func (m *model) itemDetails() details.Item {
	s := &m.subject
	item := details.Item{Key: s.key, Listed: *s.item, Stat: s.stat}
	f, c := m.followers[s.key], m.callOf(s.key)
	switch {
	case s.key.Kind == catalog.Resource:
		_, item.State = m.liveState(f)
	case c != nil && c.result != nil:
		item.Reading, item.State = c.result, m.callState(c)
	case s.key.Kind == catalog.Tool:
		item.State = m.toolHint(s.layout.Tool(s.index))
	}
	if f != nil {
		item.Reading, item.Changed, item.Watched = f.update.Reading, f.changed, f.kept
		item.Versions = m.preview.Versions(documentKey(s.key))
	}
	return item
}

func (m *model) toolHint(tool resource.Tool) paint.Span {
	if tool.ReadOnly {
		return paint.Span{Text: schema.Effect(tool), Style: m.theme.Success}
	}
	return paint.Span{Text: schema.Effect(tool), Style: m.theme.Warning}
}

func (m *model) callState(c *call) paint.Span {
	switch {
	case c.result.IsError:
		return paint.Span{Text: "✗ the tool reports an error", Style: m.theme.Error}
	case len(c.violations) > 0:
		first := c.violations[0]
		return paint.Span{Text: "✗ breaks its output schema: " + first.Pointer + " " + first.Message, Style: m.theme.Error}
	}
	return paint.Span{Text: "✓ answered at " + c.result.At.Format("15:04:05"), Style: m.theme.Success}
}
