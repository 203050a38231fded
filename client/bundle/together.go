package bundle

import (
	"context"
	"slices"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/search"
)

// A request costs as much as reading a small local file, so a search and a pack ask for several at once.

// SizeInBatch implements search.Batchable.
func (i Item) SizeInBatch() int64 {
	if reader, ok := i.Conn.(resource.ContentReader); ok && i.Fixed == nil && reader.IsLocalFile(i.Resource.URI) {
		return i.Resource.Size
	}
	return resource.UnknownSize
}

// ReadBatch implements search.Batchable.
func (Item) ReadBatch(ctx context.Context, batch []Item) []search.Source {
	sources := make([]search.Source, len(batch))
	for i, read := range readTogether(ctx, batch) {
		sources[i] = readItem{&batch[i], read}
	}
	return sources
}

// readItem is an item whose first page may have been read.
type readItem struct {
	*Item
	first resource.Borrowed
}

func (r readItem) ReadPage(ctx context.Context, uri string) (search.Page, error) {
	if r.first.Reading == nil || uri != r.Resource.URI {
		return r.Item.ReadPage(ctx, uri)
	}
	return r.page(ctx, r.first), nil
}

// readTogether has a result for each item of a batch. One without a Reading is still to be read.
func readTogether(ctx context.Context, batch []Item) []resource.Borrowed {
	reader, ok := batch[0].Conn.(resource.ContentReader)
	isOfAnother := func(item Item) bool { return item.Conn != batch[0].Conn }
	if !ok || len(batch) == 1 || slices.ContainsFunc(batch, isOfAnother) {
		return make([]resource.Borrowed, len(batch))
	}
	uris := make([]string, len(batch))
	for i := range batch {
		uris[i] = batch[i].Resource.URI
	}
	return reader.ReadTogether(ctx, uris)
}
