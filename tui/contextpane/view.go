package contextpane

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/handover"
	"github.com/mcpview/mcpview/tui/paint"
	"github.com/mcpview/mcpview/tui/screen"
)

// shortScreen is the height under which the gauge loses its border.
const shortScreen = 14

// fewestItemRows is the height that the items keep, with their border, before another pane gives way.
const fewestItemRows = 5

type rectangle struct{ x, y, width, height int }

func (m *Model) gaugeHeight() int {
	if m.Height < shortScreen {
		return min(m.Height, 1)
	}
	return 3
}

// layout places the panes. One that is not shown has no height.
func (m *Model) layout() [4]rectangle { return m.layoutFor(m.focus) }

func (m *Model) layoutFor(focus pane) (boxes [4]rectangle) {
	top := m.gaugeHeight()
	height := m.Height - top
	if m.Width < screen.Narrow || m.Height < shortScreen {
		boxes[focus] = rectangle{0, top, m.Width, height}
		return boxes
	}
	if m.serving.On() {
		rows := m.serving.Height(handover.Area{Width: m.Width, Height: m.Height, Focused: focus == servingPane})
		if height-rows < fewestItemRows && focus == servingPane {
			boxes[servingPane] = rectangle{0, top, m.Width, height}
			return boxes
		} else if height-rows >= fewestItemRows {
			height -= rows
			boxes[servingPane] = rectangle{0, top + height, m.Width, rows}
		}
	}
	if count := len(m.built.findings); count > 0 && (height >= 2*fewestItemRows || focus == findingsPane) {
		rows := min(count, max(height/5, 2)) + 2
		height -= rows
		boxes[findingsPane] = rectangle{0, top + height, m.Width, rows}
	}
	left := min(max(m.Width*2/5, 35), 64)
	boxes[itemsPane], boxes[outputPane] = rectangle{0, top, left, height}, rectangle{left, top, m.Width - left, height}
	return boxes
}

// SetSize sets the size of the whole screen between header and footer.
func (m *Model) SetSize(width, height int) tea.Cmd {
	m.Width, m.Height = max(width, 0), max(height, 0)
	// The serving pane may grow with the focus, but the output can be worked in only while it has the focus itself.
	box := m.layoutFor(outputPane)[outputPane]
	return m.output.SetSize(max(box.width-2, 0), max(box.height-2, 0))
}

// Arrange scrolls the lists to their cursors.
func (m *Model) Arrange() {
	boxes := m.layout()
	m.serving.Arrange(m.servingArea())
	if height := boxes[itemsPane].height; height > 0 {
		m.itemList.Scroll(len(m.rows), height-2)
	}
	if height := boxes[findingsPane].height; height > 0 {
		m.findings.Scroll(len(m.built.findings), height-2)
	}
}

// View draws the screen.
func (m *Model) View() []paint.Line {
	lines, serving := m.drawGauge(), m.drawServing()
	if len(m.items) == 0 {
		return slices.Concat(lines, m.drawEmpty(m.Height-len(lines)-len(serving)), serving)
	}
	boxes := m.layout()
	items, output := m.drawItems(boxes[itemsPane]), m.drawOutput(boxes[outputPane])
	if len(items) > 0 && len(output) > 0 {
		items, output = paint.Beside(items, output), nil
	}
	return slices.Concat(lines, items, output, m.drawFindings(boxes[findingsPane]), serving)
}

func (m *Model) drawEmpty(height int) []paint.Line {
	const explanation = "Here you see exactly what a model would be given, and what it costs, before it gets it.\n\n" +
		"Go back to the tree and mark a resource or a folder, or lines in a preview. " +
		"Secrets are masked and hidden characters shown."
	body := paint.State(m.theme, paint.Text("Nothing is marked yet", m.theme.Title), explanation, m.Width-2, height-2)
	return paint.Box{Title: "Context", Focused: m.focus != servingPane, Body: body}.Draw(m.theme, m.Width, height)
}

func (m *Model) drawGauge() []paint.Line {
	if m.gaugeHeight() < 3 {
		return paint.Block([]paint.Line{m.gauge(m.Width)}, m.Width, m.gaugeHeight())
	}
	title := "Budget · " + bundle.Encoding
	if m.options.Fit {
		title += " · fitting"
	}
	if m.built.estimated {
		title += " · images estimated by " + bundle.ImageRule
	}
	box := paint.Box{Title: title, Focused: m.question != nil, Body: []paint.Line{m.gauge(m.Width - 2)}}
	return box.Draw(m.theme, m.Width, 3)
}

func (m *Model) gauge(width int) paint.Line {
	theme, tokens, budget := m.theme, m.built.tokens, m.options.Budget
	if m.question != nil {
		prompt := paint.Text(" "+m.question.label+": ", theme.Accent)
		return append(prompt, paint.Input(theme, &m.question.input, max(width-prompt.Width(), 1))...)
	}
	left := paint.Text(" "+content.Number(tokens), themes.Style{Bold: true})
	if m.built.estimated {
		left[0].Text = " ~" + content.Number(tokens)
	}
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
	case len(m.built.cut) > 0:
		state, style = content.Count(len(m.built.cut), "log")+" cut", theme.Warning
	case budget > 0 && tokens*10 > budget*9:
		style = theme.Warning
	}
	if m.built.Pending > 0 {
		state = "reading " + content.Number(m.built.Pending) + " more…"
	}
	left, right := left.Add(" tokens  ", themes.Style{}), paint.Text("  "+state+" ", style)
	if cells := width - left.Width() - right.Width(); budget > 0 && cells >= 4 {
		left = append(left, paint.Bar(float64(tokens)/float64(budget), cells, style, theme.Border)...)
	}
	return paint.Spread(left, right, width)
}

func (m *Model) drawOutput(box rectangle) []paint.Line {
	if box.height == 0 {
		return nil
	}
	pane := paint.Box{Title: m.outputTitle(), Focused: m.focus == outputPane}
	switch {
	case m.built.output != nil:
		pane.Body, pane.Corner = m.output.View(), m.output.Position()
	case m.counting():
		title := paint.Text("Reading and counting…", m.theme.Muted)
		pane.Body = paint.State(m.theme, title, "", box.width-2, box.height-2)
	case m.built.failed == 0 && m.itemCount() > 0 && m.built.err != nil:
		title := paint.Text("No output", m.theme.Warning)
		pane.Body = paint.State(m.theme, title, m.built.err.Error(), box.width-2, box.height-2)
	default:
		const why = "Every item failed or was left out. The findings say why."
		pane.Body = paint.State(m.theme, paint.Text("No output", m.theme.Warning), why, box.width-2, box.height-2)
	}
	return pane.Draw(m.theme, box.width, box.height)
}

// outputTitle names the format, and whatever is added to the items.
func (m *Model) outputTitle() string {
	title := "Output · " + m.options.Format.String()
	if m.options.Split > 0 && m.built.Bundle != nil {
		title += " · " + content.Count(len(m.built.Bundle.Parts), "part")
	}
	if m.options.Map {
		title += " · map"
	}
	if m.options.LineNumbers {
		title += " · numbered"
	}
	if m.options.Prompt != "" {
		title += " · prompt"
	}
	return title
}

func position(list *paint.List, count int) string {
	return fmt.Sprintf("%s/%s", content.Number(list.Cursor+1), content.Number(count))
}
