package handover

import (
	"image"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

const (
	// connectWidth and connectHeight hold the hosts, what to do, and the longest snippet, with a border.
	connectWidth, connectHeight = 80, 8
	// sideBySide is the width from which the reads stand beside the lines to connect.
	sideBySide = connectWidth + 50
	// fewestReadRows is the height of a box of two reads.
	fewestReadRows = 4
	widestClient   = 20
)

// Area is the room that the pane is drawn in.
type Area struct {
	Width, Height int
	Focused       bool
}

// Height is how many rows the pane asks for, out of a screen's.
func (m *Model) Height(screen Area) int {
	switch {
	case screen.Width >= sideBySide:
		return max(connectHeight, screen.Height/4)
	case screen.Focused:
		return connectHeight + max(fewestReadRows, screen.Height/6)
	}
	return max(fewestReadRows, screen.Height/4)
}

// layout places the two boxes. Where there is little room, the lines to connect show only with the focus.
func layout(area Area) (connect, reads image.Rectangle) {
	whole := image.Rect(0, 0, area.Width, area.Height)
	switch {
	case area.Width >= sideBySide:
		return image.Rect(0, 0, connectWidth, area.Height), image.Rect(connectWidth, 0, area.Width, area.Height)
	case !area.Focused:
		return image.Rectangle{}, whole
	case area.Height < connectHeight+fewestReadRows:
		return whole, image.Rectangle{}
	}
	height := connectHeight
	if area.Width < connectWidth {
		height = min(height+4, area.Height-fewestReadRows) // the lines wrap
	}
	return image.Rect(0, 0, area.Width, height), image.Rect(0, height, area.Width, area.Height)
}

// Arrange scrolls the reads to their cursor.
func (m *Model) Arrange(area Area) {
	if _, reads := layout(area); !reads.Empty() {
		m.list.Scroll(len(m.reads.newest), reads.Dy()-2)
	}
}

// Click chooses the host or the read at a cell of the pane.
func (m *Model) Click(area Area, x, y int) tea.Cmd {
	connect, reads := layout(area)
	switch at := image.Pt(x, y); {
	case at.In(reads.Inset(1)):
		m.list.Click(y-reads.Min.Y-1, len(m.reads.newest))
	case at.In(connect) && y == 1:
		end := 1
		for i, tab := range m.tabs(connect.Dx() - 2) {
			end += tab.Width()
			if x < end {
				return m.choose(i)
			}
		}
	}
	return nil
}

// View draws the pane.
func (m *Model) View(area Area) []paint.Line {
	connectAt, readsAt := layout(area)
	connect, reads := m.drawConnect(connectAt, area.Focused), m.drawReads(readsAt, area.Focused, connectAt.Empty())
	if readsAt.Min.X > 0 {
		return paint.Beside(connect, reads)
	}
	return append(connect, reads...)
}

// Status counts the reads, for the footer.
func (m *Model) Status() string { return content.Count(m.reads.count, "read") }

// Hints are the keys of the focused pane.
func (m *Model) Hints() []keys.Hint {
	return []keys.Hint{
		{Action: keys.ServeContext, Label: "stop serving"}, {Action: keys.Right, Label: "next host"},
		{Action: keys.Copy, Label: "copy the lines"}, {Action: keys.ShowContext, Label: "mark more"},
	}
}

func (m *Model) title() string { return "● Serving at " + m.server.url() }

func (m *Model) drawConnect(at image.Rectangle, focused bool) []paint.Line {
	theme, snippet, width := m.host.Theme, m.snippets[m.chosen], at.Dx()-2
	box := paint.Box{Title: m.title(), Focused: focused}
	if focused {
		box.Corner = m.host.Keys.Key(keys.Left) + " " + m.host.Keys.Key(keys.Right) + " host · " +
			m.host.Keys.Key(keys.ServeContext) + " stop"
	}
	hosts, where := slices.Concat(m.tabs(width)...), paint.Text(" "+snippet.Where+":", theme.Muted).Clip(width)
	box.Body = []paint.Line{hosts, where}
	if at.Dx() >= connectWidth && at.Dy() >= connectHeight+2 {
		box.Body = []paint.Line{hosts, nil, where, nil}
	}
	for _, line := range paint.Wrap(snippet.Text, theme.String, width-2, at.Dy()-2-len(box.Body)) {
		box.Body = append(box.Body, append(paint.Text(" ", theme.Muted), line...))
	}
	return box.Draw(theme, at.Dx(), at.Dy())
}

// tabs names the hosts. Those before the chosen one are empty, as far as it takes for that to show.
func (m *Model) tabs(width int) []paint.Line {
	theme, tabs := m.host.Theme, make([]paint.Line, len(m.snippets))
	for i, snippet := range m.snippets {
		tabs[i] = paint.Text(" "+snippet.Client+" ", theme.Muted)
		if i == m.chosen {
			tabs[i] = paint.Text("▌", theme.Accent).Add(snippet.Client+" ", theme.Title).Over(theme.Cursor)
		}
		tabs[i] = append(paint.Text(" ", theme.Muted), tabs[i]...)
	}
	for i := 0; i < m.chosen && slices.Concat(tabs[:m.chosen+1]...).Width() > width; i++ {
		tabs[i] = nil
	}
	return tabs
}

// drawReads says that the context is served, if it stands alone.
func (m *Model) drawReads(at image.Rectangle, focused, alone bool) []paint.Line {
	theme, reads := m.host.Theme, m.reads.newest
	box := paint.Box{Title: "Reads", Focused: focused}
	if alone {
		box.Title = m.title()
	}
	if len(reads) == 0 {
		box.Body = []paint.Line{paint.Text(" Nothing has been read yet. Reads appear here.", theme.Muted)}
		return box.Draw(theme, at.Dx(), at.Dy())
	}
	box.Corner = m.Status() + " · " + content.Count(m.reads.tokens, "token")
	if m.reads.count > len(reads) {
		box.Corner += " · the last " + content.Number(len(reads)) + " are listed"
	}
	clientWidth := 0
	m.list.View(len(reads), at.Dy()-2, func(i int, _ bool) paint.Line {
		clientWidth = max(clientWidth, paint.Text(reads[i].client, theme.Accent).Width())
		return nil
	})
	clientWidth = min(clientWidth, widestClient, at.Dx()/4)
	box.Body = m.list.View(len(reads), at.Dy()-2, func(i int, current bool) paint.Line {
		return m.readRow(reads[i], current && focused, clientWidth, at.Dx()-2)
	})
	return box.Draw(theme, at.Dx(), at.Dy())
}

func (m *Model) readRow(r read, current bool, clientWidth, width int) paint.Line {
	theme := m.host.Theme
	left := paint.Text(r.at.Local().Format(time.TimeOnly)+"  ", theme.Muted)
	left = append(left, paint.Text(r.client, theme.Accent).Fit(clientWidth)...).Add("  ", theme.Muted)
	number, unit, _ := strings.Cut(content.Count(r.tokens, "token"), " ")
	right := paint.Text(" "+number, themes.Style{}).Add(" "+unit+" ", theme.Muted)
	if r.failure != "" {
		right = paint.Text(" ✗ "+r.failure, theme.Error).Clip(width/3).Add(" ", theme.Muted)
	}
	name := paint.KeepEnd(r.name, max(width-left.Width()-right.Width()-1, 8))
	return paint.Row(theme, left.Add(name, themes.Style{}), right, current, width)
}
