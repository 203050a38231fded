package subject

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/dialogs"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/form"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
)

// RowOf finds a row in the newest listing, whether or not the tree shows it. Without one, Item is nil.
func (m *Model) RowOf(key catalog.Key) Row {
	layout := m.options.Servers.Snapshot.Layout
	if index, found := layout.Find(key); found {
		return m.rowAt(Cursor{Layout: layout, Index: index})
	}
	return Row{}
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
		tool, err := findListed(key, conn.Tools(ctx), func(t resource.Tool) bool { return t.Name == key.ID })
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

// showResult shows a result, with the one before as its earlier version.
func (m *Model) showResult(document preview.Document, c *call) tea.Cmd {
	pane := m.options.Preview
	differs := c.previous != nil && !c.previous.SameContent(c.result)
	if differs && pane.Versions(document.Key) == 0 {
		pane.Remember(preview.Document{Key: document.Key, Reading: c.previous})
	}
	cmds := []tea.Cmd{m.show(document)}
	switch {
	case !c.showsDiff || c.previous == nil:
	case !differs:
		cmds = append(cmds, notice.Say("The result is the same as before"))
	case !pane.ShowsPast():
		for range firstChangedPart(c.previous, c.result) {
			cmds = append(cmds, pane.Do(keys.NextPart))
		}
		cmds = append(cmds, pane.Do(keys.ShowDiff))
	}
	c.showsDiff = false
	return tea.Batch(cmds...)
}

// firstChangedPart is the part of the preview that a diff should open on. Structured content comes after the others.
func firstChangedPart(before, now *resource.Reading) int {
	if len(now.Parts) == 0 || now.Parts[0].Role != "" {
		return 0 // a prompt's messages are one part
	}
	for i, part := range now.Parts {
		if i >= len(before.Parts) || part.Data != before.Parts[i].Data {
			return i
		}
	}
	if len(now.Structured) > 0 && !bytes.Equal(now.Structured, before.Structured) {
		return len(now.Parts)
	}
	return 0
}
