// Package subject is the row under the cursor, and the content that the preview shows for it.
//
// The browser reports the cursor with SetCursor after each change. The Model then reads a resource and keeps it
// current, or describes a template, tool or prompt, and puts the result in the preview pane. State says how far that
// has come; all that is drawn, and whether a key must wait, follows from it. Reads that the user keeps watching, and
// calls, go on when the cursor leaves. A Model belongs to the update loop.
package subject

import (
	"context"
	"maps"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/tokensum"
	"github.com/mcpview/mcpview/themes"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/preview"
)

const (
	// A move this soon after the last is a held key, and its read waits until the cursor rests.
	// Keys repeat every 30 to 90 ms. Local reads are free, so they wait for less.
	restExternal = 100 * time.Millisecond
	restEmbedded = 45 * time.Millisecond
	// slowAfter is how long the last row's content stays up, so that a quick read does not flicker.
	slowAfter = 150 * time.Millisecond
	// measureDelay lets the preview paint before tokens are counted.
	measureDelay = 60 * time.Millisecond
)

// Options are what a Model works with.
type Options struct {
	Theme   *themes.Theme
	Keys    keys.Map
	Servers *connections.Set
	// Preview is given its documents by the Model, and by nobody else.
	Preview *preview.Model
	// Manual reads a resource only when asked to.
	Manual bool
	// OpenURI goes to the resource that a template's form has made.
	OpenURI func(server, uri string) tea.Cmd
	// ReadOld, if set, reads a resource from the older server that the rows are compared with.
	ReadOld func(ctx context.Context, uri string) (*resource.Reading, error)
}

// Row is a row of the tree. In the zero Row, which stands for none, Server is nil.
type Row struct {
	Key    catalog.Key
	Server *connections.Server
	Layout *catalog.Layout
	Index  int
	// Tokens has the counts of Layout's rows, if the tree shows them.
	Tokens *tokensum.Tree
	// Item is nil for a server, a branch and a folder.
	Item *resource.Resource
}

// Group sums up the rows beneath, and is nil if there are none.
func (r Row) Group() *catalog.Group { return r.Layout.Rows[r.Index].Group }

// Cursor is where the tree's cursor is, and how it came there.
type Cursor struct {
	// Layout is nil when the cursor is on no row.
	Layout *catalog.Layout
	Index  int
	Tokens *tokensum.Tree
	// UserMoved is false while the browser still places the cursor itself.
	UserMoved bool
	// Filtering is set while the user types a filter, when each letter may move the cursor.
	Filtering bool
}

// Destination is a resource that the user asked for by name, and the line to open it at, if any.
type Destination struct {
	Key        catalog.Key
	Part, Line int
}

// Model is the subject.
type Model struct {
	ctx     context.Context
	options Options
	row     Row
	visit   visit
	pane    paneContent
	// destination is kept until its content is shown.
	destination Destination
	revision    int
	// watches has the row's resource, once its read has begun, and those that the user keeps watching.
	watches map[catalog.Key]*watch
	// calls has at most one for each row, the oldest first.
	calls []*call
}

// visit is what lasts only while the cursor stays on a row.
type visit struct {
	started   time.Time
	ctx       context.Context
	end       context.CancelFunc
	stat      *bundle.Stat
	meter     *bundle.Meter
	measuring feed.Job
	// describing is stopped by a result, which a description that arrived late would cover.
	describing feed.Job
	ageTimer   feed.Job
}

// paneContent is what the preview pane holds, which lags behind the cursor.
type paneContent struct {
	key      catalog.Key
	document preview.Document
	// outdated runs from when the cursor moves until the new row's content is shown.
	outdated feed.Job
	// slow is set when that takes longer than slowAfter.
	slow bool
}

// New returns a Model with no row. Its work ends with ctx.
func New(ctx context.Context, options Options) *Model {
	return &Model{ctx: ctx, options: options, watches: map[catalog.Key]*watch{}}
}

// Row is the row under the cursor.
func (m *Model) Row() Row { return m.row }

// Server is the one that a key such as L is about: the row's, or else the first. It is nil if there is none.
func (m *Model) Server() *connections.Server {
	if all := m.options.Servers.All(); m.row.Server == nil && len(all) > 0 {
		return all[0]
	}
	return m.row.Server
}

// Revision changes when the cursor moves to another row, and when content is shown.
func (m *Model) Revision() int { return m.revision }

// SetCursor makes the row under the cursor the subject. It costs little when nothing has changed.
func (m *Model) SetCursor(cursor Cursor) tea.Cmd {
	before, next := m.row, m.rowAt(cursor)
	if next.Key == before.Key && next.Server == before.Server {
		m.row = next
		if next.Key.Kind > catalog.Resource && next.Item != before.Item && next.Item.Raw != before.Item.Raw {
			return m.showDefinitionOrResult() // the server has changed the definition
		}
		return nil
	}

	rest := restExternal
	if next.Server != nil && next.Server.Embedded() {
		rest = restEmbedded
	}
	firstMove := before.Server == nil || before.Item == nil && !cursor.UserMoved
	if (firstMove || time.Since(m.visit.started) > rest) && !cursor.Filtering {
		rest = 0
	}
	m.leave()
	m.row, m.visit = next, visit{meter: new(bundle.Meter)}
	m.revision++
	if next.Server == nil {
		return nil
	}
	return m.enter(rest)
}

