package workspace

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/search"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// inOrderFor is how long the results of one server wait for those of the servers before it.
const inOrderFor = time.Second

// Search is one search through the content of the chosen resources.
type Search struct {
	choice *choice
	query  search.Query
	form   bundle.Form
	total  atomic.Int64
	// listErrors has the failures of each server's listing.
	listErrors [][]error
}

// Search prepares a search of resources in one form. Results runs it.
func (w *Workspace) Search(ctx context.Context, selection Selection, query search.Query, form bundle.Form) *Search {
	c := w.newChoice(ctx, selection)
	c.assign()
	return &Search{choice: c, query: query, form: form, listErrors: make([][]error, len(c.choosers))}
}

// Results lists and searches each server by itself, so that one that does not answer holds up no other.
func (s *Search) Results(ctx context.Context) iter.Seq[search.Result[bundle.Item]] {
	return ordered.Merge(ctx, inOrderFor, s.choice.choosers, s.searchServer)
}

func (s *Search) searchServer(ctx context.Context, server *chooser) iter.Seq[search.Result[bundle.Item]] {
	chosen, failures := s.choice.items(ctx, []*chooser{server})
	s.listErrors[slices.Index(s.choice.choosers, server)] = failures
	items := distinct(chosen)
	for i := range items {
		items[i].Form = s.form
	}
	s.total.Add(int64(len(items)))
	return search.Run(ctx, s.query, slices.Values(items))
}

// Total is the number of resources to search that have been listed so far.
func (s *Search) Total() int { return int(s.total.Load()) }

// Finish says what could not be listed or found. Call it once, when Results has ended.
func (s *Search) Finish(ctx context.Context) error {
	if ctx.Err() != nil { // Servers may still be at work.
		return ctx.Err()
	}
	return errors.Join(append(slices.Concat(s.listErrors...), s.choice.finish(ctx)...)...)
}
