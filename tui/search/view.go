package search

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

func (m *Model) Hints() []keys.Hint {
	back := keys.Hint{Action: keys.Back, Label: "back"}
	if m.job.Running() {
		back.Label = "stop"
	}
	if m.Typing() {
		return []keys.Hint{{Key: "enter", Label: "search"}, {Key: "down", Label: "to the hits"}, back}
	}
	return []keys.Hint{
		{Action: keys.Open, Label: "open"}, {Action: keys.MarkRow, Label: "mark"},
		{Action: keys.MarkAll, Label: "mark all"},
		{Action: keys.Filter, Label: "change"}, back,
	}
}

func (m *Model) View() []paint.Line {
	width, height := m.Width-2, m.Height-4
	box := paint.Box{Title: "Search all contents", Focused: true, Body: []paint.Line{
		append(paint.Text(" / ", m.theme.Accent), paint.Input(m.theme, &m.input, width-4)...),
		append(paint.Line{{Text: "   "}}, m.status()...),
	}}
	switch {
	case len(m.hits) > 0:
		box.Corner = catalog.Readable(m.hits[m.list.Cursor].item.Resource.URI)
		box.Body = append(box.Body, m.list.View(len(m.hits), height, m.row)...)
	case m.ended && m.failed+len(m.unlisted) > 0:
		title := paint.Text("No matches in what could be searched", m.theme.Title)
		reason := advice.Add(errors.Join(append([]error{m.firstErr}, m.unlisted...)...), m.host.Keys).Error()
		box.Body = append(box.Body, paint.State(m.theme, title, reason, width, height)...)
	case m.ended:
		box.Body = append(box.Body, paint.State(m.theme, paint.Text("No matches", m.theme.Title), "", width, height)...)
	case !m.started:
		box.Body = append(box.Body, paint.State(m.theme, paint.Text("Search inside every resource", m.theme.Title),
			"Each one is read from its server. Lower case matches both cases.", width, height)...)
	}
	return box.Draw(m.theme, m.Width, m.Height)
}

func (m *Model) status() paint.Line {
	if !m.started {
		return nil
	}
	searched := fmt.Sprintf("%s of %s searched", content.Number(m.searched), content.Number(m.total))
	spans := []paint.Span{
		{Text: content.Count(len(m.hits), "hit"), Style: m.theme.Muted}, {Text: searched, Style: m.theme.Muted},
	}
	switch {
	case m.job.Running():
		spans[1].Text += "…"
	case len(m.hits) >= maxHits:
		spans = append(spans, paint.Span{Text: "stopped at the limit", Style: m.theme.Warning})
	case !m.ended:
		spans = append(spans, paint.Span{Text: "stopped", Style: m.theme.Warning})
	}
	if m.converted > 0 {
		text := content.Count(m.converted, "document") + " as text"
		spans = append(spans, paint.Span{Text: text, Style: m.theme.Muted})
	}
	if m.binary > 0 {
		spans = append(spans, paint.Span{Text: content.Number(m.binary) + " binary skipped", Style: m.theme.Muted})
	}
	if m.failed > 0 {
		text := fmt.Sprintf("%s unread: %v", content.Number(m.failed), advice.Add(m.firstErr, m.host.Keys))
		spans = append(spans, paint.Span{Text: text, Style: m.theme.Error})
	}
	for _, err := range m.unlisted {
		spans = append(spans, paint.Span{Text: "incomplete: " + paint.OneLine(err.Error()), Style: m.theme.Error})
	}
	return paint.Joined(m.theme, spans...)
}

func (m *Model) row(i int, current bool) paint.Line {
	h, mark := m.hits[i], " "
	if m.browser.Marked(*h.item) {
		mark = "✓"
	}
	folder, name := path.Split(cmp.Or(h.item.Name, catalog.Readable(h.item.Resource.URI)))
	column := min(m.Width/3, 44)
	where := paint.Text(fmt.Sprint(":", h.line), m.theme.Muted)
	if h.place != "" {
		where = paint.Text(", "+h.place, m.theme.Muted)
	}
	place := append(paint.Text(name, m.theme.Folder).Clip(max(column-where.Width(), column/2)), where...)
	parent := paint.Text(path.Base(folder)+"/", m.theme.Muted)
	if folder != "" && parent.Width()+place.Width() <= column {
		place = append(parent, place...)
	}
	line := append(paint.Text(mark+" ", m.theme.Success), place.Fit(column)...)
	matchStyle := themes.Style{Underline: true}.Over(m.theme.Match)
	line = line.Add(" "+h.before, themes.Style{}).Add(h.match, matchStyle).Add(h.after, themes.Style{})
	return paint.Row(m.theme, line, nil, current, m.Width-2)
}
