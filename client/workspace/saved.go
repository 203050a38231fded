package workspace

import (
	"context"
	"errors"
	"slices"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
)

// SavedItemsOf is SavedItems for one server, so that a slow one delays no other. It gives the items of each entry,
// and the failures of the listing. An entry that names one resource may be found on several servers.
func (w *Workspace) SavedItemsOf(
	ctx context.Context, conn *client.Conn, saved []bundle.Entry,
) (map[bundle.Entry][]bundle.Item, error) {
	c := w.newChoice(ctx, Selection{Saved: saved, OnlyNamed: true})
	c.choosers = slices.DeleteFunc(c.choosers, func(s *chooser) bool { return s.conn != conn })
	c.assign()
	chosen, failures := c.items(ctx, c.choosers)
	byEntry := map[bundle.Entry][]bundle.Item{}
	for _, item := range chosen {
		byEntry[*item.name.entry] = append(byEntry[*item.name.entry], item.Item)
	}
	return byEntry, errors.Join(failures...)
}
