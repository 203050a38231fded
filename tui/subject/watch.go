package subject

import (
	"context"
	"errors"
	"iter"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/details"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/preview"
)

// watch keeps one resource's content current.
type watch struct {
	key       catalog.Key
	item      resource.Resource
	stop      context.CancelFunc
	update    resource.Update
	changedAt time.Time
	// follow follows a resource of the same server.
	follow func(ctx context.Context, uri string) iter.Seq[resource.Update]
	// kept is set if the watch goes on when the cursor leaves, and unseen if it has changed since then.
	kept, unseen bool
	// isStored is set for a resource of a snapshot, which is never live.
	isStored bool
}

// failed reports whether the resource could not be read even once.
func (w *watch) failed() bool {
	return w.update.Reading == nil && w.update.Err != nil && !w.restarting()
}

func (w *watch) deleted() bool {
	return w.update.Reading != nil && errors.Is(w.update.Err, resource.ErrNotFound)
}

func (w *watch) stale() bool { return w.update.Stale || w.update.Err != nil }

func (w *watch) document() preview.Document {
	return preview.Document{
		Key: documentKey(w.key), URI: w.item.URI, Name: w.item.Name, MIMEType: w.item.MIMEType,
		Reading: w.update.Reading, Deleted: w.deleted(), FollowPage: w.follow,
	}
}

// ReadStarted reports whether the row is a resource that is being read or has been.
func (m *Model) ReadStarted() bool { return m.watches[m.row.Key] != nil }

// Read reads the row's resource and keeps it current, unless that has begun.
func (m *Model) Read() tea.Cmd {
	row := m.row
	if w := m.watches[row.Key]; w != nil {
		if m.options.Manual && w.update.Stale {
			row.Server.Refresh(row.Key.ID)
		}
		return nil
	}
	return m.startWatch(0)
}

// startWatch shows the row's resource at once if it has been seen, and reads it after delay.
func (m *Model) startWatch(delay time.Duration) tea.Cmd {
	row := m.row
	ctx, stop := context.WithCancel(row.Server.Context)
	w := &watch{key: row.Key, item: *row.Item, stop: stop, isStored: row.Server.Target().Snapshot != nil}
	m.watches[row.Key] = w
	options := resource.FollowOptions{Manual: m.options.Manual}
	w.follow = func(ctx context.Context, uri string) iter.Seq[resource.Update] {
		return row.Server.Follow(ctx, uri, options)
	}
	visiting := resource.FollowOptions{Manual: options.Manual, Visit: &resource.Visit{Delay: delay, Size: w.item.Size}}
	updates := row.Server.Follow(ctx, row.Key.ID, visiting)
	receive := func(update resource.Update) tea.Cmd { return m.receive(w, update) }
	return tea.Batch(m.expectContent(), feed.Follow(ctx, m.orOldVersion(ctx, updates), receive))
}

func (m *Model) receive(w *watch, update resource.Update) tea.Cmd {
	before, wasDeleted, wasUnconfirmed := w.update.Reading, w.deleted(), w.update.Unconfirmed
	w.update = update
	if before == update.Reading && wasDeleted == w.deleted() {
		return nil
	}
	if update.Reading == nil { // The text of an earlier visit was not confirmed.
		if w.key == m.row.Key {
			m.emptyPane()
			m.visit.measuring.Stop()
			m.visit.stat = nil
		}
		return nil
	}
	if before != nil && !wasUnconfirmed {
		w.changedAt, w.unseen = time.Now(), true
	}
	if w.key == m.row.Key {
		return m.showReading(w)
	}
	m.options.Preview.Remember(w.document())
	return nil
}

func (m *Model) showReading(w *watch) tea.Cmd {
	w.unseen = false
	if w.update.Reading == nil {
		return nil
	}
	return tea.Batch(m.show(w.document()), m.measure(w.update.Reading), m.repaintAge(w))
}

