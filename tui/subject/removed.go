package subject

import (
	"context"
	"iter"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// Change says how the row differs from an older server.
func (r Row) Change() catalog.Change {
	if r.Layout == nil {
		return catalog.Same
	}
	return r.Layout.Rows[r.Index].Change()
}

// IsRemoved reports whether the row is an item that only an older server has.
func (r Row) IsRemoved() bool { return r.Item != nil && r.Change() == catalog.Removed }

// orOldVersion gives a row that only an older server has the content from there, until its own server has it again.
func (m *Model) orOldVersion(ctx context.Context, updates iter.Seq[resource.Update]) iter.Seq[resource.Update] {
	uri, readOld := m.row.Key.ID, m.options.ReadOld
	if !m.row.IsRemoved() || readOld == nil {
		return updates
	}
	return func(yield func(resource.Update) bool) {
		var old *resource.Reading
		for update := range updates {
			if update.Reading == nil && update.Err != nil && old == nil {
				old, _ = readOld(ctx, uri) // Without it, the server's own error shows.
			}
			if update.Reading == nil && old != nil {
				update.Reading, update.Err = old, resource.ErrNotFound
			}
			if !yield(update) {
				return
			}
		}
	}
}
