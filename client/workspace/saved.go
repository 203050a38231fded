package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
)

// NotConnectedError means that a saved selection has a resource of a server that is not in the workspace.
type NotConnectedError struct{ URI, Server string }

func (e *NotConnectedError) Error() string {
	return fmt.Sprintf("%s is from the server %s, which is not connected", e.URI, e.Server)
}

// SavedItems finds the server and the metadata of each entry of a saved selection. It returns those that it found, in
// order and without directories, and an error for the rest.
//
// An entry's server is the one of that name. A name depends on how a server was started, so if none has it, the
// server is the first that lists the URI or can read it.
func (w *Workspace) SavedItems(ctx context.Context, saved []bundle.Entry) ([]bundle.Item, error) {
	uris := make([]string, len(saved))
	for i, entry := range saved {
		uris[i] = entry.URI
	}
	conns, listings := w.Conns(), NewEntries(uris)
	var items []bundle.Item
	var failures []error
	for _, entry := range saved {
		candidates := conns
		if conn := named(conns, entry.Server); conn != nil {
			candidates = []*client.Conn{conn}
		}
		item := bundle.Item{Resource: unlisted(entry.URI), From: entry.From, To: entry.To}
		for _, conn := range candidates {
			found, isListed, err := listings.Get(ctx, conn, entry.URI)
			failures = append(failures, err)
			if isListed {
				item.Conn, item.Resource = conn, found
				break
			}
		}
		if item.Conn == nil {
			conn, err := serverOfUnlisted(ctx, candidates, entry)
			if err != nil {
				failures = append(failures, err)
				continue
			}
			item.Conn = conn
		}
		if !item.Resource.IsDirectory() {
			items = append(items, item)
		}
	}
	return items, cmp.Or(ctx.Err(), errors.Join(failures...))
}

// serverOfUnlisted finds the server of an entry that no listing has, such as one made from a template.
func serverOfUnlisted(ctx context.Context, conns []*client.Conn, entry bundle.Entry) (*client.Conn, error) {
	if len(conns) == 1 && (entry.Server == "" || entry.Server == conns[0].Name()) {
		return conns[0], nil
	}
	var failures []error
	for _, conn := range conns {
		_, err := conn.Read(ctx, entry.URI)
		if err == nil {
			return conn, nil
		}
		failures = append(failures, err)
	}
	switch {
	case entry.Server != "":
		return nil, &NotConnectedError{entry.URI, entry.Server}
	case len(conns) == 0:
		return nil, fmt.Errorf("%s: no server is connected", entry.URI)
	}
	return nil, errors.Join(failures...)
}
