package lastmarks

import (
	"context"
	"errors"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/workspace"
)

// Items turns a server's marks back into items, without those that it no longer has or now withholds.
func Items(ctx context.Context, conn *client.Conn, marks []Mark) ([]bundle.Item, error) {
	uris := make([]string, len(marks))
	for i, mark := range marks {
		uris[i] = mark.URI
	}
	listing := workspace.NewEntries(uris)
	var items []bundle.Item
	for _, mark := range marks {
		entry, isListed, err := listing.Get(ctx, conn, mark.URI)
		if err != nil && !errors.Is(err, resource.ErrIncomplete) {
			return nil, err
		}
		if !isListed { // It may have come from a template.
			_, err := conn.Read(ctx, mark.URI)
			if errors.Is(err, resource.ErrNotFound) || errors.Is(err, resource.ErrWithheld) {
				continue
			}
		}
		items = append(items, bundle.Item{
			Conn: conn, Resource: entry, From: mark.From, To: mark.To, InBulk: mark.InBulk, Pinned: mark.Pinned,
		})
	}
	return items, nil
}
