package compare

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// This file answers for one row of the browser's tree, from the listings of the latest run.

// awaitResult waits until a run has listed both sides.
func (c *Comparison) awaitResult(ctx context.Context) (*result, error) {
	if _, err := c.connect(ctx); err != nil {
		return nil, err
	}
	select {
	case <-c.listed:
		return c.latest.Load(), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// pairOf finds both entries of a row's resource. One that neither side lists, as a template's, is asked of both.
func (r *result) pairOf(ctx context.Context, uri string) (pair, error) {
	key := r.key(r.new, uri)
	if at := slices.IndexFunc(r.newListing.entries, func(e entry) bool { return e.source == uri }); at >= 0 {
		key = r.newListing.entries[at].key // Masking may have changed it.
	}
	p := pair{old: r.oldListing.find(cmp.Or(r.origins[key], key)), new: r.newListing.find(key)}
	if p.old.Resource == nil && p.new.Resource == nil {
		unlisted := &resource.Resource{}
		return pair{old: entry{unlisted, key, r.uriOn(r.old, key)}, new: entry{unlisted, key, uri}}, nil
	}
	switch r.judge(&p) {
	case outOfScope:
		return p, errors.New("not compared, since the snapshot leaves it out")
	case unknowable:
		return p, errors.Join(r.oldListing.err, r.newListing.err)
	}
	if p.isUnsure {
		p.isUnsure = false
		return r.settle(ctx, p)
	}
	return p, nil
}

func (s *side) readEntry(ctx context.Context, listed entry) (*resource.Reading, error) {
	if listed.Resource == nil {
		return &resource.Reading{}, nil
	}
	return s.conn.Read(ctx, listed.source)
}

// OldReading reads the old version of a resource, by the URI of its row. That of an added one has no parts.
// Like Readings and RowDifferences, it waits for Follow or Differences to list both sides.
func (c *Comparison) OldReading(ctx context.Context, uri string) (*resource.Reading, error) {
	r, err := c.awaitResult(ctx)
	if err != nil {
		return nil, err
	}
	p, err := r.pairOf(ctx, uri)
	if err != nil {
		return nil, err
	}
	return r.old.readEntry(ctx, p.old)
}

// Readings reads both versions of a resource. If one side is a masked snapshot, the other is masked alike.
func (c *Comparison) Readings(ctx context.Context, uri string) (old, new *resource.Reading, err error) {
	r, err := c.awaitResult(ctx)
	if err != nil {
		return nil, nil, err
	}
	p, err := r.pairOf(ctx, uri)
	if err != nil {
		return nil, nil, err
	}
	old, oldErr := r.old.readEntry(ctx, p.old)
	new, newErr := r.new.readEntry(ctx, p.new)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, nil, err
	}
	return r.old.stored(ctx, old), r.new.stored(ctx, new), ctx.Err()
}

// RowDifferences are those of one row. A key of Kind Server gives all but those of resources.
func (c *Comparison) RowDifferences(ctx context.Context, key catalog.Key) (differences []Difference, err error) {
	r, err := c.awaitResult(ctx)
	if err != nil {
		return nil, err
	}
	for _, d := range r.definitionChanges() {
		if key.Kind == catalog.Server || d.Key(key.Server) == key {
			differences = append(differences, d)
		}
	}
	if key.Kind != catalog.Resource {
		return differences, nil
	}
	p, err := r.pairOf(ctx, key.ID)
	if err != nil {
		return nil, err
	}
	f := r.examine(ctx, p, firstPages{}, c.options, false)
	if f == nil {
		return differences, nil
	}
	if f.Difference.Change != catalog.Same {
		differences = append(differences, f.Difference)
	}
	return differences, f.err
}
