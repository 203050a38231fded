package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/screen"
)

// layout is the terminal's size, the user's choice of pane, and the boxes that follow from them.
type layout struct {
	width, height          int
	previewFocused, zoomed bool
	boxes
}

// boxes is where each box stands, border included. One that does not show is empty.
type boxes struct {
	body, tree, details, preview image.Rectangle
	// previewSize is the size of the preview's box, even while only the tree shows.
	previewSize image.Point
}

func (l layout) narrow() bool { return l.width < screen.Narrow }

// place works the boxes out. A narrow terminal shows only the tree, unless the preview has the focus or is needed.
// wideTree makes room for the bars of tokens.
func (l layout) place(previewNeeded, wideTree bool) boxes {
	b := boxes{body: image.Rect(0, 1, l.width, max(l.height-1, 1))}
	right := b.body
	if !l.narrow() && !l.zoomed {
		right.Min.X = min(max(l.width*36/100, 31), 60)
		if wideTree {
			right.Min.X = min(max(l.width*42/100, 42), 68)
		}
		b.tree = b.body
		b.tree.Max.X = right.Min.X
	}
	b.details, b.preview = right, right
	b.details.Max.Y = right.Min.Y + l.detailsHeight()
	b.preview.Min.Y = b.details.Max.Y
	b.previewSize = b.preview.Size()
	if l.narrow() && !l.previewFocused && !previewNeeded {
		b.tree, b.details, b.preview = b.body, image.Rectangle{}, image.Rectangle{}
	}
	return b
}

func (l layout) detailsHeight() int {
	switch {
	case l.zoomed || l.height < 14:
		return 0
	case l.height < 30:
		return 4
	case l.height < 44:
		return 7
	}
	return 8
}

// inside is the room within the border of a box of this size.
func inside(size image.Point) (width, height int) { return max(size.X-2, 0), max(size.Y-2, 0) }

// arrange gives the panes their sizes, if these have changed, and lets the open screen scroll to its cursor.
func (m *model) arrange() (cmd tea.Cmd) {
	form := m.dialogs.Form()
	before, placed := m.layout.boxes, m.layout.place(form != nil || m.servers.Snapshot.Items == 0, m.counting.On())
	m.layout.boxes = placed
	if placed != before {
		m.tree.SetSize(inside(image.Pt(placed.tree.Dx(), placed.body.Dy())))
		cmd = m.preview.SetSize(inside(placed.previewSize))
	}
	if form != nil {
		form.SetSize(inside(placed.preview.Size()))
	}
	if m.screen == nil {
		return cmd
	}
	if placed.body != before.body {
		cmd = tea.Batch(cmd, m.screen.SetSize(placed.body.Dx(), placed.body.Dy()))
	}
	m.screen.Arrange()
	return cmd
}

func (m *model) focusPreview(focused bool) {
	m.layout.previewFocused = focused
	m.layout.zoomed = m.layout.zoomed && focused
	m.preview.SetFocused(focused)
}
