package contextpane

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/tui/handover"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/paint"
)

// SetVersion sets the version that the served context reports.
func (m *Model) SetVersion(version string) { m.serving.Version = version }

func (m *Model) toggleServing() tea.Cmd {
	if m.serving.On() {
		return m.serving.Stop()
	}
	if m.included == 0 {
		return notice.Fail(fmt.Errorf("%w; mark resources in the tree first", bundle.ErrEmpty))
	}
	return m.serving.Start()
}

// servingChanged gives the serving pane the focus when it appears, and takes that back when it goes.
func (m *Model) servingChanged() tea.Cmd {
	m.serving.Follow(m.plan, m.built.Build)
	if m.serving.On() {
		m.setFocus(servingPane)
	} else if m.focus == servingPane {
		m.setFocus(itemsPane)
	}
	return m.SetSize(m.Width, m.Height)
}

// Closed takes the focus from the serving pane, so that on coming back the keys act on the items.
func (m *Model) Closed() {
	if m.focus == servingPane {
		m.setFocus(itemsPane)
	}
}

func (m *Model) servingHints() []keys.Hint {
	switch {
	case m.focus == outputPane:
		return nil
	case m.serving.On():
		return []keys.Hint{{Action: keys.ServeContext, Label: "stop serving"}}
	case m.included > 0:
		return []keys.Hint{{Action: keys.ServeContext, Label: "serve"}}
	}
	return nil
}

func (m *Model) servingArea() handover.Area {
	box := m.layout()[servingPane]
	return handover.Area{Width: box.width, Height: box.height, Focused: m.focus == servingPane}
}

func (m *Model) drawServing() []paint.Line {
	if area := m.servingArea(); area.Height > 0 {
		return m.serving.View(area)
	}
	return nil
}
