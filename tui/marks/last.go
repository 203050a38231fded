package marks

import (
	"context"
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/lastmarks"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/contextpane"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
)

// LastRun offers the marks of the last run on each server, and keeps this run's for the next.
type LastRun struct {
	ctx     context.Context
	store   lastmarks.Store
	servers *connections.Set
	context *contextpane.Model

	// offers has an entry for each server whose marks have been asked for. It is empty once they are taken.
	offers  map[*client.Conn][]lastmarks.Mark
	loading int
	// everMarked has the servers that have had marks in this run. What is stored of any other is left alone.
	everMarked map[resource.Server]bool
	items      []bundle.Item
}

// NewLastRun keeps marks in dir. With "" it keeps none.
func NewLastRun(ctx context.Context, dir string, servers *connections.Set, marked *contextpane.Model) *LastRun {
	return &LastRun{
		ctx: ctx, store: lastmarks.Store{Dir: dir}, servers: servers, context: marked,
		offers: map[*client.Conn][]lastmarks.Mark{}, everMarked: map[resource.Server]bool{},
	}
}

// Update looks for the marks of any new server. Call it after each change.
func (l *LastRun) Update() tea.Cmd {
	if l.store.Dir == "" {
		return nil
	}
	if items := l.context.Items(); !isSameSlice(items, l.items) {
		l.items = items
		for i := range items {
			l.everMarked[items[i].Conn] = true
		}
	}
	var cmds []tea.Cmd
	for _, server := range l.servers.All() {
		if _, asked := l.offers[server.Conn]; !asked {
			cmds = append(cmds, l.load(server.Conn))
		}
	}
	return tea.Batch(cmds...)
}

func (l *LastRun) load(conn *client.Conn) tea.Cmd {
	l.offers[conn] = nil
	l.loading++
	load := func() ([]lastmarks.Mark, error) { return l.store.Load(l.ctx, conn) }
	return feed.Do(l.ctx, load, func(marks []lastmarks.Mark, err error) tea.Cmd {
		l.offers[conn] = marks
		l.loading--
		if err != nil {
			return notice.Fail(fmt.Errorf("cannot read the last run's marks: %w", err))
		}
		return nil
	})
}

// Loading reports whether an offer may be on its way.
func (l *LastRun) Loading() bool { return l.loading > 0 }

// Offered is how many marks Restore would bring back.
func (l *LastRun) Offered() (count int) {
	for _, server := range l.servers.All() {
		count += len(l.offers[server.Conn])
	}
	return count
}

// Restore adds the offered marks to the context.
func (l *LastRun) Restore() tea.Cmd {
	if l.Offered() == 0 {
		return notice.Say("There are no marks from the last run")
	}
	var cmds []tea.Cmd
	for _, server := range l.servers.All() {
		if marks := l.offers[server.Conn]; len(marks) > 0 {
			cmds = append(cmds, l.restore(server, marks))
		}
	}
	return tea.Sequence(cmds...)
}

func (l *LastRun) restore(server *connections.Server, marks []lastmarks.Mark) tea.Cmd {
	find := func() ([]bundle.Item, error) { return lastmarks.Items(server.Context, server.Conn, marks) }
	return feed.Do(server.Context, find, func(items []bundle.Item, err error) tea.Cmd {
		if err != nil {
			return notice.Fail(fmt.Errorf("cannot bring the marks back: %w", err))
		}
		l.offers[server.Conn], l.everMarked[server.Conn] = nil, true
		root := l.servers.Snapshot.RootOf(server.Name())
		for i := range items {
			items[i].Name = root.Name(items[i].Resource.URI)
		}
		report := "Brought back " + content.Count(len(items), "mark")
		if gone := len(marks) - len(items); gone > 0 {
			report += "; " + content.Number(gone) + " no longer there"
		}
		return tea.Sequence(notice.Say("%s", report), l.context.Add(items...))
	})
}

// Save stores the marks. It does I/O, so it is for after the update loop has ended.
func (l *LastRun) Save() error {
	var failures []error
	for _, server := range l.servers.All() {
		if l.store.Dir != "" && l.everMarked[server.Conn] {
			failures = append(failures, l.store.Save(server.Conn, l.context.Items()))
		}
	}
	if err := errors.Join(failures...); err != nil {
		return fmt.Errorf("the marks were not kept for the next run: %w", err)
	}
	return nil
}
