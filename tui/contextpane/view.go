package contextpane

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// short is the height under which the gauge loses its border.
const short = 14

type rectangle struct{ x, y, width, height int }

func (m *Model) gaugeHeight() int {
	if m.height < short {
		return min(m.height, 1)
	}
	return 3
}

// layout places the panes. One that is not shown has no height.
func (m *Model) layout() (boxes [3]rectangle) {
	top := m.gaugeHeight()
	height := m.height - top
	if m.width < screen.Narrow || m.height < short {
		boxes[m.focus] = rectangle{0, top, m.width, height}
		return boxes
	}
	if count := len(m.built.findings); count > 0 {
		rows := min(count, max(height/5, 2)) + 2
		height -= rows
		boxes[findingsPane] = rectangle{0, top + height, m.width, rows}
	}
	left := min(max(m.width*2/5, 35), 64)
	boxes[itemsPane], boxes[outputPane] = rectangle{0, top, left, height}, rectangle{left, top, m.width - left, height}
	return boxes
}

// SetSize sets the size of the whole screen between header and footer.
func (m *Model) SetSize(width, height int) tea.Cmd {
	m.width, m.height = max(width, 0), max(height, 0)
	box := m.layout()[outputPane]
	if box.height == 0 {
		box = rectangle{width: m.width, height: m.height - m.gaugeHeight()}
	}
	return m.output.SetSize(max(box.width-2, 0), max(box.height-2, 0))
}

// View draws the screen.
func (m *Model) View() []paint.Line {
	lines := m.drawGauge()
	if len(m.items) == 0 {
		return append(lines, m.drawEmpty(m.height-len(lines))...)
	}
	boxes := m.layout()
	items, output := m.drawItems(boxes[itemsPane]), m.drawOutput(boxes[outputPane])
	if len(items) > 0 && len(output) > 0 {
		items, output = paint.Beside(items, output), nil
	}
	return slices.Concat(lines, items, output, m.drawFindings(boxes[findingsPane]))
}

func (m *Model) drawEmpty(height int) []paint.Line {
	const explanation = "Here you see exactly what a model would be given, and what it costs, before it gets it.\n\n" +
		"Go back to the tree and mark a resource or a folder, or lines in a preview. " +
		"Secrets are masked and hidden characters shown."
	body := paint.State(m.theme, paint.Text("Nothing is marked yet", m.theme.Title), explanation, m.width-2, height-2)
	return paint.Box{Title: "Context", Focused: true, Body: body}.Draw(m.theme, m.width, height)
}

func (m *Model) drawGauge() []paint.Line {
	if m.gaugeHeight() < 3 {
		return paint.Block([]paint.Line{m.gauge(m.width)}, m.width, m.gaugeHeight())
	}
	title := "Budget · " + bundle.Encoding
	if m.options.Fit {
		title += " · fitting"
	}
	return paint.Box{Title: title, Focused: m.budget != nil, Body: []paint.Line{m.gauge(m.width - 2)}}.Draw(m.theme, m.width, 3)
}

func (m *Model) gauge(width int) paint.Line {
	theme, tokens, budget := m.theme, m.built.tokens, m.options.Budget
	if m.budget != nil {
		prompt := paint.Text(" Budget in tokens: ", theme.Accent)
		return append(prompt, paint.Input(theme, m.budget, max(width-prompt.Width(), 1))...)
	}
	left := paint.Text(" "+content.Number(tokens), themes.Style{Bold: true})
	state, style := "no budget", theme.Muted
	if budget > 0 {
		left = left.Add(" of "+content.Number(budget), themes.Style{})
		state, style = content.Number(budget-tokens)+" left", theme.Success
	}
	switch dropped := len(m.built.dropped); {
	case budget > 0 && tokens > budget:
		state, style = "✗ "+content.Number(tokens-budget)+" over", theme.Error
	case dropped > 0:
		state, style = content.Number(dropped)+" dropped", theme.Warning
	case budget > 0 && tokens*10 > budget*9:
		style = theme.Warning
	}
	if m.built.Pending > 0 {
		state = "reading " + content.Number(m.built.Pending) + " more…"
	}
	left, right := left.Add(" tokens  ", themes.Style{}), paint.Text("  "+state+" ", style)
	if cells := width - left.Width() - right.Width(); budget > 0 && cells >= 4 {
		left = append(left, m.bar(tokens, budget, cells, style)...)
	}
	return paint.Spread(left, right, width)
}

// bar draws part of whole in halves of a cell. Any part at all shows.
func (m *Model) bar(part, whole, cells int, style themes.Style) paint.Line {
	halves := 0
	if part > 0 {
		halves = min(max(int(int64(part)*int64(2*cells)/int64(max(whole, 1))), 1), 2*cells)
	}
	filled := strings.Repeat("━", halves/2) + strings.Repeat("╸", halves%2)
	return paint.Text(filled, style).Add(strings.Repeat("─", cells-(halves+1)/2), m.theme.Border)
}

func (m *Model) drawOutput(box rectangle) []paint.Line {
	if box.height == 0 {
		return nil
	}
	pane := paint.Box{Title: "Output · " + m.options.Format.String(), Focused: m.focus == outputPane}
	switch {
	case m.built.output != nil:
		pane.Body, pane.Corner = m.output.View(), m.output.Position()
	case m.counting():
		pane.Body = paint.State(m.theme, paint.Text("Reading and counting…", m.theme.Muted), "", box.width-2, box.height-2)
	default:
		pane.Body = paint.State(m.theme, paint.Text("No output", m.theme.Warning), "Every item failed or was left out. The findings say why.", box.width-2, box.height-2)
	}
	return pane.Draw(m.theme, box.width, box.height)
}

func position(list *paint.List, count int) string {
	return fmt.Sprintf("%s/%s", content.Number(list.Cursor+1), content.Number(count))
}
