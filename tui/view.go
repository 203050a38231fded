package tui

import (
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/tui/header"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/subject"
	"github.com/mcpview/mcpview/tui/tree"
)

func (m *model) View() tea.View {
	width, height := m.layout.width, m.layout.height
	body, images := m.body()
	var bottom []paint.Line
	if question := m.dialogs.Question(); question != nil {
		bottom, images = question.View(m.Theme, width, height-1), nil
	} else {
		bottom = m.Footer.View(m.hints(), m.contextTotal(), width)
	}
	top := header.Header{
		Theme: m.Theme, Keys: m.Keys, Servers: m.servers, Subject: m.subject, HasContext: m.context.HasItems(),
	}

	lines := append([]paint.Line{top.View(width)}, body...)
	lines = append(lines[:max(0, min(len(lines), height-len(bottom)))], bottom...)
	lines = lines[:min(len(lines), height)]
	if last := len(lines) - 1; m.Theme.Text.Background != nil && last >= 0 {
		lines[0], lines[last] = keepBackground(lines[0], width), keepBackground(lines[last], width)
	}
	frame := paint.Render(lines, m.Theme.Text)
	if !m.measuresGraphemes {
		frame = paint.SimplifyEmoji(frame)
	}
	return tea.View{Content: frame, Images: images, AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}

// keepBackground ends a line in a no-break space, if it ends in a blank. The renderer would
// erase trailing blanks, and not every terminal erases with the background colour.
func keepBackground(line paint.Line, width int) paint.Line {
	line = line.Fit(width)
	if len(line) == 0 {
		return line
	}
	last := &line[len(line)-1]
	if text, blank := strings.CutSuffix(last.Text, " "); blank {
		last.Text = text + "\u00a0"
	}
	return line
}

// body is all between the header and the footer.
func (m *model) body() ([]paint.Line, []tea.Image) {
	switch {
	case m.screen != nil && m.dialogs.Form() == nil:
		return paint.Block(m.screen.View(), m.layout.width, m.layout.body.Dy()), nil
	case m.servers.Snapshot.Items == 0 && len(m.servers.All()) == 1 && m.showsFailedStart():
		return m.failedStart(m.layout.body), nil
	case m.layout.preview.Empty():
		return m.treeBox(), nil
	case m.layout.tree.Empty():
		return m.rightSide(), m.images()
	}
	return paint.Beside(m.treeBox(), m.rightSide()), m.images()
}

func (m *model) contextTotal() paint.Line {
	if m.screen != nil && m.screen.ShowsContextTotal() {
		return nil
	}
	return m.context.Total()
}

// images are the preview's, at their places on the terminal. Nothing can be drawn over one, such as a long error.
func (m *model) images() []tea.Image {
	if _, covered := m.placeholder(0, 0); covered || m.Footer.ShowsFailure() || m.showsFailedStart() {
		return nil
	}
	room := m.layout.preview.Inset(1)
	images := m.preview.Images()
	for i := range images {
		images[i].X += room.Min.X
		images[i].Y += room.Min.Y
		images[i].Clip = &room
	}
	return images
}

func (m *model) draw(box paint.Box, at image.Rectangle) []paint.Line {
	return box.Draw(m.Theme, at.Dx(), at.Dy())
}

func (m *model) treeBox() []paint.Line {
	at := m.layout.tree
	name := "Resources"
	if m.counting.On() {
		name = m.counting.Title()
	} else if m.options.Against != nil {
		name = "Against " + m.options.Against.Name()
	}
	box := paint.Box{Title: m.tree.Title(name), Corner: m.tree.Position(), Body: m.tree.View(m.badges)}
	box.Focused = !m.layout.previewFocused && m.dialogs.Form() == nil
	width, height := inside(at.Size())
	switch why := m.servers.WhyNoResources(); {
	case why != "":
		box.Body = append(box.Body, nil)
		for _, line := range paint.Wrap(why, m.Theme.Warning, width-2, height) {
			box.Body = append(box.Body, append(paint.Line{{Text: " "}}, line...))
		}
	case len(box.Body) == 0 && m.servers.Listing():
		box.Body = paint.State(m.Theme, paint.Text("Listing…", m.Theme.Muted), "", width, height)
	case len(box.Body) == 0:
		box.Body = paint.State(m.Theme, paint.Text("Nothing listed", m.Theme.Muted), "", width, height)
	}
	return m.draw(box, at)
}

func (m *model) badges(key catalog.Key, isFolder bool) tree.Badges {
	server := m.servers.Find(key.Server)
	if server == nil {
		return tree.Badges{}
	}
	badges := tree.Badges{State: m.subject.Badge(key, server)}
	if isFolder {
		badges.Mark = m.folderMarks.Mark(key)
	} else if key.Kind >= catalog.Resource && m.context.Has(server.Conn, subject.ContextURI(key)) {
		badges.Mark = tree.Marked
	}
	return badges
}

// rightSide is the details above the preview.
func (m *model) rightSide() []paint.Line {
	detailsAt, previewAt := m.layout.details, m.layout.preview
	if m.showsFailedStart() {
		return m.failedStart(detailsAt.Union(previewAt)) // a crash report needs all the room
	}
	details := paint.Box{Title: "Details"}
	for _, line := range m.subject.DetailLines(detailsAt.Dx()-4, detailsAt.Dy()-2) {
		details.Body = append(details.Body, append(paint.Line{{Text: " "}}, line...).Clip(detailsAt.Dx()-3))
	}
	box, covered := m.placeholder(inside(previewAt.Size()))
	if !covered {
		title := m.subject.PreviewTitle(detailsAt.Empty())
		box = paint.Box{Title: title, Corner: m.preview.Position(), Body: m.preview.View()}
	}
	box.Focused = m.layout.previewFocused || m.dialogs.Form() != nil
	return append(m.draw(details, detailsAt), m.draw(box, previewAt)...)
}

func (m *model) showsFailedStart() bool {
	return m.dialogs.Form() == nil && m.restarts.HasFailed(m.subject.Server())
}

func (m *model) failedStart(at image.Rectangle) []paint.Line {
	width, height := inside(at.Size())
	return m.draw(m.restarts.Failure(m.subject.Server(), width, height), at)
}

// placeholder returns what covers the preview's content, if anything does.
func (m *model) placeholder(width, height int) (box paint.Box, covered bool) {
	if form := m.dialogs.Form(); form != nil {
		return paint.Box{Title: form.Title(), Body: form.Lines()}, true
	}
	return m.subject.Placeholder(width, height)
}
