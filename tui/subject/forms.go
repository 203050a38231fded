package subject

import (
	"context"
	"fmt"
	"iter"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/dialogs"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/form"
	"github.com/mcpview/mcpview/tui/notice"
)

// Form makes the form of the row's template, tool or prompt. Nothing is sent until it is submitted.
func (m *Model) Form() *dialogs.Form { return m.formOf(m.row) }

func (m *Model) formOf(row Row) *dialogs.Form {
	switch row.Key.Kind {
	case catalog.Prompt:
		return m.promptForm(row, row.Layout.Prompt(row.Index))
	case catalog.Tool:
		return m.toolForm(row, row.Layout.Tool(row.Index))
	}
	return m.templateForm(row, row.Layout.Template(row.Index))
}

func (m *Model) templateForm(row Row, template resource.Template) *dialogs.Form {
	ctx, cancel := context.WithCancel(row.Server.Context)
	return &dialogs.Form{
		Key: row.Key, Closed: cancel, Newer: m.newerForm(row.Key, template.Raw),
		Model:  form.ForTemplate(ctx, m.options.Theme, row.Server.Conn, template),
		Submit: func(filled form.Outcome) tea.Cmd { return m.options.OpenURI(row.Key.Server, filled.URI) },
	}
}

func (m *Model) promptForm(row Row, prompt resource.Prompt) *dialogs.Form {
	conn := row.Server.Conn
	ctx, cancel := context.WithCancel(row.Server.Context)
	return &dialogs.Form{
		Key: row.Key, Closed: cancel, Newer: m.newerForm(row.Key, prompt.Raw),
		Model: form.ForPrompt(ctx, m.options.Theme, conn, prompt),
		Submit: func(filled form.Outcome) tea.Cmd {
			return m.startCall(row, func(ctx context.Context, _ func(resource.Progress)) (answer, error) {
				result, err := conn.GetPrompt(ctx, row.Key.ID, filled.Arguments)
				return answer{result: result}, err
			})
		},
	}
}

func (m *Model) toolForm(row Row, tool resource.Tool) *dialogs.Form {
	conn := row.Server.Conn
	return &dialogs.Form{
		Key: row.Key, Closed: func() {}, Newer: m.newerForm(row.Key, tool.Raw),
		Model: form.ForTool(m.options.Theme, tool),
		Submit: func(filled form.Outcome) tea.Cmd {
			return m.startCall(row, func(ctx context.Context, progress func(resource.Progress)) (answer, error) {
				if err := checkStillReadOnly(ctx, conn, row.Key, tool); err != nil {
					return answer{}, err
				}
				result, violations, err := schema.Call(ctx, conn, tool, filled.JSON, progress)
				return answer{result, violations}, err
			})
		},
	}
}

// checkStillReadOnly guards a call that was not confirmed. A form can be submitted between a restart and the listing
// that would have renewed it.
func checkStillReadOnly(ctx context.Context, conn *client.Conn, key catalog.Key, tool resource.Tool) error {
	if !tool.ReadOnly || conn.Status().Restarts == 0 {
		return nil
	}
	current, err := findTool(ctx, conn, key)
	if err == nil && !current.ReadOnly {
		return fmt.Errorf("%s was not run, because it is no longer read-only", key.ID)
	}
	return err
}

// newerForm is the Newer of a form that was made from a definition. Only a change in the listing counts, since the
// form of a repeated call may be ahead of it.
func (m *Model) newerForm(key catalog.Key, definition string) func() *dialogs.Form {
	var listed string
	if row := m.RowOf(key); row.Item != nil {
		listed = row.Item.Raw
	}
	return func() *dialogs.Form {
		row := m.RowOf(key)
		if row.Item == nil || row.IsRemoved() || row.Item.Raw == listed {
			return nil
		}
		listed = row.Item.Raw
		if listed == definition {
			return nil
		}
		return m.formOf(row)
	}
}

// FormToRepeat gives open the form of a tool or prompt, whose result will show as a diff against the one before.
//
// It asks the server for the definition. Just after a restart the tree still has the old one, which may call a tool
// read-only that no longer is.
func (m *Model) FormToRepeat(key catalog.Key, open func(*dialogs.Form) tea.Cmd) tea.Cmd {
	server := m.options.Servers.Find(key.Server)
	if server == nil {
		return notice.Say("%s is not connected", key.Server)
	}
	row, ctx, conn := Row{Key: key, Server: server}, server.Context, server.Conn
	// The form is made in the update loop, since it reads the Model.
	ask := func() (makeForm func() *dialogs.Form, err error) {
		if key.Kind == catalog.Prompt {
			prompt, err := findListed(key, conn.Prompts(ctx), func(p resource.Prompt) bool { return p.Name == key.ID })
			return func() *dialogs.Form { return m.promptForm(row, prompt) }, err
		}
		tool, err := findTool(ctx, conn, key)
		return func() *dialogs.Form { return m.toolForm(row, tool) }, err
	}
	return feed.Do(ctx, ask, func(makeForm func() *dialogs.Form, err error) tea.Cmd {
		if err != nil {
			return notice.Fail(advice.Add(err, m.options.Keys))
		}
		f := makeForm()
		start := f.Submit
		f.Submit = func(filled form.Outcome) tea.Cmd {
			cmd := start(filled)
			m.callOf(key).showsDiff = true
			return cmd
		}
		return open(f)
	})
}

func findTool(ctx context.Context, conn *client.Conn, key catalog.Key) (resource.Tool, error) {
	return findListed(key, conn.Tools(ctx), func(tool resource.Tool) bool { return tool.Name == key.ID })
}

func findListed[T any](key catalog.Key, pages iter.Seq2[[]T, error], isWanted func(T) bool) (found T, err error) {
	for page, err := range pages {
		if i := slices.IndexFunc(page, isWanted); i >= 0 {
			return page[i], nil
		} else if err != nil {
			return found, err
		}
	}
	return found, fmt.Errorf("%s no longer has the %s %s", key.Server, key.Kind, key.ID)
}
