// Package changes shows how a server differs from an older one: the one that the browser was started against, or
// else the server itself before a restart. One row's differences cover the preview, and all of them are a screen.
// Both stay current. A Model belongs to the update loop.
package changes

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
	"github.com/mcpview/mcpview/tui/restarts"
	"github.com/mcpview/mcpview/tui/screen"
	"github.com/mcpview/mcpview/tui/subject"
)

// Options are what a Model works with.
type Options struct {
	screen.Host
	Servers  *connections.Set
	Subject  *subject.Model
	Preview  *preview.Model
	Restarts *restarts.Model
	// Against is nil if the browser was not started against another server.
	Against *Against
}

// Model shows differences.
type Model struct {
	ctx context.Context
	Options
	loading feed.Job
	// loaded is what the comparison in the preview was made from.
	loaded revision
	// screen is nil unless it is open.
	screen *allChanges
}

// revision differs whenever a comparison may.
type revision struct {
	key              catalog.Key
	content, against int
	edit             *restarts.Edit
}

// found is a comparison, and whether it shows any difference.
type found struct {
	preview.Comparison
	differs bool
}

// finder makes a comparison in the background.
type finder func(context.Context) (found, error)

// New returns a Model whose work ends with ctx.
func New(ctx context.Context, options Options) *Model { return &Model{ctx: ctx, Options: options} }

// Has reports whether there is anything to compare a server with. The server may be nil.
func (m *Model) Has(server *connections.Server) bool {
	return m.Against.isFor(server) || m.Restarts.LastEdit(server) != nil
}

// Hint offers the screen of the server under the cursor, if it Has one.
func (m *Model) Hint() keys.Hint {
	if m.Against.isFor(m.Subject.Server()) {
		counts, _, _ := strings.Cut(m.Against.progress.Summary(), ";")
		return keys.Hint{Action: keys.ShowChanges, Label: counts}
	}
	return keys.Hint{Action: keys.ShowChanges, Label: "what changed"}
}

// RowDiffers reports whether the row under the cursor is known to have differences to show.
func (m *Model) RowDiffers() bool {
	row := m.Subject.Row()
	return m.finderOfRow() != nil && (row.Change() != catalog.Same || !m.Against.isFor(row.Server))
}

// finderOfRow is nil if only the preview's own history can say what changed.
func (m *Model) finderOfRow() finder {
	row := m.Subject.Row()
	switch edit := m.Restarts.LastEditOf(row.Server, row.Key); {
	case row.Item == nil || m.Subject.HasCall():
		return nil
	case m.Against.isFor(row.Server):
		return m.Against.finderOfRow(row.Key)
	case edit != nil:
		return finderOfEdit(edit)
	}
	return nil
}

func finderOfEdit(edit *restarts.Edit) finder {
	label := "Changed by the restart at " + edit.At.Format("15:04:05")
	return func(context.Context) (found, error) { return report(label, edit.Differences, ""), nil }
}

func (m *Model) revisionOf(server *connections.Server) revision {
	r := revision{edit: m.Restarts.LastEdit(server)}
	if m.Against.isFor(server) {
		r.against = m.Against.updates
	}
	return r
}

func (m *Model) revisionOfRow() revision {
	r := m.revisionOf(m.Subject.Server())
	r.key, r.content = m.Subject.Row().Key, m.Subject.Revision()
	return r
}

// ToggleDiff shows what differs in the row under the cursor, or stops showing it. The row's content must be shown.
func (m *Model) ToggleDiff() tea.Cmd {
	find := m.finderOfRow()
	switch {
	case m.Preview.ShowsComparison():
		return m.Preview.CloseComparison()
	case find == nil || m.Preview.ShowsPast():
		return m.toggleOwnDiff()
	}
	return m.Queue.Await(m.load(find, func(f found) tea.Cmd {
		switch {
		case f.differs:
			return m.Preview.ShowComparison(f.Comparison)
		case m.Preview.Offers(keys.ShowDiff):
			return m.Preview.Do(keys.ShowDiff)
		}
		return notice.Say("This is the same in %s", m.Against.Name())
	}))
}

func (m *Model) toggleOwnDiff() tea.Cmd {
	if m.Has(m.Subject.Server()) && !m.Preview.Offers(keys.ShowDiff) && !m.Subject.HasCall() {
		return notice.Say("There is no earlier version of this; %s shows what changed", m.Keys.Key(keys.ShowChanges))
	}
	return m.Preview.Do(keys.ShowDiff)
}

// load makes the row's comparison, and shows it if the cursor is still there.
func (m *Model) load(find finder, show func(found) tea.Cmd) tea.Cmd {
	ctx := m.loading.Restart(m.ctx)
	m.loaded = m.revisionOfRow()
	return feed.Do(ctx, func() (found, error) { return find(ctx) }, func(f found, err error) tea.Cmd {
		m.loading.Stop()
		switch {
		case m.Subject.Row().Key != m.loaded.key:
			return nil
		case err != nil:
			return notice.Fail(advice.Add(err, m.Keys))
		}
		return show(f)
	})
}

// Update keeps the comparison that shows current. Call it after each change. One that is being made is finished
// first, or that of content which never rests would never be seen.
func (m *Model) Update() tea.Cmd {
	if m.screen != nil {
		return m.screen.update()
	}
	now := m.revisionOfRow()
	if now.key != m.loaded.key {
		m.loading.Stop()
		return nil
	}
	if !m.Preview.ShowsComparison() || now == m.loaded || m.loading.Running() || !m.Subject.Server().Connected() {
		return nil
	}
	find := m.finderOfRow()
	if find == nil {
		return m.Preview.CloseComparison()
	}
	return m.load(find, func(f found) tea.Cmd {
		if !m.Preview.ShowsComparison() {
			return nil
		}
		return m.Preview.ShowComparison(f.Comparison)
	})
}
