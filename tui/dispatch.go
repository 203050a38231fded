package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	m.notice, m.steered, m.whenBuilt = notice.Msg{}, m.steered || m.snapshot.Items > 0, nil
	if m.typing() {
		return m.typed(key)
	}
	m.tree.Settle()
	action, bound := m.options.Keys.Lookup(m.scope(), key.String())
	if !bound {
		return nil
	}
	if cmd, done := m.doAnywhere(action); done {
		return cmd
	}
	if m.screen != nil {
		return m.doOnScreen(action)
	}
	if cmd, done := m.doOnSubject(action); done {
		return cmd
	}
	if m.previewFocused {
		return m.doInPreview(action)
	}
	return m.doInTree(action)
}

// input is what takes the keys and pastes of the text input that is open, or nil.
func (m *model) input() func(tea.Msg) tea.Cmd {
	switch {
	case len(m.terminalQuestions) > 0:
		return m.terminalQuestions[0].Update
	case m.prompt != nil:
		return m.answerPrompt
	case len(m.forms) > 0:
		return m.forms[0].Update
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

func (m *model) typing() bool { return m.input() != nil }

func (m *model) typed(msg tea.Msg) tea.Cmd {
	if input := m.input(); input != nil {
		return input(msg)
	}
	return nil
}

func (m *model) scope() keys.Scope {
	switch {
	case m.screen != nil:
		return m.screen.Scope()
	case m.previewFocused:
		return keys.Preview
	}
	return keys.Tree
}

func (m *model) doAnywhere(action keys.Action) (cmd tea.Cmd, done bool) {
	_, reading := m.screen.(*pagerScreen)
	switch {
	case m.screen != nil && action == m.opener && action != keys.SearchAll, reading && action == keys.Quit:
		return m.closeScreen(), true
	case action == keys.Quit:
		return tea.Quit, true
	case action == keys.Suspend:
		return m.suspender.suspend(), true
	case action == keys.Login:
		return m.login(m.serverInView()), true
	}
	return m.openScreen(action)
}

// doOnSubject handles what works alike from the tree and from the preview.
func (m *model) doOnSubject(action keys.Action) (cmd tea.Cmd, done bool) {
	switch action {
	case keys.NextPane:
		m.focusPreview(!m.previewFocused)
	case keys.Zoom:
		zoomed := !m.zoomed
		m.focusPreview(true)
		m.zoomed = zoomed
	case keys.Back:
		cmd = m.back()
	case keys.ReadAgain:
		cmd = m.readAgain()
	case keys.ListAgain:
		cmd = m.listAgain()
	case keys.Watch:
		cmd = m.toggleWatch()
	case keys.Info:
		cmd = m.showInfo()
	case keys.GoBack:
		cmd = m.goBack()
	case keys.Copy:
		cmd = m.copyContent()
	case keys.CopyURI:
		cmd = m.copyURI()
	case keys.Save:
		cmd = m.withShownPart(m.savePart)
	case keys.Edit:
		cmd = m.withShownPart(m.openPart)
	default:
		return nil, false
	}
	return cmd, true
}

func (m *model) doInTree(action keys.Action) tea.Cmd {
	switch action {
	case keys.Open:
		return m.open()
	case keys.Right:
		return tea.Batch(m.listDirectory(), m.tree.Do(action))
	case keys.GoToURI:
		return m.askForURI()
	case keys.MarkRow:
		return m.markRow()
	case keys.MarkAll:
		return m.markAll()
	case keys.PreviewDown:
		return m.preview.Scroll(wheelRows)
	case keys.PreviewUp:
		return m.preview.Scroll(-wheelRows)
	}
	if action.OfPreview() {
		return m.doInPreview(action)
	}
	return m.tree.Do(action)
}

func (m *model) doInPreview(action keys.Action) tea.Cmd {
	switch c := m.callOf(m.subject.key); {
	case action == keys.Open && m.followers[m.subject.key] == nil && (c == nil || c.err != nil):
		return m.open()
	case !m.previewIsCurrent():
		return nil
	case action == keys.Open || action == keys.MarkLines || action == keys.CopyPath:
		return m.await(m.preview.Do(action)) // these answer with a message
	}
	return m.preview.Do(action)
}

// open is enter in the tree.
func (m *model) open() tea.Cmd {
	s := &m.subject
	switch {
	case s.server == nil:
		return m.retryServer(m.serverInView())
	case s.key.Kind == catalog.Server && s.server.status.Err != nil:
		return m.retryServer(s.server)
	case s.item == nil:
		m.tree.ToggleFold()
		return nil
	case s.key.Kind != catalog.Resource:
		return m.fillIn()
	case s.item.IsDirectory():
		m.tree.ToggleFold()
		return m.listDirectory()
	}
	m.focusPreview(true)
	return m.read()
}

// back undoes the nearest thing that esc can.
func (m *model) back() tea.Cmd {
	switch running := m.callOf(m.subject.key); {
	case running != nil && running.job.Running():
		return m.cancelCall(running)
	case m.previewIsCurrent() && m.preview.Back():
	case m.zoomed:
		m.zoomed = false
	case m.previewFocused:
		m.focusPreview(false)
	case running != nil:
		m.forgetCall(running)
		return m.describe()
	default:
		return m.tree.Back()
	}
	return nil
}

func (m *model) focusPreview(focused bool) {
	m.previewFocused, m.zoomed = focused, m.zoomed && focused
	m.preview.SetFocused(focused)
}
