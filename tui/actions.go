package tui

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/subject"
)

// do routes an action to the first that takes it: the browser as a whole, the open screen, or the focused pane.
func (m *model) do(action keys.Action) tea.Cmd {
	switch {
	case m.screen != nil && m.screen.Overrides(action):
		return m.screen.Do(action)
	case m.screen != nil && action == m.screen.opener:
		return m.closeScreen()
	case action == keys.Quit:
		return tea.Quit
	case action == keys.Suspend:
		return m.suspender.Suspend()
	case action == keys.Login:
		return m.login(m.subject.Server())
	case action == keys.Restart && m.screen != nil && m.screen.opener == keys.ShowServers:
		return m.restarts.Restart(m.serverList.Current())
	case action == keys.Restart:
		return m.restarts.Restart(m.subject.Server())
	}
	if cmd, opened := m.openScreenFor(action); opened {
		return cmd
	}
	switch {
	case m.screen == nil:
		return m.doInPanes(action)
	case action != keys.Back:
		return m.screen.Do(action)
	case m.screen.Back():
		return nil
	}
	return m.closeScreen()
}

// doInPanes handles what works alike from the tree and from the preview, and passes on the rest.
func (m *model) doInPanes(action keys.Action) tea.Cmd {
	if m.subject.Row().IsRemoved() && slices.Contains(usesRow, action) {
		return sayRemoved()
	}
	if takesContent(action) && m.subject.Unconfirmed() {
		return notice.Say("The server has not confirmed this text yet")
	}
	switch action {
	case keys.NextPane:
		m.focusPreview(!m.layout.previewFocused)
		return nil
	case keys.Zoom:
		m.focusPreview(true)
		m.layout.zoomed = !m.layout.zoomed
		return nil
	case keys.Back:
		return m.back()
	case keys.ReadAgain:
		return m.subject.ReadAgain()
	case keys.ListAgain:
		return m.servers.ListAgain()
	case keys.Watch:
		return m.subject.ToggleWatch()
	case keys.Info:
		return m.showInfo()
	case keys.GoBack:
		return m.navigator.GoBack()
	case keys.CopyURI:
		return m.copyURI()
	case keys.CallAgain:
		return m.callAgain()
	case keys.CopyCommand:
		return m.copyCommand()
	case keys.Copy, keys.Save, keys.Edit:
		return m.exportContent(action)
	}
	if m.layout.previewFocused || action.OfPreview() {
		return m.doInPreview(action)
	}
	return m.doInTree(action)
}

// usesRow has the actions that need the server to have the row.
var usesRow = []keys.Action{keys.MarkRow, keys.MarkLines, keys.CallAgain}

func sayRemoved() tea.Cmd { return notice.Say("The server no longer has this") }

func (m *model) doInTree(action keys.Action) tea.Cmd {
	switch action {
	case keys.Open:
		return m.openRow()
	case keys.Right:
		return tea.Batch(m.subject.ListDirectory(), m.tree.Do(action))
	case keys.GoToURI:
		return m.askForURI()
	case keys.GoToApp:
		return m.navigator.GoToApp()
	case keys.MarkRow:
		return m.marker().Row()
	case keys.ShowTokens:
		return m.counting.Toggle()
	case keys.RestoreMarks:
		return m.Queue.Await(m.lastRun.Restore())
	case keys.MarkAll:
		return m.marker().All()
	case keys.PreviewDown:
		return m.preview.Scroll(wheelRows)
	case keys.PreviewUp:
		return m.preview.Scroll(-wheelRows)
	}
	return m.tree.Do(action)
}

func (m *model) doInPreview(action keys.Action) tea.Cmd {
	state := m.subject.State()
	requested := m.subject.ReadStarted() || m.subject.HasCall() && state != subject.CallFailed
	switch {
	case action == keys.Open && !requested:
		return m.openRow()
	case action == keys.ShowDiff && m.subject.Row().Item == nil && m.changes.Has(m.subject.Server()):
		return m.do(keys.ShowChanges)
	case state != subject.Shown:
		return nil
	case action == keys.ShowDiff:
		return m.changes.ToggleDiff()
	case action == keys.Open || action == keys.MarkLines || action == keys.CopyPath:
		return m.Queue.Await(m.preview.Do(action)) // these answer with a message
	}
	return m.preview.Do(action)
}

// openRow is enter in the tree.
func (m *model) openRow() tea.Cmd {
	switch row := m.subject.Row(); {
	case row.Server == nil, row.Key.Kind == catalog.Server && row.Server.LastStatus.Err != nil:
		return m.retry(m.subject.Server())
	case row.Item == nil:
		m.tree.ToggleFold()
		return nil
	case m.subject.State() == subject.Calling:
		return notice.Say("It is still running")
	case row.Key.Kind != catalog.Resource && row.IsRemoved():
		return sayRemoved()
	case row.Key.Kind != catalog.Resource:
		return m.dialogs.Open(m.subject.Form())
	case row.Item.IsDirectory():
		m.tree.ToggleFold()
		return m.subject.ListDirectory()
	}
	m.focusPreview(true)
	return m.subject.Read()
}

// back undoes the nearest thing that esc can.
func (m *model) back() tea.Cmd {
	switch state := m.subject.State(); {
	case state == subject.Calling:
		return m.subject.DismissCall()
	case state == subject.Shown && m.preview.Back():
	case m.layout.zoomed:
		m.layout.zoomed = false
	case m.layout.previewFocused:
		m.focusPreview(false)
	case m.subject.HasCall():
		return m.subject.DismissCall()
	default:
		return m.tree.Back()
	}
	return nil
}

func (m *model) askForURI() tea.Cmd {
	server := m.subject.Server()
	if server == nil {
		return notice.Say("Connect to a server first")
	}
	m.Footer.AskLine("Go to path or URI", "", func(name string) tea.Cmd {
		return m.navigator.OpenName(m.ctx, m.options.Workspace, server.Name(), name)
	})
	return nil
}

func (m *model) copyURI() tea.Cmd {
	id := m.subject.Row().Key.ID
	if id == "" {
		return notice.Say("This row has no URI")
	}
	return m.Export.CopyURI(id)
}

// exportContent copies, saves or edits the content on screen, unless that is still the last row's.
func (m *model) exportContent(action keys.Action) tea.Cmd {
	if m.subject.State() != subject.Shown {
		return notice.Say("There is no content on screen")
	}
	part := m.preview.Part()
	part.URI = cmp.Or(part.URI, m.subject.Row().Key.ID)
	switch action {
	case keys.Save:
		m.Export.SavePart(part)
		return nil
	case keys.Edit:
		return m.Export.EditPart(part)
	}
	if selection := m.preview.Selection(); selection != nil {
		return m.Export.CopyLines(part, selection)
	}
	return m.Export.CopyPart(part)
}
