package subject

import (
	"errors"
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/paint"
)

// DetailLines fills the Details pane for whatever the cursor is on.
func (m *Model) DetailLines(width, height int) []paint.Line {
	row, server, theme := m.row, m.Server(), m.options.Theme
	switch {
	case row.Item != nil:
		return m.Details().Lines(theme, width, height)
	case server != nil && m.isAboutServer():
		status := server.LastStatus
		return []paint.Line{
			paint.Text(server.Name(), theme.Title).Add("  "+status.ServerName+" "+status.ServerVersion, theme.Muted),
			{details.StateSymbol(theme, status.State), {Text: " " + details.Connection(status)}},
			paint.Text(paint.OneLine(status.Instructions), theme.Muted),
		}
	case row.Server == nil:
		return nil
	}
	label, _ := row.Layout.Label(row.Index)
	totals := paint.Line{{Text: details.Totals(row.Layout, row.Index)}}
	if row.Tokens != nil {
		totals = paint.Joined(theme, paint.Span{Text: details.Tokens(row.Tokens.Sum(row.Index))}, totals[0])
	}
	if row.Key.Kind == catalog.Folder {
		lines := []paint.Line{paint.Text(label, theme.Title), totals, paint.Text(row.Key.ID, theme.Muted)}
		if skill := server.SkillOf(strings.TrimSuffix(row.Key.ID, "/") + "/"); skill != nil {
			lines = append(lines, details.Skill(theme, skill)...)
		}
		return lines[:min(len(lines), max(height, 0))]
	}
	if row.Key == connections.ToolsKey(row.Key.Server) && server.ToolTokens > 0 {
		cost := paint.Span{Text: content.Count(server.ToolTokens, "token") + " at every turn"}
		totals = paint.Joined(theme, totals[0], cost)
	}
	return []paint.Line{paint.Text(label, theme.Title), totals}
}

// Details is all that is known about the row, which must have an Item.
func (m *Model) Details() details.Item {
	row := m.row
	item := details.Item{Key: row.Key, Listed: *row.Item, Stat: m.visit.stat}
	w, c := m.watches[row.Key], m.callOf(row.Key)
	switch {
	case row.Key.Kind == catalog.Resource:
		item.State, item.Deviations = m.freshness(w), row.Server.DeviationsOf(row.Key.ID)
		item.PageOf = row.toolsOfPage()
	case c != nil && c.result != nil:
		item.Reading, item.State = c.result, m.verdict(c)
	case row.Key.Kind == catalog.Tool:
		item.State = m.effect(row.Layout.Tool(row.Index))
	}
	if w != nil {
		item.Reading, item.Changed, item.Watched = w.update.Reading, w.changedAt, w.kept
		item.Versions = m.options.Preview.Versions(documentKey(row.Key))
	}
	return item
}

// AppLink is the page of a tool's row, or the first tool of a page's.
func (r Row) AppLink() (key catalog.Key, found bool) {
	if r.Key.Kind == catalog.Tool {
		page := r.Layout.Tool(r.Index).AppPage
		return catalog.Key{Server: r.Key.Server, Kind: catalog.Resource, ID: page}, page != ""
	}
	if tools := r.toolsOfPage(); len(tools) > 0 {
		return catalog.Key{Server: r.Key.Server, Kind: catalog.Tool, ID: tools[0]}, true
	}
	return catalog.Key{}, false
}

func (r Row) toolsOfPage() (names []string) {
	if r.Item == nil || !r.Item.IsAppPage() {
		return nil
	}
	for _, tool := range r.Layout.Source(r.Index).Tools {
		if tool.AppPage == r.Item.URI {
			names = append(names, tool.Name)
		}
	}
	return names
}

