package search

import (
	"context"
	"fmt"
	"iter"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/ordered"
)

const (
	// Reads is how many batches are searched at once, and readBytes how large they may be together.
	Reads, readBytes = 16, 64 << 20
	// maxHits is the most hits in one Result.
	maxHits = 512
)

// Source is something to search.
type Source interface {
	// FirstPage gives the URI to start at, and its size in bytes if that is known.
	FirstPage() (uri string, size int64)
	ReadPage(ctx context.Context, uri string) (Page, error)
}

// Batchable is a Source that is cheaper to read along with others.
type Batchable[S Source] interface {
	// SizeInBatch is its size in bytes, or negative if it is to be read alone.
	SizeInBatch() int64
	// ReadBatch returns a stand-in for each source of a batch. Those may have their first pages in memory.
	ReadBatch(ctx context.Context, batch []S) []Source
}

// Page is what one read gives.
type Page struct {
	// Parts has the text of each part, and "" for one that is not text.
	Parts []string
	// Next is the URI of the following page, if there is one.
	Next string
	// Lost says what the source no longer has, if anything.
	Lost string
	// Binary is set if a part is not text. Converted names the format, such as "PDF", if a document became the text.
	Binary    bool
	Converted string
	// Undecoded is set if some text is in an unknown encoding, so that only its ASCII can match.
	Undecoded bool
	// Where names the place of an offset in a part's line, such as "page 3". It may be nil.
	Where func(part, line, offset int) string
	// From and To limit the search to these lines. Zeros are all.
	From, To int
	// Release, unless it is nil, is called once nothing refers to Parts any more.
	Release func()
}

// Hit is a line that matches, or one of the lines around it.
type Hit struct {
	// Line is counted from 1 through all parts of a page.
	Line int
	// Part is the index of the part that has it, and PartLine its number there.
	Part, PartLine int
	// Text is the line without its line break, and Text[Start:End] its first match.
	Text       string
	Start, End int
	// Place is where a document has the match, or "".
	Place string
	// IsContext is set if the line does not match, and is only near one that does.
	IsContext bool
}

// Result is some of what was found on one page. Every source gives at least one.
type Result[S Source] struct {
	Source S
	// URI is that of the page.
	URI  string
	Hits []Hit
	// Err is the failure of a read. Skipped gives any other reason why something was not searched.
	Err     error
	Skipped string
	// Binary, Converted and Undecoded are those of the Page. They are set on its last result.
	Binary, Undecoded bool
	Converted         string
	// Last is set on a source's last result.
	Last bool
}

// Query is what to look for.
type Query struct {
	*Matcher
	// FirstOnly stops at the first hit of each page.
	FirstOnly bool
	// Before and After are how many lines around each match are hits too.
	Before, After int
}

// Run searches all pages of each source, and yields the results in order. It works only a little ahead
// of the loop, so hits do not pile up. It may range over sources twice, and stops early when ctx ends.
func Run[S Source](ctx context.Context, query Query, sources iter.Seq[S]) iter.Seq[Result[S]] {
	return func(yield func(Result[S]) bool) {
		r := run[S]{Query: query, firstPages: sync.OnceValue(func() map[string]bool {
			uris := map[string]bool{}
			for source := range sources {
				uri, _ := source.FirstPage()
				uris[uri] = true
			}
			return uris
		})}
		// Bytes are reserved in order, so the source that the loop waits for always has its share.
		budget := semaphore.NewWeighted(readBytes)
		admitted := func(yield func([]S) bool) {
			for batch := range ordered.Batches(sources, sizeInBatch) {
				if budget.Acquire(ctx, weight(batch)) != nil || !yield(batch) {
					return
				}
			}
		}
		search := func(ctx context.Context, batch []S, send func([]Result[S]) bool) {
			defer budget.Release(weight(batch))
			r.searchBatch(ctx, batch, send)
		}
		for results := range ordered.FlatMap(ctx, Reads, admitted, search) {
			for _, result := range results {
				if ctx.Err() != nil || !yield(result) {
					return
				}
			}
		}
	}
}

func sizeInBatch[S Source](source S) int64 {
	if batchable, ok := any(source).(Batchable[S]); ok {
		return batchable.SizeInBatch()
	}
	return -1
}

// weight lets two sources of any size be searched at once, so that one is read while the other is scanned.
func weight[S Source](batch []S) (bytes int64) {
	for _, source := range batch {
		_, size := source.FirstPage()
		bytes += max(size, 0)
	}
	return min(bytes, readBytes/2)
}

type run[S Source] struct {
	Query
	// firstPages has the URIs that are searched as sources, and so need not be reached by a link.
	firstPages func() map[string]bool
}

// searchBatch sends the results of several sources together, unless they have many hits.
func (r run[S]) searchBatch(ctx context.Context, batch []S, send func([]Result[S]) bool) {
	if len(batch) == 1 {
		r.searchSource(ctx, batch[0], batch[0], func(result Result[S]) bool { return send([]Result[S]{result}) })
		return
	}
	results, hits := make([]Result[S], 0, len(batch)), 0
	keep := func(result Result[S]) bool {
		results, hits = append(results, result), hits+len(result.Hits)
		if hits < maxHits {
			return true
		}
		full := results
		results, hits = nil, 0
		return send(full)
	}
	for i, standIn := range any(batch[0]).(Batchable[S]).ReadBatch(ctx, batch) {
		if ctx.Err() != nil {
			return
		}
		r.searchSource(ctx, batch[i], standIn, keep)
	}
	send(results)
}

func (r run[S]) searchSource(ctx context.Context, source S, reader Source, send func(Result[S]) bool) {
	uri, _ := source.FirstPage()
	for seen := map[string]bool{}; ; {
		seen[uri] = true
		page, err := reader.ReadPage(ctx, uri)
		result := Result[S]{Source: source, URI: uri, Err: err}
		for hit := range r.hits(ctx, page) {
			if len(result.Hits) == maxHits {
				if !send(result) {
					return
				}
				result.Hits = nil
			}
			result.Hits = append(result.Hits, hit)
			if r.FirstOnly {
				break
			}
		}
		if page.Release != nil {
			page.Release()
		}
		result.Skipped, result.Last = page.Lost, true
		result.Binary, result.Converted, result.Undecoded = page.Binary, page.Converted, page.Undecoded
		switch {
		case err != nil || page.Next == "":
		case seen[page.Next]:
			result.Skipped = "its next page is an earlier one, so its end was not reached"
		case len(seen) == resource.MaxPages:
			result.Skipped = fmt.Sprintf("it goes on after %d pages", resource.MaxPages)
		default:
			result.Last = r.firstPages()[page.Next]
		}
		if !send(result) || result.Last {
			return
		}
		uri = page.Next
	}
}