func (m *Model) rowAt(cursor Cursor) Row {
	if cursor.Layout == nil {
		return Row{}
	}
	key := cursor.Layout.Key(cursor.Index)
	server := m.options.Servers.Find(key.Server)
	if server == nil {
		return Row{}
	}
	item := cursor.Layout.Rows[cursor.Index].Entry
	return Row{Key: key, Server: server, Layout: cursor.Layout, Index: cursor.Index, Tokens: cursor.Tokens, Item: item}
}

// enter starts the work for a new row. A read waits until the cursor has stayed for readDelay.
func (m *Model) enter(readDelay time.Duration) tea.Cmd {
	row, rows := m.row, m.options.Servers.Catalog
	m.visit.started = time.Now()
	m.visit.ctx, m.visit.end = context.WithCancel(row.Server.Context)
	if row.Item == nil {
		rows.Keep("", nil)
		m.emptyPane()
		return nil
	}
	if row.Key.Kind != catalog.Resource {
		rows.Keep("", nil)
		return tea.Batch(m.expectContent(), m.showDefinitionOrResult())
	}
	rows.Keep(row.Key.Server, row.Item)
	switch w := m.watches[row.Key]; {
	case w != nil:
		return tea.Batch(m.expectContent(), m.showReading(w))
	case m.options.Manual && m.destination.Key != row.Key || row.Item.IsDirectory():
		m.emptyPane()
		return nil
	case readDelay == 0, row.Server.HasSeen(row.Key.ID):
		return m.startWatch(readDelay)
	}
	return tea.Batch(m.expectContent(), feed.After(m.visit.ctx, readDelay, m.Read))
}

func (m *Model) leave() {
	if m.row.Server == nil {
		return
	}
	m.visit.end()
	key := m.row.Key
	w := m.watches[key]
	if w == nil || w.kept {
		return
	}
	w.stop()
	delete(m.watches, key)
	if w.failed() {
		m.options.Servers.Catalog.Forget(key.Server, key.ID) // a mistyped URI does not stay in the tree
	}
}

// DropServer forgets the watches and calls of a server that has been detached.
func (m *Model) DropServer(name string) {
	maps.DeleteFunc(m.watches, func(key catalog.Key, _ *watch) bool { return key.Server == name })
	m.calls = slices.DeleteFunc(m.calls, func(c *call) bool { return c.key.Server == name })
}

// SetDestination says where to open a resource, and has it read even in manual mode. If it is not the subject,
// that happens when the cursor comes to it.
func (m *Model) SetDestination(to Destination) tea.Cmd {
	m.destination = to
	if to.Key != m.row.Key {
		return nil
	}
	if w := m.watches[to.Key]; w != nil {
		return m.showReading(w)
	}
	return m.Read()
}

// expectContent marks the pane's content as outdated, and takes it down if the new content is slow.
func (m *Model) expectContent() tea.Cmd {
	if m.pane.outdated.Running() {
		return nil
	}
	return feed.After(m.pane.outdated.Restart(m.ctx), slowAfter, func() tea.Cmd {
		m.options.Preview.Close()
		m.pane.slow = true
		return nil
	})
}

// emptyPane stops the work on content that is no longer on screen.
func (m *Model) emptyPane() {
	m.options.Preview.Close()
	m.pane.outdated.Stop()
	m.pane = paneContent{}
}

// show puts the row's content in the preview.
func (m *Model) show(document preview.Document) tea.Cmd {
	if m.destination.Key == m.row.Key {
		document.Part, document.Line = m.destination.Part, m.destination.Line
	}
	m.pane.outdated.Stop()
	m.pane, m.destination = paneContent{key: m.row.Key, document: document}, Destination{}
	m.revision++
	return m.options.Preview.Show(document)
}

// Shows reports whether the preview's document with this key is the row's content.
func (m *Model) Shows(documentKey string) bool {
	return m.State() == Shown && m.pane.document.Key == documentKey
}

func documentKey(key catalog.Key) string {
	return key.Server + "\x00" + key.Kind.String() + "\x00" + key.ID
}

// measure counts a reading's tokens in the background.
func (m *Model) measure(reading *resource.Reading) tea.Cmd {
	ctx, item := m.visit.measuring.Restart(m.visit.ctx), *m.row.Item
	delay := measureDelay
	if m.visit.stat != nil {
		delay = 0 // a resource that never stops changing would never be counted
	}
	meter := m.visit.meter
	count := func() (bundle.Stat, error) { return meter.Measure(ctx, item, reading) }
	return feed.After(ctx, delay, func() tea.Cmd { return feed.Do(ctx, count, m.setStat) })
}

func (m *Model) setStat(stat bundle.Stat, err error) tea.Cmd {
	m.visit.stat = nil
	if err == nil {
		m.visit.stat = &stat
	}
	return nil
}

// RowOf finds a row in the newest listing, whether or not the tree shows it. Without one, Item is nil.
func (m *Model) RowOf(key catalog.Key) Row {
	layout := m.options.Servers.Snapshot.Layout
	if index, found := layout.Find(key); found {
		return m.rowAt(Cursor{Layout: layout, Index: index})
	}
	return Row{}
}