// PreviewTitle is the title of the preview's box. With named set it names the row, for when Details is hidden.
func (m *Model) PreviewTitle(named bool) string {
	row, title := m.row, "Preview"
	if m.HasCall() {
		title = "Result"
	} else if named && row.Item != nil {
		title, _ = row.Layout.Label(row.Index)
	}
	if view := m.options.Preview.Title(); view != "" {
		title += " · " + view
	}
	if m.BeingConfirmed() {
		title += " · checking"
	} else if w := m.watches[row.Key]; w != nil && w.stale() && !w.deleted() {
		title += " · stale"
	}
	return title
}

// Badge is what the tree shows at the end of any row about its state. It is nil if there is nothing to say.
func (m *Model) Badge(key catalog.Key, server *connections.Server) paint.Line {
	theme := m.options.Theme
	var badge paint.Span
	var faults paint.Line
	if key.Kind == catalog.Resource && len(server.DeviationsOf(key.ID)) > 0 {
		faults = paint.Text("! ", theme.Warning)
	}
	switch w, c := m.watches[key], m.callOf(key); {
	case key.Kind == catalog.Resource && server.SkillFileFailed(key.ID):
		badge = paint.Span{Text: "✗", Style: theme.Error}
	case w != nil:
		badge = m.freshness(w)
		badge.Text = string([]rune(badge.Text)[0])
	case c != nil && c.job.Running():
		badge = paint.Span{Text: "◌", Style: theme.Warning}
	case key.Kind == catalog.Server:
		badge = details.StateSymbol(theme, server.LastStatus.State)
	case key == connections.ToolsKey(key.Server) && server.ToolTokens > 0:
		badge = paint.Span{Text: content.Count(server.ToolTokens, "token") + " ", Style: theme.Muted}
	default:
		return faults
	}
	return append(faults, badge, paint.Span{Text: " "})
}

// freshness says how current a resource's content is, in a symbol and then words. w may be nil.
func (m *Model) freshness(w *watch) paint.Span {
	theme := m.options.Theme
	text, style := "○ not live", theme.Muted
	switch {
	case w == nil:
		text = "○ not read"
	case w.deleted():
		text, style = "✗ deleted", theme.Error
	case w.failed():
		text, style = "✗ failed", theme.Error
	case w.update.Reading == nil:
		text = "◌ reading"
	case w.restarting():
		text = "◌ restarting"
	case w.update.Err != nil:
		text, style = "! stale: "+paint.OneLine(m.reason(w.update.Err)), theme.Warning
	case w.update.Unconfirmed:
		text, style = "◌ checking", theme.Warning
	case w.update.Stale:
		text, style = "! stale", theme.Warning
	case w.unseen:
		text, style = "◆ changed", theme.Warning
	case w.isStored:
		text = "○ snapshot"
	case w.update.Live == resource.Live:
		text, style = "● live", theme.Success
	case w.update.Live == resource.Polling:
		text, style = "◐ polling", theme.Success
	case w.update.Live == resource.Subscribing:
		text = "◌ subscribing"
	}
	return paint.Span{Text: text, Style: style}
}

// reason is an error with advice, but without the server and the URI, which are on screen already.
func (m *Model) reason(err error) string {
	if failure, ok := errors.AsType[*resource.Error](err); ok {
		err = &resource.Error{Reason: failure.Reason, Cause: failure.Cause}
	}
	return advice.Add(err, m.options.Keys).Error()
}

func (m *Model) effect(tool resource.Tool) paint.Span {
	if tool.ReadOnly {
		return paint.Span{Text: schema.Effect(tool), Style: m.options.Theme.Success}
	}
	return paint.Span{Text: schema.Effect(tool), Style: m.options.Theme.Warning}
}

// verdict says whether a call's result is a good one.
func (m *Model) verdict(c *call) paint.Span {
	theme := m.options.Theme
	switch {
	case c.result.IsError:
		return paint.Span{Text: "✗ the tool reports an error", Style: theme.Error}
	case len(c.violations) > 0:
		text := "✗ breaks its output schema: " + c.violations[0].Pointer + " " + c.violations[0].Message
		return paint.Span{Text: text, Style: theme.Error}
	}
	return paint.Span{Text: "✓ answered at " + c.result.At.Format("15:04:05"), Style: theme.Success}
}