// repaintAge causes a frame each time that the words "changed 2 s ago" must change.
func (m *Model) repaintAge(w *watch) tea.Cmd {
	if w.changedAt.IsZero() {
		return nil
	}
	_, validFor := details.Age(w.changedAt)
	return feed.After(m.visit.ageTimer.Restart(m.visit.ctx), validFor, func() tea.Cmd { return m.repaintAge(w) })
}

// ReadAgain asks the server for the row's resource anew. On any other row it lists again.
func (m *Model) ReadAgain() tea.Cmd {
	row := m.row
	if row.Key.Kind != catalog.Resource {
		return m.options.Servers.ListAgain()
	}
	if !row.Server.Connected() {
		row.Server.Reconnect()
	}
	row.Server.Refresh(row.Key.ID)
	if !m.ReadStarted() {
		return m.Read()
	}
	return notice.Say("Reading again")
}

// ToggleWatch says whether the row's resource stays watched when the cursor leaves.
func (m *Model) ToggleWatch() tea.Cmd {
	row, rows := m.row, m.options.Servers.Catalog
	if row.Key.Kind != catalog.Resource {
		return notice.Say("Only a resource can be watched")
	}
	read := m.Read()
	w := m.watches[row.Key]
	w.kept = !w.kept
	if w.kept {
		rows.Open(row.Key.Server, w.item) // so that its row stays when it is deleted, to show that
		return tea.Batch(read, notice.Say("Watching: the tree will mark its changes"))
	}
	if w.deleted() || !row.Layout.Rows[row.Index].Unlisted() {
		rows.Forget(row.Key.Server, row.Key.ID)
	}
	return notice.Say("No longer watched once the cursor leaves")
}

// WatchCounts counts the watched resources that are live, that are polled, and that have changed unseen.
func (m *Model) WatchCounts() (live, polling, changed int) {
	for _, w := range m.watches {
		switch {
		case w.unseen:
			changed++
		case w.stale():
		case w.update.Live == resource.Live:
			live++
		case w.update.Live == resource.Polling:
			polling++
		}
	}
	return live, polling, changed
}

// ListDirectory adds the children of a directory that its server lists on request to the tree.
// On any other row it does nothing.
func (m *Model) ListDirectory() tea.Cmd {
	row, rows := m.row, m.options.Servers.Catalog
	if row.Key.Kind != catalog.Resource || !row.Item.IsDirectory() || row.Group() != nil {
		return nil
	}
	if !row.Server.Status().Offers.Directories {
		return m.Read()
	}
	list := func() (found int, _ error) {
		for page, err := range row.Server.Directory(row.Server.Context, row.Key.ID) {
			if err != nil {
				return found, err
			}
			rows.Open(row.Key.Server, page...)
			found += len(page)
		}
		return found, nil
	}
	return feed.Do(row.Server.Context, list, func(found int, err error) tea.Cmd {
		switch {
		case err != nil:
			return notice.Fail(advice.Add(err, m.options.Keys))
		case found == 0:
			return notice.Say("%s is empty", strings.TrimSuffix(catalog.Readable(row.Key.ID), "/"))
		}
		return nil
	})
}

// restarting reports whether the resource has yet to be read from a server that was restarted.
func (w *watch) restarting() bool { return client.IsRestart(w.update.Err) }

// AwaitsRestart reports whether the row's content is that of before a restart, and will be read again.
func (m *Model) AwaitsRestart() bool {
	w := m.watches[m.row.Key]
	return w != nil && w.restarting()
}

// Unconfirmed reports whether the preview holds the row's text from an earlier visit, which the server has yet to
// confirm. It may be read, but not copied or saved.
func (m *Model) Unconfirmed() bool {
	w := m.watches[m.row.Key]
	return w != nil && w.update.Unconfirmed
}

// BeingConfirmed reports whether that will end without another key.
func (m *Model) BeingConfirmed() bool {
	return m.Unconfirmed() && m.watches[m.row.Key].update.Err == nil
}
