// Package screen says what the browser needs from anything that takes the place of the tree and preview.
package screen

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// Narrow is the width below which one pane shows at a time.
const Narrow = 70

// Screen fills the space between the header and the footer.
type Screen interface {
	SetSize(width, height int) tea.Cmd
	View() []paint.Line
	Hints() []keys.Hint

	// Scope selects the bindings whose actions reach Do.
	Scope() keys.Scope
	Do(keys.Action) tea.Cmd
	// Behind reports whether an action needs something that is still on its way.
	Behind(keys.Action) bool
	// Back reports whether the screen had a step of its own to undo. If not, it is closed.
	Back() bool
	// Typing reports whether keys and pastes go to Update rather than through the bindings.
	Typing() bool
	Update(tea.Msg) tea.Cmd

	Scroll(x, rows int) tea.Cmd
	Click(x, y int) tea.Cmd
}

// Base is the part of a Screen that keeps its size, and takes no text and no clicks.
type Base struct{ Width, Height int }

func (b *Base) SetSize(width, height int) tea.Cmd {
	b.Width, b.Height = width, height
	return nil
}

func (*Base) Scope() keys.Scope       { return keys.Moving }
func (*Base) Behind(keys.Action) bool { return false }
func (*Base) Back() bool              { return false }
func (*Base) Typing() bool            { return false }
func (*Base) Update(tea.Msg) tea.Cmd  { return nil }
func (*Base) Click(_, _ int) tea.Cmd  { return nil }
func (*Base) Scroll(_, _ int) tea.Cmd { return nil }
