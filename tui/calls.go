package tui

import (
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/commandline"
	"github.com/mcpview/mcpview/tui/desktop"
	"github.com/mcpview/mcpview/tui/dialogs"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/subject"
)

// wasCalled reports whether a row is a tool or prompt that has been called in this run.
func (m *model) wasCalled(key catalog.Key) bool {
	return (key.Kind == catalog.Tool || key.Kind == catalog.Prompt) && m.dialogs.Submitted(key) != nil
}

// callHints are for a row that has been called.
func (m *model) callHints() []keys.Hint {
	if key := m.subject.Row().Key; !m.wasCalled(key) || m.subject.IsRunning(key) {
		return nil
	}
	return []keys.Hint{hint(keys.CallAgain, "again"), hint(keys.CopyCommand, "command")}
}

// callAgain repeats the call of the row under the cursor, or else the last call. It goes through the form of the
// definition as it is now, so the values are checked again, and a tool that may change things asks again.
func (m *model) callAgain() tea.Cmd {
	key, found := m.dialogs.LastCall()
	if here := m.subject.Row().Key; m.wasCalled(here) {
		key = here
	}
	if !found {
		return notice.Say("No tool or prompt has been called yet")
	}
	if m.subject.IsRunning(key) { // A busy server may not list its tools until the call is over.
		return notice.Say("It is still running")
	}
	from := m.subject.Row().Key
	return m.Queue.Await(m.subject.FormToRepeat(key, func(f *dialogs.Form) tea.Cmd {
		hasMovedOn := m.subject.Row().Key != from || m.screen != nil || m.input() != nil
		switch {
		case hasMovedOn: // A question that opened now could be answered by a key meant for something else.
			f.Closed()
			return notice.Say("%s was not run again, since you moved on before its server answered", key.ID)
		case m.subject.IsRunning(key):
			f.Closed()
			return notice.Say("It is still running")
		}
		var move tea.Cmd
		if key != from {
			move = m.tree.Go(key)
		}
		open := m.dialogs.Open(f)
		f.Repeat()
		return tea.Batch(move, open)
	}))
}

// copyCommand copies the request of the row under the cursor, or else the last call.
func (m *model) copyCommand() tea.Cmd {
	row := m.subject.Row()
	if key, found := m.dialogs.LastCall(); row.Item == nil && found {
		row = m.subject.RowOf(key)
	}
	if row.Item == nil {
		return notice.Say("Move to a resource, a template, a tool or a prompt first")
	}
	values, servers := m.dialogs.Submitted(row.Key), m.options.Workspace
	server := commandline.Server{Target: row.Server.Target(), Flags: m.options.RepeatedFlags}
	return m.Queue.Await(func() tea.Msg {
		request, err := requestOf(row, values)
		if err != nil {
			return notice.Failure(err)
		}
		server.Defined, server.Environment = servers.Config(), os.Environ()
		command, err := commandline.Write(request, server)
		if err != nil {
			return notice.Failure(err)
		}
		return desktop.CopySaying(sayCopied(command), command.Line)()
	})
}

func requestOf(row subject.Row, values jsontext.Value) (commandline.Request, error) {
	switch row.Key.Kind {
	case catalog.Template:
		return commandline.Template(row.Layout.Template(row.Index), values)
	case catalog.Tool:
		return commandline.Tool(row.Layout.Tool(row.Index), values)
	case catalog.Prompt:
		return commandline.Prompt(row.Layout.Prompt(row.Index), values)
	}
	return commandline.Read(row.Key.ID)
}

func sayCopied(command commandline.Command) string {
	const maxShown = 200
	switch {
	case len(command.Unset) > 0:
		return "Copied the command, without credentials: set " + strings.Join(command.Unset, ", ") + " to run it"
	case command.HasSecret:
		return "Copied the command. Its arguments seem to hold a secret"
	case len(command.Line) > maxShown:
		return "Copied " + strings.ToValidUTF8(command.Line[:maxShown], "") + "…"
	}
	return "Copied " + command.Line
}
