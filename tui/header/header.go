// Package header draws the browser's top line: each server's state on the left, and counts on the right.
// It has no state of its own.
package header

import (
	"slices"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/subject"
)

// Header is what the line is drawn from.
type Header struct {
	Theme   *themes.Theme
	Keys    keys.Map
	Servers *connections.Set
	Subject *subject.Model
	// HasContext is set when items are marked, which have subscriptions of their own.
	HasContext bool
}

// View draws the line.
func (h Header) View(width int) paint.Line {
	counts := paint.Joined(h.Theme, append(h.resourceCount(), h.watchCounts()...)...)
	return paint.Spread(h.servers(), counts.Add(" ", h.Theme.Muted), width)
}

func (h Header) servers() (line paint.Line) {
	theme, all := h.Theme, h.Servers.All()
	for _, s := range all {
		line = append(line.Add(" ", theme.Muted), details.StateSymbol(theme, s.LastStatus.State))
		line = line.Add(" "+s.Name()+" ", theme.Title)
		switch {
		case s.NeedsLogin():
			line = line.Add(" "+h.Keys.Key(keys.Login)+" to log in ", theme.Warning)
		case s.Target().Snapshot != nil:
			line = line.Add(" snapshot ", theme.Warning)
			if len(all) == 1 {
				line = line.Add("· "+s.Target().Snapshot.Label()+" ", theme.Muted)
			}
		case len(all) == 1 || !s.Connected():
			line = line.Add(" "+details.Connection(s.LastStatus)+" ", theme.Muted)
		}
	}
	return line
}

func (h Header) resourceCount() []paint.Span {
	theme, all, resources := h.Theme, h.Servers.All(), h.Servers.Snapshot.Resources
	incomplete := func(s *connections.Server) bool { return s.Connected() && h.Servers.ListingError(s) != nil }
	count := paint.Span{Text: content.Count(resources, "resource"), Style: theme.Muted}
	switch {
	case slices.ContainsFunc(all, incomplete):
		return []paint.Span{count, {Text: "incomplete", Style: theme.Warning}}
	case h.Servers.Listing():
		return []paint.Span{count, {Text: "listing…", Style: theme.Muted}}
	case resources > 0:
		return []paint.Span{count}
	case slices.ContainsFunc(all, (*connections.Server).Connected):
		return []paint.Span{{Text: "no resources", Style: theme.Muted}}
	}
	return nil // no server has said that there are none
}

func (h Header) watchCounts() (spans []paint.Span) {
	isLive := func(s *connections.Server) bool { return s.Target().Snapshot == nil }
	if !slices.ContainsFunc(h.Servers.All(), isLive) {
		return nil
	}
	live, polling, changed := h.Subject.WatchCounts()
	if h.HasContext {
		subscribed := 0 // only the connections count the context's subscriptions
		for _, s := range h.Servers.All() {
			subscribed += s.LastStatus.Subscriptions
		}
		live = max(live, subscribed-changed)
	}
	add := func(count int, label string, style themes.Style) {
		if count > 0 {
			spans = append(spans, paint.Span{Text: content.Number(count) + " " + label, Style: style})
		}
	}
	add(live, "live", h.Theme.Muted)
	add(polling, "polling", h.Theme.Muted)
	add(changed, "changed", h.Theme.Warning)
	return spans
}
