package restarts

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/compare"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
)

// Edit is what one restart changed in a server's definitions. It never changes.
type Edit struct {
	At          time.Time
	Differences []compare.Difference
}

// edits is what the restarts of one server have changed.
type edits struct {
	// before is what the server offered when it last started, or nil if that is not known.
	before *compare.Definitions
	// last is the latest edit that changed a definition, and lastOf the latest that changed each.
	last   *Edit
	lastOf map[catalog.Key]*Edit
}

// LastEdit is the latest restart that changed any of a server's definitions, or nil.
func (m *Model) LastEdit(server *connections.Server) *Edit {
	if r := m.restarts[server]; r != nil {
		return r.last
	}
	return nil
}

// LastEditOf is the latest restart that changed one definition, with only that difference. It is nil if none has.
func (m *Model) LastEditOf(server *connections.Server, key catalog.Key) *Edit {
	if r := m.restarts[server]; r != nil {
		return r.lastOf[key]
	}
	return nil
}

// listedDefinitions takes a server's definitions from the tree, so that a first restart need not wait to ask for
// them. It returns nil if they may not have arrived.
func listedDefinitions(server *connections.Server, servers *connections.Set) *compare.Definitions {
	const arrivalTime = time.Second
	status := server.LastStatus
	d := &compare.Definitions{
		Name: status.ServerName, Version: status.ServerVersion, Instructions: status.Instructions,
		Offers: status.Offers,
	}
	if source := servers.SourceOf(server); source != nil {
		d.Tools, d.Prompts, d.Templates = source.Tools, source.Prompts, source.Templates
	}
	isEmpty := len(d.Tools)+len(d.Prompts)+len(d.Templates) == 0
	if server.FirstConnected.IsZero() || isEmpty && time.Since(server.FirstConnected) < arrivalTime {
		return nil
	}
	return d
}

// reportEdit compares the definitions of a server that has come back with those before. done says that it has.
func (m *Model) reportEdit(ctx context.Context, server *connections.Server, done string) tea.Cmd {
	type outcome struct {
		after       compare.Definitions
		differences []compare.Difference
	}
	r := m.restarts[server]
	before := r.before
	read := func() (o outcome, err error) {
		o.after, err = compare.ReadDefinitions(ctx, server.Conn)
		if before != nil {
			o.differences = compare.DefinitionChanges(*before, o.after)
		}
		return o, err
	}
	return feed.Do(ctx, read, func(o outcome, err error) tea.Cmd {
		r.pending = false
		m.keepEdit(server, o.differences)
		if err != nil {
			return m.host.Footer.Show(notice.Failure(advice.Add(err, m.host.Keys)))
		}
		r.before = &o.after
		if len(o.differences) > 0 {
			done += ": " + compare.Summary(o.differences)
		}
		return m.host.Footer.Show(notice.Msg{Text: done})
	})
}

// keepEdit keeps differences, and marks them in the tree. A save that changes no definition leaves the marks, since
// a build can cause a second restart. A key that changes none takes them away.
func (m *Model) keepEdit(server *connections.Server, differences []compare.Difference) {
	r := m.restarts[server]
	if !m.KeepsMarks && (len(differences) > 0 || !r.forSave) {
		m.servers.Catalog.SetDifferences(server.Name(), compare.Marks(differences))
	}
	if len(differences) == 0 {
		return
	}
	r.last = &Edit{time.Now(), differences}
	for i, difference := range differences {
		r.lastOf[difference.Key(server.Name())] = &Edit{r.last.At, differences[i : i+1]}
	}
}
