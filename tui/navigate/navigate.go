// Package navigate moves the tree's cursor other than row by row: to the first resource at the start, to a name,
// a search hit or a server, and back again. A resource that its server does not list joins the tree when it is opened.
package navigate

import (
	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/connections"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
	"github.com/mcpview/mcpview/tui/subject"
	"github.com/mcpview/mcpview/tui/tree"
)

// maxJumps is how many jumps can be undone.
const maxJumps = 100

// Navigator belongs to the update loop.
type Navigator struct {
	servers  *connections.Set
	tree     *tree.Model
	subject  *subject.Model
	startURI string
	// userMoved is set once the cursor is the user's, and no longer goes to the first resource by itself.
	userMoved bool
	// jumpedFrom has the row that each jump left, the newest last.
	jumpedFrom []catalog.Key
	// finding looks for the name that was typed last.
	finding feed.Job
}

// New returns a Navigator that starts on startURI if the first server lists it, or else on the first resource.
func New(servers *connections.Set, pane *tree.Model, current *subject.Model, startURI string) *Navigator {
	return &Navigator{servers: servers, tree: pane, subject: current, startURI: startURI}
}

// ShowSnapshot gives the tree the servers' newest rows.
func (n *Navigator) ShowSnapshot() tea.Cmd {
	cmd := n.tree.SetLayout(n.servers.Snapshot.Layout)
	if !n.userMoved {
		n.goToStart()
	}
	return cmd
}

// goToStart keeps the cursor on the README or the first resource while the listing grows. A move costs a read, so
// with an external server the cursor stays where the first page put it.
func (n *Navigator) goToStart() {
	n.tree.GoToStart()
	if all := n.servers.All(); len(all) > 0 && n.startURI != "" {
		n.tree.MoveTo(resourceKey(all[0].Name(), n.startURI))
	}
	if i, ok := n.tree.Current(); ok {
		key := n.tree.Layout().Key(i)
		server := n.servers.Find(key.Server)
		n.userMoved = key.Kind == catalog.Resource && server != nil && (!server.Embedded() || n.servers.Listed(server))
	}
}

// UserActed notes a key or a click. If there are rows, the cursor is the user's from then on.
func (n *Navigator) UserActed() { n.userMoved = n.userMoved || n.servers.Snapshot.Items > 0 }

// UpdateSubject tells the subject where the cursor is. Call it after each change.
func (n *Navigator) UpdateSubject() tea.Cmd {
	cursor := subject.Cursor{UserMoved: n.userMoved, Filtering: n.tree.Typing()}
	if i, ok := n.tree.Current(); ok {
		cursor.Layout, cursor.Index, cursor.Tokens = n.tree.Layout(), i, n.tree.Tokens()
	}
	return n.subject.SetCursor(cursor)
}

// OpenURI goes to a server's resource.
func (n *Navigator) OpenURI(server, uri string) tea.Cmd {
	return n.jump(server, resource.Resource{URI: uri, Size: resource.UnknownSize}, 0, 0)
}

// OpenHit goes to a line that a search found.
func (n *Navigator) OpenHit(item bundle.Item, part, line int) tea.Cmd {
	return n.jump(item.Conn.Name(), item.Resource, part, line)
}

func (n *Navigator) jump(server string, to resource.Resource, part, line int) tea.Cmd {
	if !n.servers.Has(server, to.URI) {
		n.servers.Catalog.Open(server, to)
	}
	n.userMoved = true
	from, key := n.subject.Row(), resourceKey(server, to.URI)
	show := n.subject.SetDestination(subject.Destination{Key: key, Part: part, Line: line})
	if key == from.Key {
		return show
	}
	return n.jumpToRow(key)
}

func (n *Navigator) jumpToRow(key catalog.Key) tea.Cmd {
	n.userMoved = true
	if from := n.subject.Row(); from.Server != nil && from.Key != key {
		n.jumpedFrom = append(n.jumpedFrom[max(0, len(n.jumpedFrom)-maxJumps+1):], from.Key)
	}
	return n.tree.Go(key)
}

// GoToApp goes from a tool to its app's page, or from a page to its first tool.
func (n *Navigator) GoToApp() tea.Cmd {
	switch key, isLinked := n.subject.Row().AppLink(); {
	case !isLinked:
		return notice.Say("This is not a tool with an app, or its page")
	case key.Kind == catalog.Resource:
		return n.OpenURI(key.Server, key.ID)
	default:
		return n.jumpToRow(key)
	}
}

// GoBack undoes the last jump.
func (n *Navigator) GoBack() tea.Cmd {
	last := len(n.jumpedFrom) - 1
	if last < 0 {
		return notice.Say("Nothing to go back to")
	}
	key := n.jumpedFrom[last]
	n.jumpedFrom = n.jumpedFrom[:last]
	return n.tree.Go(key)
}

// GoToServer goes to a server's row, and reports whether it has one. An only server has none, so the cursor goes to
// its first resource when that is listed.
func (n *Navigator) GoToServer(name string) (cmd tea.Cmd, hasRow bool) {
	n.userMoved = len(n.servers.All()) > 1
	if !n.userMoved {
		return nil, false
	}
	return n.tree.Go(catalog.Key{Server: name, Kind: catalog.Server}), true
}

func resourceKey(server, uri string) catalog.Key {
	return catalog.Key{Server: server, Kind: catalog.Resource, ID: uri}
}
