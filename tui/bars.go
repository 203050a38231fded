package tui

import (
	"errors"
	"slices"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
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
		case errors.Is(s.status.Err, client.ErrNeedsLogin):
			left = left.Add(" "+m.options.Keys.Key(keys.Login)+" to log in ", m.theme.Warning)
		case len(m.servers) == 1 || s.status.State != client.Connected:
			left = left.Add(" "+details.Link(s.status)+" ", m.theme.Muted)
		}
		incomplete = incomplete || s.status.State == client.Connected && m.trouble(s) != nil
	}

	figures := []paint.Span{{Text: content.Count(m.snapshot.Resources, "resource"), Style: m.theme.Muted}}
	switch {
	case incomplete:
		figures = append(figures, paint.Span{Text: "incomplete", Style: m.theme.Warning})
	case m.listing():
		figures = append(figures, paint.Span{Text: "listing…", Style: m.theme.Muted})
	case m.snapshot.Resources == 0:
		figures[0].Text = "no resources"
	}
	var live, polling, changed int
	for _, f := range m.followers {
		switch {
		case f.unseen:
			changed++
		case f.update.Stale || f.update.Err != nil:
		case f.update.Live == client.Live:
			live++
		case f.update.Live == client.Polling:
			polling++
		}
	}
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
	if summary.Items == 0 {
		return nil
	}
	tokens, style := content.Count(summary.Tokens, "token"), m.theme.Accent
	if summary.Counting {
		tokens += "…"
	}
	if summary.Budget > 0 && summary.Tokens > summary.Budget {
		tokens, style = tokens+", over budget", m.theme.Error
	}
	return paint.Text(" context: ", m.theme.Muted).Add(content.Number(summary.Items)+" · "+tokens+" ", style)
}

// hintLine shows as many hints as fit, and always the last.
func (m *model) hintLine(width int) paint.Line {
	draw := func(hint keys.Hint) paint.Line {
		if hint.Key == "" {
			hint.Key = m.options.Keys.Key(hint.Action)
		}
		if hint.Key == "" {
			return nil
		}
		return paint.Text(" "+hint.Key, m.theme.Accent).Add(" "+hint.Label+" ", m.theme.Muted)
	}
	hints := m.hints()
	if len(hints) == 0 {
		return nil
	}
	var line paint.Line
	last := draw(hints[len(hints)-1])
	for _, hint := range hints[:len(hints)-1] {
		if drawn := draw(hint); line.Width()+drawn.Width()+last.Width() <= width {
			line = append(line, drawn...)
		}
	}
	return append(line, last...)
}

func (m *model) hints() []keys.Hint {
	hint := func(action keys.Action, label string) keys.Hint { return keys.Hint{Action: action, Label: label} }
	help := hint(keys.Help, "help")
	switch {
	case len(m.forms) > 0:
		return m.forms[0].Hints()
	case m.screen != nil:
		return m.screen.Hints()
	case m.preview.Typing():
		return []keys.Hint{{Key: "enter", Label: "go"}, {Key: "esc", Label: "cancel"}}
	case m.tree.Typing():
		return []keys.Hint{{Key: "enter", Label: "keep"}, {Key: "↑↓", Label: "move"}, {Key: "size>10k age<2h mime:json", Label: "also work"}, {Key: "esc", Label: "cancel"}}
	case m.previewFocused:
		return m.offered(
			hint(keys.Back, "back"), hint(keys.NextPart, "next part"), hint(keys.FindNext, "next match"), hint(keys.FindText, "search"),
			hint(keys.NextView, "view"), hint(keys.ShowDiff, "diff"), hint(keys.SelectLines, "select"), hint(keys.Copy, "copy"),
			hint(keys.MarkLines, "mark"), hint(keys.FoldJSON, "fold"), hint(keys.CopyPath, "path"), hint(keys.Zoom, "zoom"), help)
	case m.snapshot.Items == 0:
		return []keys.Hint{hint(keys.ShowServers, "servers"), hint(keys.ShowLog, "log"), hint(keys.Quit, "quit"), help}
	}
	var first []keys.Hint
	if verb := map[catalog.Kind]string{catalog.Template: "fill in", catalog.Tool: "call", catalog.Prompt: "get"}[m.subject.key.Kind]; verb != "" {
		first = append(first, hint(keys.Open, verb))
	}
	if m.callOf(m.subject.key) != nil {
		first = append(first, hint(keys.NextPane, "to the result"), hint(keys.Back, "dismiss"))
	} else if m.tree.Filtered() {
		first = append(first, hint(keys.Back, "clear"), hint(keys.MarkAll, "mark all"))
	}
	context := hint(keys.ShowContext, "context")
	if m.options.Picking {
		context.Label = "review and print"
	}
	return m.offered(append(first,
		hint(keys.NextPart, "next part"), hint(keys.Filter, "filter"), hint(keys.MarkRow, "mark"), context, hint(keys.ShowDiff, "diff"),
		hint(keys.Copy, "copy"), hint(keys.SearchAll, "search"), hint(keys.ShowServers, "servers"), hint(keys.Quit, "quit"), help)...)
}

// offered leaves out the preview's actions that would do nothing now.
func (m *model) offered(hints ...keys.Hint) []keys.Hint {
	return slices.DeleteFunc(hints, func(hint keys.Hint) bool { return !m.preview.Offers(hint.Action) })
}
