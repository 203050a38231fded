package preview

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
)

// View draws the pane, without a border. It changes nothing.
func (m *Model) View() []paint.Line {
	l := m.drawnLayer()
	var lines []paint.Line
	switch {
	case l.slow && l.pendingPosition != nil:
		lines = m.progress(l)
	case l.page == nil:
	case l.empty() && l.filtering != nil:
		lines = m.banners(l)
		none := paint.Text("No line matches", m.theme.Muted)
		lines = append(lines, paint.State(m.theme, none, "", m.width, m.height-len(lines))...)
	case l.empty() && l.page.Header == nil && l.page.Image == nil:
		lines = m.banners(l)
		empty := paint.Text("Empty", m.theme.Muted)
		lines = append(lines, paint.State(m.theme, empty, "", m.width, m.height-len(lines))...)
	default:
		lines = append(m.banners(l), m.drawRows(l)...)
	}
	lines = paint.Block(lines, m.width, m.height)
	if m.height > 0 && m.hasStatus(l) {
		lines[m.height-1] = m.status(l)
	}
	return lines
}

func (m *Model) progress(l *layer) []paint.Line {
	const cells = 20
	bar := paint.Bar(float64(l.percent())/100, cells, m.theme.Accent, m.theme.Border)
	doing := "Rendering"
	if m.past != nil && m.past.diff {
		doing = "Comparing"
	}
	return paint.State(m.theme, bar, fmt.Sprintf("%s… %d%%", doing, l.percent()), m.width, m.height)
}

func (l *layer) percent() int {
	if l.job == nil {
		return 0
	}
	return int(l.job.progress.Load())
}

// Images returns the picture on the screen, if any, placed relative to the pane's first cell.
func (m *Model) Images() []tea.Image {
	l := m.drawnLayer()
	if l.page == nil || l.page.Image == nil || l.slow && l.pendingPosition != nil {
		return nil
	}
	top := len(m.banners(l))
	width, height, size := m.width-2, m.height-top-1, l.page.Image.Bounds().Size()
	if width < 1 || height < 1 {
		return nil
	}
	// A small picture is enlarged no further than a pixel to half a cell.
	box := tea.Image{Image: l.page.Image, Width: min(width, max(size.X, 8)), Height: min(height, max((size.Y+1)/2, 4))}
	box.X, box.Y = (m.width-box.Width)/2, top+(height-box.Height)/2
	return []tea.Image{box}
}

// banners are the lines above the content: an error, a deletion, an older version, a warning.
func (m *Model) banners(l *layer) (lines []paint.Line) {
	add := func(sign, text string, style themes.Style) {
		for _, line := range paint.Wrap(text, style, m.width-plainGutter-rightMargin, 3) {
			lines = append(lines, append(paint.Text(" "+sign+" ", style), line...))
			sign = " "
		}
	}
	if l.reading.IsError {
		add("✗", "The tool reported an error", themes.Style{Bold: true}.Over(m.theme.Error))
	}
	if m.doc.Deleted {
		add("✗", "This resource was deleted. Its last content is kept.", m.theme.Error)
	}
	if l != &m.newest {
		add("◷", m.describeVersion(l), m.theme.Warning)
	}
	if l.page.Warning != "" {
		add("!", l.page.Warning, m.theme.Warning)
	}
	if len(lines) > 0 {
		lines = append(lines, paint.Text(strings.Repeat("─", m.width), m.theme.Border))
	}
	return lines[:min(len(lines), m.height/2)]
}

func (m *Model) headerRows(l *layer) int {
	if l.page.Header == nil {
		return 0
	}
	return min(l.page.Header.Len(), m.height/3)
}
