package tui

import (
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/tree"
)

func (m *model) View() tea.View {
	g := m.fitted
	view := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}
	var body []paint.Line
	switch {
	case m.screen != nil && len(m.forms) == 0:
		body = paint.Block(m.screen.View(), m.width, g.body.Dy())
	case g.preview.Empty():
		body = m.treeBox()
	case g.tree.Empty():
		body, view.Images = m.rightSide(), m.images()
	default:
		body, view.Images = paint.Beside(m.treeBox(), m.rightSide()), m.images()
	}
	lines := append([]paint.Line{m.header()}, body...)
	footer := m.footer()
	if len(m.terminalQuestions) > 0 {
		footer, view.Images = m.terminalQuestions[0].View(m.theme, m.width, m.height-1), nil
	}
	lines = append(lines[:max(0, min(len(lines), m.height-len(footer)))], footer...)
	lines = lines[:min(len(lines), m.height)]
	if m.theme.Text.Background != nil && len(lines) > 0 {
		lines[0], lines[len(lines)-1] = m.pinned(lines[0]), m.pinned(lines[len(lines)-1])
	}
	view.Content = paint.Render(lines, m.theme.Text)
	return view
}

// pinned ends a line in a no-break space, if it ends in a blank. The renderer would
// erase trailing blanks, and not every terminal erases with the background colour.
func (m *model) pinned(line paint.Line) paint.Line {
	if line = line.Fit(m.width); len(line) == 0 {
		return line
	}
	last := &line[len(line)-1]
	if text, blank := strings.CutSuffix(last.Text, " "); blank {
		last.Text = text + "\u00a0"
	}
	return line
}

func (m *model) images() []tea.Image {
	if _, standIn := m.standIn(0, 0); standIn || m.notice.Failed {
		return nil
	}
	body := m.fitted.preview.Inset(1)
	images := m.preview.Images()
	for i := range images {
		images[i].X, images[i].Y, images[i].Clip = images[i].X+body.Min.X, images[i].Y+body.Min.Y, &body
	}
	return images
}

func (m *model) draw(box paint.Box, at image.Rectangle) []paint.Line {
	return box.Draw(m.theme, at.Dx(), at.Dy())
}

func (m *model) treeBox() []paint.Line {
	at := m.fitted.tree
	box := paint.Box{Title: m.tree.Title(), Corner: m.tree.Position(), Focused: !m.previewFocused && len(m.forms) == 0, Body: m.tree.View(m.badges)}
	if len(box.Body) == 0 {
		text := "Nothing listed"
		if m.listing() {
			text = "Listing…"
		}
		box.Body = paint.State(m.theme, paint.Text(text, m.theme.Muted), "", at.Dx()-2, at.Dy()-2)
	}
	return m.draw(box, at)
}

func (m *model) badges(key catalog.Key) (badges tree.Badges) {
	from := m.server(key.Server)
	if from == nil {
		return badges
	}
	badges.Marked = key.Kind >= catalog.Resource && m.context.Has(from.Conn, contextURI(key))
	var state paint.Span
	switch f, c := m.followers[key], m.callOf(key); {
	case f != nil:
		state, _ = m.liveState(f)
	case c != nil && c.job.Running():
		state = paint.Span{Text: "◌", Style: m.theme.Warning}
	case key.Kind == catalog.Server:
		state = details.Light(m.theme, from.status.State)
	case key.Kind == catalog.Branch && key.ID == "Tools" && from.tools.tokens > 0:
		state = paint.Span{Text: content.Count(from.tools.tokens, "token") + " ", Style: m.theme.Muted}
	default:
		return badges
	}
	badges.State = paint.Line{state, {Text: " "}}
	return badges
}

func (m *model) rightSide() []paint.Line {
	g := m.fitted
	about := paint.Box{Title: "Details"}
	for _, line := range m.detailLines(g.details.Dx()-4, g.details.Dy()-2) {
		about.Body = append(about.Body, append(paint.Line{{Text: " "}}, line...).Clip(g.details.Dx()-3))
	}
	box, standIn := m.standIn(max(g.preview.Dx()-2, 0), max(g.preview.Dy()-2, 0))
	if !standIn {
		box = paint.Box{Title: m.previewTitle(), Corner: m.preview.Position(), Body: m.preview.View()}
	}
	box.Focused = m.previewFocused || len(m.forms) > 0
	return append(m.draw(about, g.details), m.draw(box, g.preview)...)
}

func (m *model) previewTitle() string {
	title := "Preview"
	if c := m.callOf(m.subject.key); c != nil {
		title = "Result"
	} else if m.fitted.details.Empty() && m.subject.item != nil {
		title, _ = m.subject.layout.Label(m.subject.index)
	}
	if view := m.preview.Title(); view != "" {
		title += " · " + view
	}
	if f := m.followers[m.subject.key]; f != nil && !f.deleted() && (f.update.Stale || f.update.Err != nil) {
		title += " · stale"
	}
	return title
}
