package live

import (
	"context"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/recent"
	"github.com/mcpview/mcpview/client/support/signal"
)

// A visit follows the row under a cursor, which usually moves on soon. It shows the copy from the last visit, reads,
// and subscribes only if the cursor stays. The first round under the subscription then reads again, so a change in
// between is not lost.

const (
	// stayTime is how long after its first read a visit subscribes.
	stayTime = 500 * time.Millisecond
	// From this size, or after a read that took this long, a second read costs more than subscribing first does.
	largeRead, slowRead = 1 << 20, time.Second
)

// seenCopies has what visits have read, by URI. Unlike those in the cache, these may be out of date.
type seenCopies struct {
	mu       sync.Mutex
	readings recent.Cache[string, *resource.Reading]
}

// Seen returns what the last visit to a resource read, or nil. It may be out of date.
func (h *Hub) Seen(uri string) *resource.Reading {
	h.seen.mu.Lock()
	defer h.seen.mu.Unlock()
	reading, _ := h.seen.readings.Get(uri)
	return reading
}

// noteRead keeps the result of a visit's read for the next visit. What depends on the user's answers is not kept.
func (f *resourceFollower) noteRead(got fetched, err error, took time.Duration) {
	f.hub.lastVisitWasSlow.Store(took >= slowRead && !got.Asked)
	seen := &f.hub.seen
	seen.mu.Lock()
	defer seen.mu.Unlock()
	if err != nil || got.Asked {
		seen.readings.Remove(f.uri)
		return
	}
	seen.readings.Put(f.uri, f.state.Reading, got.Size)
}

// isVisit is false for the embedded server, whose reads and subscriptions take no time and cost nothing.
func (f *resourceFollower) isVisit() bool {
	return f.options.Visit != nil && !f.options.Manual && !f.hub.inProcess
}

// beginVisit does all that comes before the subscription. It reports whether the consumer wants more.
func (f *resourceFollower) beginVisit(ctx context.Context, o *observer) bool {
	ctx, cancel := signal.EndWith(ctx, f.hub.ctx)
	defer cancel()
	size := f.options.Visit.Size
	if f.hub.Cached(f.uri) == nil {
		if seen := f.hub.Seen(f.uri); seen != nil {
			f.state, size = resource.Update{Reading: seen, Stale: true, Unconfirmed: true}, int64(seen.Size())
			if !f.report(f.state, round{}) {
				return false
			}
		}
		signal.Wait(ctx, o.refreshNow, f.options.Visit.Delay)
	}

	s, err := f.hub.connection.AwaitSession(ctx, nil)
	mustSubscribe := err == nil && s.Identity().Announces(o.topic) && f.hub.subscriptions.announcing(o.topic) == nil
	if !mustSubscribe || size >= largeRead || f.hub.lastVisitWasSlow.Load() {
		return true
	}
	r := round{reason: notSubscribedYet, session: s, live: resource.Subscribing}
	r.pendingChanges = f.hub.observers.take(o)
	result := f.fetch(ctx, r)
	if result.stop {
		return false
	}
	if s.Context().Err() == nil {
		f.keepsFirstRead = !result.mayCheck
		o.awaitChange(ctx, stayTime)
	}
	return true
}
