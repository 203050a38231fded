package tui

import (
	"errors"
	"slices"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// listing reports whether a server's first listing is still on its way.
func (m *model) listing() bool {
	return slices.ContainsFunc(m.servers, func(s *server) bool { return !m.snapshot.Listings[s.Name()].Done && m.trouble(s) == nil })
}

func (m *model) header() paint.Line {
	var left paint.Line
	incomplete := false
	for _, s := range m.servers {
		left = append(left.Add(" ", m.theme.Muted), details.Light(m.theme, s.status.State)).Add(" "+s.Name()+" ", m.theme.Title)
		switch {
		case errors.Is(s.status.Err, resource.ErrNeedsLogin):
			left = left.Add(" "+m.options.Keys.Key(keys.Login)+" to log in ", m.theme.Warning)
		case len(m.servers) == 1 || !s.connected():
			left = left.Add(" "+details.Link(s.status)+" ", m.theme.Muted)
		}
		incomplete = incomplete || s.connected() && m.trouble(s) != nil
	}

	figures := []paint.Span{{Text: content.Count(m.snapshot.Resources, "resource"), Style: m.theme.Muted}}
	switch {
	case incomplete:
		figures = append(figures, paint.Span{Text: "incomplete", Style: m.theme.Warning})
	case m.listing():
		figures = append(figures, paint.Span{Text: "listing…", Style: m.theme.Muted})
	case m.snapshot.Resources == 0 && !slices.ContainsFunc(m.servers, (*server).connected):
		figures = nil // nobody has said that there are none
	case m.snapshot.Resources == 0:
		figures[0].Text = "no resources"
	}
	live, polling, changed := m.liveCounts()
	for _, figure := range []struct {
		count int
		paint.Span
	}{{live, paint.Span{Text: " live", Style: m.theme.Muted}}, {polling, paint.Span{Text: " polling", Style: m.theme.Muted}}, {changed, paint.Span{Text: " changed", Style: m.theme.Warning}}} {
		if figure.count > 0 {
			figures = append(figures, paint.Span{Text: content.Number(figure.count) + figure.Text, Style: figure.Style})
		}
	}
	return paint.Spread(left, paint.Joined(m.theme, figures...).Add(" ", m.theme.Muted), m.width)
}

func (m *model) liveCounts() (live, polling, changed int) {
	for _, f := range m.followers {
		switch {
		case f.unseen:
			changed++
		case f.update.Stale || f.update.Err != nil:
		case f.update.Live == resource.Live:
			live++
		case f.update.Live == resource.Polling:
			polling++
		}
	}
	if m.context.Summary().Items == 0 {
		return live, polling, changed
	}
	// The context has subscriptions of its own, which only the connections count.
	subscribed := 0
	for _, s := range m.servers {
		subscribed += s.status.Subscriptions
	}
	return max(live, subscribed-changed), polling, changed
}

// footer is one line, or a few over the bottom of the panes for a long error.
func (m *model) footer() []paint.Line {
	switch {
	case m.prompt != nil:
		return []paint.Line{m.promptLine().Fit(m.width)}
	case m.notice.Failed:
		lines, mark := paint.Wrap(m.notice.Text, m.theme.Error, m.width-4, 4), " ✗ "
		for i := range lines {
			lines[i], mark = append(paint.Text(mark, m.theme.Error), lines[i]...).Fit(m.width), "   "
		}
		return lines
	}
	total := m.contextTotal()
	if m.notice.Text != "" {
		return []paint.Line{paint.Spread(paint.Text(" "+m.notice.Text, m.theme.Success), total, m.width)}
	}
	return []paint.Line{paint.Spread(m.hintLine(m.width-total.Width()), total, m.width)}
}

func (m *model) contextTotal() paint.Line {
	summary := m.context.Summary()
	if _, hasGauge := m.screen.(contextScreen); summary.Items == 0 || hasGauge {
		return nil
	}
	tokens, style := content.Count(summary.Tokens, "token"), m.theme.Accent
	if summary.Counting {
		tokens += "…"
	}
	if summary.Budget > 0 && summary.Tokens > summary.Budget {
		tokens, style = tokens+", over budget", m.theme.Error
	}
	if summary.Failed > 0 {
		tokens, style = tokens+", "+content.Number(summary.Failed)+" failed", m.theme.Error
	}
	return paint.Text(" context: ", m.theme.Muted).Add(content.Number(summary.Items)+" · "+tokens+" ", style)
}
