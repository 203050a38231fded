package catalog

import (
	"cmp"
	"context"
	"iter"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
)

// List is the items of a Layout that a query lets through, in order. It never changes.
type List struct {
	Layout *Layout
	Query  Query
	// Rows are indexes into Layout.Rows.
	Rows []int32
	// Partial is set when more matches may follow.
	Partial bool

	places []int32 // per row of the layout, its index in Rows plus one
}

// Place returns where row i of the layout stands in the list.
func (l *List) Place(i int) (int, bool) { return int(l.places[i]) - 1, l.places[i] != 0 }

// Path is the text of row i that the query was matched against.
func (l *List) Path(i int) string {
	if l.Query.wholeURI {
		return l.Layout.path(i, 0)
	}
	return l.Layout.Path(i)
}

const (
	chunkRows = 2048
	// partialListDelay is how long the filter runs before it shows what it has.
	partialListDelay = 15 * time.Millisecond
)

// Select filters and sorts the layout's items on all cores. A long run
// yields partial lists before the whole one; a cancelled one just ends.
func (l *Layout) Select(ctx context.Context, query Query, order Order) iter.Seq[*List] {
	return func(yield func(*List) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		run := &filterRun{list: List{Layout: l, Query: query}, order: order}
		var workers sync.WaitGroup
		for range min(runtime.NumCPU(), len(l.Rows)/chunkRows+1) {
			workers.Go(func() {
				defer crash.Guard()
				run.scan(ctx)
			})
		}
		done := make(chan struct{})
		go func() { workers.Wait(); close(done) }()

		for wait := partialListDelay; ; {
			select {
			case <-done:
				if ctx.Err() == nil {
					yield(run.result(false))
				}
				return
			case <-time.After(wait):
				if list := run.result(true); len(list.Rows) > 0 {
					if !yield(list) {
						return
					}
					wait *= 16 // sorting again takes time from the filtering
				}
			}
		}
	}
}

// filterRun is one Select, shared by its goroutines.
type filterRun struct {
	list  List
	order Order
	next  atomic.Int64

	mu sync.Mutex
	// found packs score, length and row index so that plain sorting ranks them.
	found []uint64
}

func (s *filterRun) scan(ctx context.Context) {
	rows, matcher := s.list.Layout.Rows, s.list.Query.matcher()
	ranked := s.order == ByName && slices.ContainsFunc(matcher.terms, func(t term) bool { return !t.negated })
	found := make([]uint64, 0, chunkRows)
	for ctx.Err() == nil {
		end := int(s.next.Add(chunkRows))
		if end-chunkRows >= len(rows) {
			return
		}
		for i := end - chunkRows; i < min(end, len(rows)); i++ {
			if rows[i].Entry == nil {
				continue
			}
			path := s.list.Path(i)
			score, matches := matcher.score(&s.list.Layout.sources[rows[i].source].Root, &rows[i], path)
			switch {
			case matches && ranked:
				worse := uint64(math.MaxUint16 - min(max(score, 0), math.MaxUint16))
				found = append(found, worse<<48|uint64(min(len(path), maxMatched))<<32|uint64(i))
			case matches:
				found = append(found, uint64(i))
			}
		}
		s.mu.Lock()
		s.found = append(s.found, found...)
		s.mu.Unlock()
		found = found[:0]
		runtime.Gosched() // a key must not wait for the scheduler's time slice
	}
}

func (s *filterRun) result(partial bool) *List {
	s.mu.Lock()
	found := s.found
	if partial {
		found = slices.Clone(found)
	}
	s.mu.Unlock()

	list, rows := s.list, s.list.Layout.Rows
	if compare := orders[s.order].compare; compare != nil {
		slices.SortFunc(found, func(a, b uint64) int {
			return cmp.Or(compare(rows[a].Entry, rows[b].Entry), cmp.Compare(a, b))
		})
	} else {
		slices.Sort(found)
	}
	list.Partial, list.Rows, list.places = partial, make([]int32, len(found)), make([]int32, len(rows))
	for place, packed := range found {
		list.Rows[place] = int32(packed)
		list.places[int32(packed)] = int32(place + 1)
	}
	return &list
}
