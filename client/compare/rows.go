package compare

import (
	"context"
	"errors"
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// This file answers for one row of the browser's tree, from the listings of the latest run.

// result is what a run leaves behind.
type result struct {
	*sides
	oldListing, newListing *listing
	// origins has the old id of each renamed resource.
	origins map[string]string
}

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

// pairOf finds both entries of a resource. One that neither side lists, as a template's, is asked of both.
func (r *result) pairOf(uri string) (pair, error) {
	p := pair{id: uri, old: r.oldListing.find(uri), new: r.newListing.find(uri), oldID: r.origins[uri]}
	switch {
	case p.oldID != "":
		p.old = r.oldListing.find(p.oldID)
	case p.old == nil && p.new == nil:
		p.old, p.new = &resource.Resource{URI: r.respell(uri, r.new, r.old)}, &resource.Resource{URI: uri}
	case p.old == nil && !r.oldListing.isWhole:
		return p, r.oldListing.err
	case p.new == nil && !r.newListing.isWhole:
		return p, r.newListing.err
	}
	return p, nil
}

func (s *side) readEntry(ctx context.Context, listed *resource.Resource) (*resource.Reading, error) {
	if listed == nil {
		return &resource.Reading{}, nil
	}
	return s.read(ctx, listed.URI)
}

// OldReading reads the old version of a resource, by the URI of its row. That of an added one has no parts.
// Like Readings and Describe, it waits for Follow or Differences to list both sides.
func (c *Comparison) OldReading(ctx context.Context, uri string) (*resource.Reading, error) {
	r, err := c.awaitResult(ctx)
	if err != nil {
		return nil, err
	}
	p, err := r.pairOf(uri)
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
	p, err := r.pairOf(uri)
	if err != nil {
		return nil, nil, err
	}
	old, oldErr := r.old.readEntry(ctx, p.old)
	new, newErr := r.new.readEntry(ctx, p.new)
	return old, new, errors.Join(oldErr, newErr)
}

// RowDifferences are those of one row. A key of Kind Server gives all but those of resources.
func (c *Comparison) RowDifferences(ctx context.Context, key catalog.Key) (differences []Difference, err error) {
	r, err := c.awaitResult(ctx)
	if err != nil {
		return nil, err
	}
	for _, d := range r.definitionChanges(r.oldListing.definitions, r.newListing.definitions) {
		if key.Kind == catalog.Server || d.Key(key.Server) == key {
			differences = append(differences, d)
		}
	}
	if key.Kind != catalog.Resource {
		return differences, nil
	}
	p, err := r.pairOf(key.ID)
	if err != nil {
		return nil, err
	}
	f := r.examine(ctx, p, c.options, false)
	if f == nil {
		return differences, nil
	}
	if f.Difference.Change != catalog.Same {
		differences = append(differences, f.Difference)
	}
	return differences, f.err
}

// Describe is the text of RowDifferences.
func (c *Comparison) Describe(ctx context.Context, key catalog.Key) (string, error) {
	differences, err := c.RowDifferences(ctx, key)
	var text strings.Builder
	for _, d := range differences {
		text.WriteString(d.Text())
	}
	return text.String(), err
}
