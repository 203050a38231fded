// Package screen is the contract between the browser and anything that takes the place of the tree and the preview.
//
// A screen carries out its own actions, with what Host offers. The browser never asks which screen it has.
package screen

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/export"
	"github.com/mcpview/mcpview/tui/footer"
	"github.com/mcpview/mcpview/tui/keyqueue"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/paint"
)

// Narrow is the width below which one pane shows at a time.
const Narrow = 70

// Host is what the browser shares with every screen.
type Host struct {
	// Theme is overwritten in place when the user picks another.
	Theme  *themes.Theme
	Keys   keys.Map
	Footer *footer.Model
	Queue  *keyqueue.Queue
	Export *export.Exporter
	// CloseScreen closes the screen that is open.
	CloseScreen func() tea.Cmd
}

// Screen fills the space between the header and the footer.
type Screen interface {
	SetSize(width, height int) tea.Cmd
	// Arrange is called after every change. It does what View may not, such as scrolling to the cursor.
	Arrange()
	// View, Hints and ShowsContextTotal change nothing.
	View() []paint.Line
	Hints() []keys.Hint
	// ShowsContextTotal reports whether the footer can leave the context's tokens out.
	ShowsContextTotal() bool

	// Scope selects the bindings whose actions reach Do.
	Scope() keys.Scope
	// Overrides reports whether Do gets an action that the browser would carry out itself, such as quit.
	Overrides(keys.Action) bool
	// Wait says whether an action needs something that is still on its way.
	Wait(keys.Action) keyqueue.Wait
	Do(keys.Action) tea.Cmd
	// Back reports whether the screen had a step of its own to undo. If not, it is closed.
	Back() bool
	// Closed is called when the screen is closed or replaced.
	Closed()

	// Typing reports whether keys and pastes go to Update rather than through the bindings.
	Typing() bool
	Update(tea.Msg) tea.Cmd
	Scroll(x, rows int) tea.Cmd
	Click(x, y int) tea.Cmd
}

// Base is embedded by screens. It keeps the size, and has a default for all methods but View and Hints.
type Base struct{ Width, Height int }

func (b *Base) SetSize(width, height int) tea.Cmd {
	b.Width, b.Height = width, height
	return nil
}

func (*Base) Arrange()                       {}
func (*Base) ShowsContextTotal() bool        { return false }
func (*Base) Scope() keys.Scope              { return keys.Moving }
func (*Base) Overrides(keys.Action) bool     { return false }
func (*Base) Wait(keys.Action) keyqueue.Wait { return keyqueue.NoWait }
func (*Base) Do(keys.Action) tea.Cmd         { return nil }
func (*Base) Back() bool                     { return false }
func (*Base) Closed()                        {}
func (*Base) Typing() bool                   { return false }
func (*Base) Update(tea.Msg) tea.Cmd         { return nil }
func (*Base) Scroll(_, _ int) tea.Cmd        { return nil }
func (*Base) Click(_, _ int) tea.Cmd         { return nil }
