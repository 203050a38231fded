package search

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/search"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// reportEvery keeps a fast server from costing a frame for each resource.
const reportEvery = 20 * time.Millisecond

// earlierServerWait is how long the hits of one server wait for those of the servers before it.
const earlierServerWait = 200 * time.Millisecond

// batches searches, and yields what is new now and then.
func batches(ctx context.Context, matcher *search.Matcher, all Resources) iter.Seq[progress] {
	return func(yield func(progress) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		results := startSearch(ctx, matcher, all)
		var (
			batch progress
			found int
			item  *bundle.Item
			// due is set while there is something to report, so that hits do not wait for a slow server's next reply.
			due <-chan time.Time
		)
		for !batch.ended {
			select {
			case <-due:
				if !yield(batch) {
					return
				}
				batch.hits, due = nil, nil
			case result, more := <-results:
				if page := result.Source.OnPage(result.URI); item == nil || item.ID() != page.ID() {
					item = &page
				}
				result.Hits = result.Hits[:min(len(result.Hits), maxHits-found)]
				found += len(result.Hits)
				batch.add(item, result)
				batch.ended = !more || found == maxHits
				if due == nil {
					due = time.After(reportEvery)
				}
			}
		}
		cancel()
		yield(batch)
	}
}

type result = search.Result[bundle.Item]

func startSearch(ctx context.Context, matcher *search.Matcher, all Resources) <-chan result {
	results := make(chan result, 64) // Most have no hits, and need not wake the reader each.
	searchServer := func(ctx context.Context, items iter.Seq[bundle.Item]) iter.Seq[result] {
		return search.Run(ctx, search.Query{Matcher: matcher}, items)
	}
	go func() {
		defer crash.Guard()
		defer close(results)
		for found := range ordered.Merge(ctx, earlierServerWait, all.ByServer, searchServer) {
			select {
			case results <- found:
			case <-ctx.Done():
			}
		}
	}()
	return results
}

func (p *progress) add(item *bundle.Item, found result) {
	if found.Last {
		p.searched++
		if found.Converted != "" {
			p.converted++
		} else if found.Binary {
			p.binary++
		}
	}
	if err := bundle.Unsearched(found); err != nil {
		p.failed++
		p.firstErr = cmp.Or(p.firstErr, err)
	}
	for _, h := range found.Hits {
		p.hits = append(p.hits, excerpt(item, h))
	}
}

// excerpt copies the text around a match, so that a hit does not keep its whole document in memory.
func excerpt(item *bundle.Item, h search.Hit) hit {
	const lead, most = 40, 400
	cut := func(text string) string {
		return strings.Clone(strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), most)], "\t", " "), ""))
	}
	before := strings.TrimLeft(h.Text[:h.Start], " \t")
	if len(before) > lead {
		before = "…" + before[len(before)-lead:]
	}
	return hit{
		item, h.Line, h.Part, h.PartLine, h.Place, cut(before), cut(h.Text[h.Start:h.End]), cut(h.Text[h.End:]),
	}
}
