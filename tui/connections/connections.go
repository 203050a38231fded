// Package connections is the update loop's copy of what is known about the open servers: the status of each, and
// the newest snapshot of the tree that they make together. Reading it never waits. Opening and closing are the
// workspace's job; a Set only follows the connections that it is given.
package connections

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/tui/advice"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/keys"
	"github.com/mcpview/mcpview/tui/notice"
)

// Server is a connection in a Set.
type Server struct {
	*client.Conn
	// Context ends when the server is detached.
	Context context.Context
	// LastStatus is the status as the update loop last heard it.
	LastStatus client.Status
	// FirstConnected is when it first was, or zero.
	FirstConnected time.Time
	// ToolTokens is what its tools' definitions cost a model at every turn, or 0 until they are counted.
	ToolTokens int

	stop context.CancelFunc
	// firstCountedTool identifies the listing of tools that was counted.
	firstCountedTool *resource.Tool
	toolCounting     feed.Job
	// reportedIncomplete is set once the user has been told why its listing is incomplete.
	reportedIncomplete bool
}

// Embedded reports whether the server runs in this process, so that reads are cheap.
func (s *Server) Embedded() bool { return s.Target().Embedded != nil }

// Connected reports whether the server can be asked now.
func (s *Server) Connected() bool { return s.LastStatus.State == client.Connected }

// NeedsLogin reports whether the server refuses us until the user logs in.
func (s *Server) NeedsLogin() bool { return errors.Is(s.LastStatus.Err, resource.ErrNeedsLogin) }

// Set is the attached servers, in the order in which they were attached.
type Set struct {
	Catalog  *catalog.Catalog
	Snapshot *catalog.Snapshot
	ctx      context.Context
	bindings keys.Map
	servers  []*Server
}

// New returns an empty set, whose work ends with ctx.
func New(ctx context.Context, bindings keys.Map) *Set {
	empty := &catalog.Snapshot{Layout: catalog.NewLayout()}
	return &Set{ctx: ctx, bindings: bindings, Catalog: catalog.New(), Snapshot: empty}
}

// Follow keeps Snapshot current, and calls changed after each change.
func (set *Set) Follow(changed func() tea.Cmd) tea.Cmd {
	return feed.Follow(set.ctx, set.Catalog.Follow(set.ctx), func(snapshot *catalog.Snapshot) tea.Cmd {
		set.Snapshot = snapshot
		cmds := []tea.Cmd{changed()}
		for _, s := range set.servers {
			cmds = append(cmds, set.countTools(s), set.reportIncomplete(s))
		}
		return tea.Batch(cmds...)
	})
}

// Attach adds a connection, and returns the command that follows its status.
func (set *Set) Attach(conn *client.Conn) tea.Cmd {
	s := &Server{Conn: conn}
	s.Context, s.stop = context.WithCancel(set.ctx)
	set.servers = append(set.servers, s)
	set.Catalog.Attach(s.Context, conn)
	return feed.Follow(s.Context, conn.FollowStatus(s.Context), func(status client.Status) tea.Cmd {
		s.LastStatus = status
		if s.Connected() && s.FirstConnected.IsZero() {
			s.FirstConnected = time.Now()
		}
		return nil
	})
}

// Detach stops following a server. It leaves the connection open.
func (set *Set) Detach(s *Server) {
	s.stop()
	set.servers = slices.DeleteFunc(set.servers, func(other *Server) bool { return other == s })
	set.Catalog.Detach(s.Name())
}

// All returns the servers. The slice is valid until the next Attach or Detach.
func (set *Set) All() []*Server { return set.servers }

// Find returns the server with a name, or nil.
func (set *Set) Find(name string) *Server {
	for _, s := range set.servers {
		if s.Name() == name {
			return s
		}
	}
	return nil
}

// Has reports whether the tree has a row for a server's resource.
func (set *Set) Has(server, uri string) bool {
	_, found := set.Snapshot.Find(catalog.Key{Server: server, Kind: catalog.Resource, ID: uri})
	return found
}

// SourceOf is what a server has listed, or nil if it has no rows.
func (set *Set) SourceOf(s *Server) *catalog.Source {
	row, _ := set.Snapshot.Find(catalog.Key{Server: s.Name(), Kind: catalog.Server}) // An only server has none.
	if row >= len(set.Snapshot.Rows) || set.Snapshot.Source(row).Name != s.Name() {
		return nil
	}
	return set.Snapshot.Source(row)
}

// Listed reports whether a server's first listing has ended.
func (set *Set) Listed(s *Server) bool { return set.Snapshot.Listings[s.Name()].Done }

// Listing reports whether any server's first listing is still on its way.
func (set *Set) Listing() bool {
	unfinished := func(s *Server) bool { return !set.Listed(s) && set.ListingError(s) == nil }
	return slices.ContainsFunc(set.servers, unfinished)
}

// ListingError is why a server's part of the tree may be incomplete or out of date, or nil.
func (set *Set) ListingError(s *Server) error {
	err := set.Snapshot.Listings[s.Name()].Err
	if s.Connected() {
		return err
	}
	return cmp.Or(s.LastStatus.Err, err)
}

// WhyNoResources explains a tree that has no resources because all files are withheld. Otherwise it is "".
func (set *Set) WhyNoResources() string {
	if set.Snapshot.Resources > 0 || set.Listing() {
		return ""
	}
	var conns []*client.Conn
	for _, s := range set.servers {
		conns = append(conns, s.Conn)
	}
	withheld := workspace.DescribeWithheld(conns)
	if withheld == "" {
		return ""
	}
	return "No files but those " + withheld + "; --all includes them"
}

// ListAgain has every server list anew, after connecting again if it must.
func (set *Set) ListAgain() tea.Cmd {
	for _, s := range set.servers {
		if !s.Connected() {
			s.Reconnect()
		}
		s.Relist()
	}
	return notice.Say("Listing again")
}

// reportIncomplete says once why a listing stopped short. The header goes on saying that it did.
func (set *Set) reportIncomplete(s *Server) tea.Cmd {
	err := set.Snapshot.Listings[s.Name()].Err
	if s.reportedIncomplete || !errors.Is(err, resource.ErrIncomplete) {
		return nil
	}
	s.reportedIncomplete = true
	return notice.Fail(advice.Add(err, set.bindings))
}

// ToolsKey is the key of the row above a server's tools.
func ToolsKey(server string) catalog.Key {
	return catalog.Key{Server: server, Kind: catalog.Branch, ID: "Tools"}
}

func (set *Set) countTools(s *Server) tea.Cmd {
	row, hasTools := set.Snapshot.Find(ToolsKey(s.Name()))
	if !hasTools {
		return nil
	}
	tools := set.Snapshot.Source(row).Tools
	if len(tools) == 0 { // The row is kept for tools that were removed.
		s.toolCounting.Stop()
		s.firstCountedTool, s.ToolTokens = nil, 0
		return nil
	}
	if s.firstCountedTool == &tools[0] {
		return nil
	}
	s.firstCountedTool = &tools[0]
	ctx := s.toolCounting.Restart(s.Context)
	count := func() (int, error) { return bundle.ToolCost(ctx, tools) }
	return feed.Do(ctx, count, func(tokens int, _ error) tea.Cmd {
		s.ToolTokens = tokens
		return nil
	})
}
