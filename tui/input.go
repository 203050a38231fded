package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/keyqueue"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/subject"
)

// enqueue puts a key or a paste in the queue, from which it comes to handle.
func (m *model) enqueue(msg tea.Msg) {
	// A user who sees "Reading…" and moves on no longer wants the earlier keys to wait for that read.
	key, _ := msg.(tea.KeyPressMsg)
	movesOn := !m.layout.previewFocused || key.Code == tea.KeyEscape
	if m.Queue.Holding() && m.subject.State() == subject.Slow && movesOn {
		m.Queue.StopWaiting()
	}
	m.Queue.Add(msg)
}

// waitFor says whether what a key would act on is still on its way.
func (m *model) waitFor(key tea.KeyPressMsg) keyqueue.Wait {
	action, bound := m.Keys.Lookup(m.scope(), key.String())
	switch {
	case m.counting.KeyMustWait():
		return keyqueue.Short
	case m.tree.Typing():
		return keyqueue.ShortIf(m.tree.KeyMustWait(key))
	case m.input() != nil || !bound:
		return keyqueue.NoWait
	case m.screen != nil:
		return m.screen.Wait(action)
	case m.tree.KeyMustWait(key), action == keys.RestoreMarks && m.lastRun.Loading():
		return keyqueue.Short
	case m.awaitsRestart(action):
		return keyqueue.Short
	case m.subject.Row().Server == nil:
		needsRow := action != keys.Filter && !m.Keys.Has(keys.Everywhere, action)
		return keyqueue.ShortIf(needsRow && m.servers.Listing())
	case takesContent(action) && m.subject.BeingConfirmed():
		return keyqueue.Short
	}
	return keyqueue.ShortIf(m.needsContent(action) && (m.subject.State().ContentIsComing() || m.preview.KeyMustWait()))
}

// awaitsRestart reports whether an action is about what an edit did, and the server has yet to say.
func (m *model) awaitsRestart(action keys.Action) bool {
	server := m.subject.Server()
	isAboutEdit := action == keys.ShowDiff || action == keys.ShowChanges
	return isAboutEdit && (m.restarts.Pending(server) || m.subject.AwaitsRestart())
}

// takesContent reports whether an action carries what the preview shows out of it.
func takesContent(action keys.Action) bool {
	return slices.Contains([]keys.Action{keys.Copy, keys.Save, keys.Edit, keys.MarkLines}, action)
}

func (m *model) needsContent(action keys.Action) bool {
	return action.OfPreview() || m.layout.previewFocused && m.Keys.Has(keys.Moving, action) ||
		slices.Contains([]keys.Action{keys.Copy, keys.Save, keys.Edit, keys.PreviewDown, keys.PreviewUp}, action)
}

// usesAltKey reports whether a key with alt is bound, or means something to the text input that is open.
func (m *model) usesAltKey(key tea.KeyPressMsg) bool {
	_, bound := m.Keys.Lookup(m.scope(), key.String())
	editsText := slices.Contains([]rune{'b', 'f', 'd', tea.KeyBackspace, tea.KeyEnter}, key.Code)
	return bound || editsText && m.input() != nil
}

// handle acts on a key or a paste that has left the queue.
func (m *model) handle(msg tea.Msg) (cmd tea.Cmd) {
	key, isKey := msg.(tea.KeyPressMsg)
	if isKey {
		m.Footer.ClearNotice()
		m.navigator.UserActed()
		m.counting.UserActed()
		m.Export.UserActed()
	}
	if input := m.input(); input != nil {
		cmd = input(msg)
	} else if isKey {
		m.tree.StopFollowingBest()
		if action, bound := m.Keys.Lookup(m.scope(), key.String()); bound {
			cmd = m.do(action)
		}
	}
	return tea.Batch(cmd, m.reconcile())
}

// input is what takes the keys and pastes of the text input that is open, or nil.
func (m *model) input() func(tea.Msg) tea.Cmd {
	switch {
	case m.dialogs.Question() != nil:
		return m.dialogs.Question().Update
	case m.Footer.Asking():
		return m.Footer.Update
	case m.dialogs.Form() != nil:
		return m.dialogs.Form().Update
	case m.screen != nil && m.screen.Typing():
		return m.screen.Update
	case m.screen != nil:
		return nil
	case m.preview.Typing():
		return m.preview.Update
	case m.tree.Typing():
		return m.tree.Type
	}
	return nil
}

// scope selects the bindings that apply.
func (m *model) scope() keys.Scope {
	switch {
	case m.screen != nil:
		return m.screen.Scope()
	case m.layout.previewFocused:
		return keys.Preview
	}
	return keys.Tree
}
