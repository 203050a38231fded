package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/screen"
)

// geometry is where each box stands, border included. A pane that does not show is empty.
type geometry struct {
	body, tree, details, preview image.Rectangle
	// hidden is the size that the preview has while only the tree shows.
	hidden image.Point
}

func (m *model) geometry() geometry {
	g := geometry{body: image.Rect(0, 1, m.width, max(m.height-1, 1))}
	right := g.body
	narrow := m.width < screen.Narrow
	if !narrow && !m.zoomed {
		g.tree, right.Min.X = g.body, min(max(m.width*36/100, 31), 60)
		g.tree.Max.X = right.Min.X
	}
	lines := 5
	switch {
	case m.zoomed || m.height < 14:
		lines = -2
	case m.height < 30:
		lines = 2
	case m.height >= 44:
		lines = 6
	}
	g.details, g.preview = right, right
	g.details.Max.Y = right.Min.Y + lines + 2
	g.preview.Min.Y = g.details.Max.Y
	g.hidden = g.preview.Size()
	if narrow && !m.previewFocused && len(m.forms) == 0 && m.snapshot.Items > 0 {
		g.tree, g.details, g.preview = g.body, image.Rectangle{}, image.Rectangle{}
	}
	return g
}

// fit tells the panes their sizes when these have changed.
func (m *model) fit() tea.Cmd {
	g, before := m.geometry(), m.fitted
	if g == before {
		return nil
	}
	m.fitted = g
	m.tree.SetSize(max(g.tree.Dx()-2, 0), max(g.body.Dy()-2, 0))
	cmds := []tea.Cmd{m.preview.SetSize(max(g.hidden.X-2, 0), max(g.hidden.Y-2, 0))}
	if m.screen != nil && g.body != before.body {
		cmds = append(cmds, m.screen.SetSize(g.body.Dx(), g.body.Dy()))
	}
	return tea.Batch(cmds...)
}
