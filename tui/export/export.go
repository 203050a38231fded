// Package export carries out the keys that copy, save and edit. It asks its questions in the footer, reports with a
// notice, and holds later keys back until it is done. Package desktop does the work with the system.
//
// What is copied is often pasted to a model, so content is copied with its secrets masked. Saving is exact.
package export

import (
	"context"
	"errors"
	"io/fs"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/desktop"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/footer"
	"github.com/mcpview/mcpview/tui/keyqueue"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

// Exporter belongs to the update loop, apart from RemoveCopies.
type Exporter struct {
	ctx      context.Context
	bindings keys.Map
	footer   *footer.Model
	queue    *keyqueue.Queue
	editor   *desktop.Editor
	scratch  desktop.Scratch

	lastMasked maskedCopy
}

// New returns an Exporter whose work ends with ctx.
func New(
	ctx context.Context, bindings keys.Map, foot *footer.Model, queue *keyqueue.Queue, editor *desktop.Editor,
) *Exporter {
	return &Exporter{ctx: ctx, bindings: bindings, footer: foot, queue: queue, editor: editor}
}

// CopyText puts text on the clipboard as it is. The notice calls it what, such as "the URI".
func (e *Exporter) CopyText(what, text string) tea.Cmd {
	return e.queue.Await(desktop.Copy(what, func() string { return text }))
}

// CopySelection copies lines that need no masking, which it collects in the background.
func (e *Exporter) CopySelection(lines func() string) tea.Cmd {
	return e.queue.Await(desktop.Copy("the selection", lines))
}

// EditPart opens a read-only copy of a part in the user's editor or the system's viewer.
func (e *Exporter) EditPart(part resource.Part) tea.Cmd { return e.scratch.Open(e.ctx, e.editor, part) }

// RemoveCopies deletes the files that EditPart made. Any goroutine may call it.
func (e *Exporter) RemoveCopies() { e.scratch.Remove() }

// SavePart is Save for a part, with a name that suits it.
func (e *Exporter) SavePart(part resource.Part) { e.Save(desktop.FileName(part), part.Data) }

// Save asks for a path and writes data there. It asks again before it overwrites a file.
func (e *Exporter) Save(suggestion, data string) {
	e.footer.AskLine("Save as", suggestion, func(path string) tea.Cmd { return e.write(path, data, false) })
}

func (e *Exporter) write(path, data string, overwrite bool) tea.Cmd {
	save := func() (string, error) { return desktop.Save(path, data, overwrite) }
	return e.queue.Await(feed.Do(e.ctx, save, func(saved string, err error) tea.Cmd {
		switch {
		case errors.Is(err, fs.ErrExist) && !overwrite:
			e.footer.Confirm(path+" exists. Overwrite it?", func() tea.Cmd { return e.write(path, data, true) })
			return nil
		case err != nil:
			return notice.Fail(err)
		}
		return notice.Say("Saved %s to %s", content.Size(len(data)), saved)
	}))
}
