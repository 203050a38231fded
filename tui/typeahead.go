package tui

import (
	"cmp"
	"slices"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
)

// typeAhead holds the keys that came before the screen they are meant for, so
// that keys sent with no pause do what they would do one by one.
type typeAhead struct {
	held []tea.Msg
	// timer runs while the first of them waits.
	timer feed.Job
	// awaited runs until the last key's own work, such as a copy or a save, is done.
	awaited feed.Job
}

// patience is the longest that a key waits.
const patience = 2 * time.Second

// hold queues a key or a paste.
func (m *model) hold(msg tea.Msg) {
	// Whoever sees "Reading…" and moves on no longer wants what they asked of it.
	if key, _ := msg.(tea.KeyPressMsg); len(m.ahead.held) > 0 && m.showing.overdue && (!m.previewFocused || key.Code == tea.KeyEscape) {
		m.stopWaiting()
	}
	m.ahead.held = append(m.ahead.held, msg)
}

func (m *model) dropHeld() {
	m.ahead.held = nil
	m.ahead.timer.Stop()
}

func (m *model) stopWaiting() tea.Cmd {
	m.ahead.awaited.Stop()
	m.subject.late = true
	return nil
}

// await keeps later keys back until cmd's messages have arrived.
func (m *model) await(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return tea.Sequence(cmd, feed.Then(m.ahead.awaited.Restart(m.ctx), func() tea.Cmd {
		m.ahead.awaited.Stop()
		return nil
	}))
}

// release acts on the held keys, up to the first that must wait.
func (m *model) release() tea.Cmd {
	var cmds []tea.Cmd
	for a := &m.ahead; len(a.held) > 0; {
		key, isKey := a.held[0].(tea.KeyPressMsg)
		if plain, joined := m.afterEscape(key); joined {
			a.held = slices.Replace[[]tea.Msg, tea.Msg](a.held, 0, 1, tea.KeyPressMsg{Code: tea.KeyEscape}, plain)
			continue
		}
		if a.awaited.Running() || !m.subject.late && m.behind(key) {
			if !a.timer.Running() {
				cmds = append(cmds, feed.After(a.timer.Restart(m.ctx), patience, func() tea.Cmd {
					a.timer.Stop()
					return m.stopWaiting()
				}))
			}
			break
		}
		a.timer.Stop()
		if isKey {
			cmds = append(cmds, m.press(key))
		} else {
			cmds = append(cmds, m.typed(a.held[0]))
		}
		a.held, cmds = a.held[1:], append(cmds, m.settle())
	}
	return tea.Batch(cmds...)
}

// behind reports whether what a key would act on is still on its way.
func (m *model) behind(key tea.KeyPressMsg) bool {
	action, bound := m.options.Keys.Lookup(m.scope(), key.String())
	switch {
	case m.tree.Typing():
		return m.tree.Behind(key)
	case m.typing() || !bound:
		return false
	case m.whenBuilt != nil:
		return true
	case m.screen != nil:
		return m.screen.Behind(action)
	case m.tree.Behind(key):
		return true
	case m.subject.server == nil:
		return m.listing() && action != keys.Filter && !m.options.Keys.Has(keys.Everywhere, action)
	}
	return m.needsContent(action) && (m.contentIsComing() || m.preview.Behind())
}

func (m *model) needsContent(action keys.Action) bool {
	return action.OfPreview() || m.previewFocused && m.options.Keys.Has(keys.Moving, action) ||
		slices.Contains([]keys.Action{keys.Copy, keys.Save, keys.Edit, keys.PreviewDown, keys.PreviewUp}, action)
}

// afterEscape finds the key in one that has alt and no use: a terminal sends esc and a quick second key the same way.
func (m *model) afterEscape(key tea.KeyPressMsg) (plain tea.KeyPressMsg, joined bool) {
	if !key.Mod.Contains(tea.ModAlt) || key.Code > unicode.MaxRune {
		return key, false
	}
	_, bound := m.options.Keys.Lookup(m.scope(), key.String())
	if editsWords := slices.Contains([]rune{'b', 'f', 'd', tea.KeyBackspace, tea.KeyEnter}, key.Code); bound || editsWords && m.typing() {
		return key, false
	}
	if key.Mod &^= tea.ModAlt; key.Mod&^tea.ModShift == 0 && unicode.IsPrint(key.Code) {
		key.Text = string(cmp.Or(key.ShiftedCode, key.Code))
	}
	return key, true
}
