package search

import (
	"fmt"
	"iter"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/tui/connections"
)

// Listed is everything that the servers list, as of now, and why that may not be all.
// It takes the rows of the tree, so that a search does not wait for another listing.
func Listed(servers *connections.Set) Resources {
	layout := servers.Snapshot.Layout
	all := Resources{Count: layout.Resources}
	for _, server := range servers.All() {
		if err := servers.ListingError(server); err != nil {
			all.Unlisted = append(all.Unlisted, err)
		} else if !servers.Listed(server) {
			all.Unlisted = append(all.Unlisted, fmt.Errorf("%s had not finished listing", server.Name()))
		}
		all.ByServer = append(all.ByServer, listedBy(server.Conn, layout))
	}
	return all
}

func listedBy(conn *client.Conn, layout *catalog.Layout) iter.Seq[bundle.Item] {
	name, root := conn.Name(), layout.RootOf(conn.Name())
	return func(yield func(bundle.Item) bool) {
		for i := range layout.Rows {
			row := &layout.Rows[i]
			isListed := row.Kind == catalog.Resource && !row.Unlisted() && layout.Source(i).Name == name
			if isListed && !yield(bundle.Item{Conn: conn, Resource: *row.Entry, Name: root.Name(row.Entry.URI)}) {
				return
			}
		}
	}
}
