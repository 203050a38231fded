package workspace

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/search"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// inOrderFor is how long the results of one server wait for those of the servers before it.
const inOrderFor = time.Second

// Search is one search through the content of the chosen resources.
type Search struct {
	workspace *Workspace
	conns     []*client.Conn
	selection Selection
	query     search.Query
	total     atomic.Int64
	// listErrors has the failures of each server's listing.
	listErrors [][]error
}

// Search prepares a search. Results runs it.
func (w *Workspace) Search(selection Selection, query search.Query) *Search {
	conns := w.Conns()
	listErrors := make([][]error, len(conns))
	return &Search{workspace: w, conns: conns, selection: selection, query: query, listErrors: listErrors}
}

// Results lists and searches each server by itself, so that one that does not answer holds up no other.
func (s *Search) Results(ctx context.Context) iter.Seq[search.Result[bundle.Item]] {
	return ordered.Merge(ctx, inOrderFor, s.conns, s.searchServer)
}

func (s *Search) searchServer(ctx context.Context, conn *client.Conn) iter.Seq[search.Result[bundle.Item]] {
	items, failures := s.workspace.items(ctx, []*client.Conn{conn}, s.selection)
	s.listErrors[slices.Index(s.conns, conn)] = failures
	s.total.Add(int64(len(items)))
	return search.Run(ctx, s.query, slices.Values(items))
}

// Total is the number of resources to search that have been listed so far.
func (s *Search) Total() int { return int(s.total.Load()) }

// Err says what could not be listed, once Results has ended. A pattern fails only if no server has a match for it.
func (s *Search) Err() error {
	var failures []error
	misses := map[string]int{}
	for _, err := range slices.Concat(s.listErrors...) {
		miss, isMiss := errors.AsType[*NoMatchError](err)
		if !isMiss {
			failures = append(failures, err)
			continue
		}
		misses[miss.Pattern]++
		if misses[miss.Pattern] == len(s.conns) {
			failures = append(failures, &NoMatchError{Names(s.conns), miss.Pattern, miss.NotGlob})
		}
	}
	return errors.Join(failures...)
}
