package navigate

import (
	"cmp"
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/notice"
)

// OpenName goes to what a name chooses: a URI, a path with or without a line, a folder, or the first match of a glob.
// Of several servers that have it, preferred wins.
func (n *Navigator) OpenName(ctx context.Context, servers *workspace.Workspace, preferred, text string) tea.Cmd {
	n.finding.Stop()
	// What the tree has already needs no listing, and so is there before the next key.
	for _, server := range n.inOrderOfPreference(preferred) {
		root := n.servers.Snapshot.RootOf(server)
		for _, uri := range []string{text, root.Prefix + text} {
			if n.servers.Has(server, uri) {
				return n.OpenURI(server, uri)
			}
			folder := catalog.Key{Server: server, Kind: catalog.Folder, ID: strings.TrimSuffix(uri, "/") + "/"}
			if _, isFolder := n.servers.Snapshot.Find(folder); isFolder && !workspace.IsPlainURI(text) {
				return n.jumpToRow(folder)
			}
		}
	}
	if workspace.IsPlainURI(text) { // Its row shows what the server says to it.
		return n.OpenURI(n.serverToAsk(preferred, text), text)
	}
	return n.find(ctx, servers, preferred, workspace.Selection{Patterns: []string{text}})
}

// serverToAsk chooses the server for a URI that none has listed. A folder has only file: and mcp: URIs.
func (n *Navigator) serverToAsk(preferred, uri string) string {
	if strings.HasPrefix(uri, "file:") || strings.HasPrefix(uri, resource.RelativeFilePrefix) {
		return preferred
	}
	for _, server := range n.inOrderOfPreference(preferred) {
		if n.servers.Snapshot.RootOf(server).Folder == "" {
			return server
		}
	}
	return preferred
}

// find goes to what a selection of one name chooses.
func (n *Navigator) find(
	ctx context.Context, servers *workspace.Workspace, preferred string, selection workspace.Selection,
) tea.Cmd {
	finding := n.finding.Restart(ctx)
	find := func() ([]bundle.Item, error) { return servers.Items(finding, selection) }
	return feed.Do(finding, find, func(items []bundle.Item, err error) tea.Cmd {
		var inDatabase *workspace.DatabaseError
		switch {
		case len(items) > 0:
			return n.openFound(items, preferred)
		case errors.As(err, &inDatabase):
			return n.openInDatabase(ctx, servers, inDatabase)
		case err != nil:
			return notice.Fail(err)
		}
		return notice.Say("%s is empty", selection.Patterns[0])
	})
}

// openInDatabase adds a database as a server, and looks for the name there. A later name does not cancel the adding,
// or the workspace would have a server that the tree lacks.
func (n *Navigator) openInDatabase(
	ctx context.Context, servers *workspace.Workspace, name *workspace.DatabaseError,
) tea.Cmd {
	add := func() (*client.Conn, error) { return servers.AddDatabase(ctx, name.Path) }
	return feed.Do(ctx, add, func(conn *client.Conn, err error) tea.Cmd {
		if err != nil {
			return notice.Fail(err)
		}
		var follow tea.Cmd
		if n.servers.Find(conn.Name()) == nil {
			follow = n.servers.Attach(conn)
		}
		selection := workspace.Selection{Patterns: []string{cmp.Or(name.Part, ".")}, Server: conn}
		return tea.Batch(follow, n.find(ctx, servers, conn.Name(), selection))
	})
}

func (n *Navigator) inOrderOfPreference(preferred string) []string {
	names := []string{preferred}
	for _, server := range n.servers.All() {
		if server.Name() != preferred {
			names = append(names, server.Name())
		}
	}
	return names
}

func (n *Navigator) openFound(items []bundle.Item, preferred string) tea.Cmd {
	first := items[0]
	for _, item := range items {
		if item.Server() == preferred {
			first = item
			break
		}
	}
	if n.servers.Find(first.Server()) == nil { // It was removed meanwhile.
		return nil
	}
	jump := n.OpenHit(first, 0, first.From)
	if len(items) == 1 {
		return jump
	}
	return tea.Batch(jump, notice.Say("This is the first of %s", content.Number(len(items))))
}
