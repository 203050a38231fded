package client

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
)

// How many resources a watch of a whole server subscribes to, and how many it
// polls. Of the others it sees only what their entries in the listing show.
const (
	MaxWatchSubscriptions = 10_000
	MaxWatchPolls         = 100
)

// settleTime lets the list change that comes with a creation or deletion catch up with its update.
const settleTime = 50 * time.Millisecond

// serverWatch follows every resource of a server. Only run's goroutine touches it.
type serverWatch struct {
	*watch
	// known has the digest of each listed resource, and order their URIs.
	known map[string]uint64
	order []string
	// listing and coming are the same for the pages so far.
	listing map[string]uint64
	coming  []string
	// gone has what the last listing lost, whose late updates say nothing more.
	gone map[string]bool

	// covered is when the subscriptions were last renewed; interrupted, that one has broken since the last listing.
	covered     time.Time
	interrupted bool
	failing     bool

	// rooted is set if a few subscriptions cover everything.
	rooted bool
	leases map[topic]lease
	feeds  map[*feed]bool
	broken bell
	pauses backoff
	polls  map[string]context.CancelFunc
}

func (w *watch) followServer(ctx context.Context) {
	c := w.conn
	sw := &serverWatch{watch: w, leases: map[topic]lease{}, feeds: map[*feed]bool{}, broken: newBell(), polls: map[string]context.CancelFunc{}}
	defer func() {
		for _, held := range sw.leases {
			held.release()
		}
	}()
	updates, listChanges := c.watchers.add(everything, true), c.watchers.add(resourcesTopic, false)
	defer c.watchers.remove(updates)
	defer c.watchers.remove(listChanges)

	pages := make(chan Page[Resource])
	w.workers.Go(func() {
		defer crash.Guard()
		(&lister[Resource]{kind: resourceList, conn: c, yield: func(page Page[Resource]) bool {
			select {
			case pages <- page:
				return true
			case <-ctx.Done():
				return false
			}
		}}).run(ctx)
	})

	var settled, mend <-chan time.Time
	wake, awaitsListing := updates.wake, false
	take := func() []string {
		wake, settled, awaitsListing = updates.wake, nil, false
		return c.watchers.take(updates).uris
	}
	for {
		select {
		case page := <-pages:
			if page.First {
				c.watchers.take(listChanges)
			}
			if sw.add(page); page.Last {
				sw.uncovered = page.Gap
				sw.noteFailure(page.Err)
				sw.finish(ctx, page.Err, take())
			}
		case <-wake:
			wake, settled = nil, time.After(settleTime)
		case <-settled:
			if !awaitsListing && (c.watchers.take(listChanges).notifications > 0 || sw.listing != nil) {
				settled, awaitsListing = time.After(feedPatience), true
			} else {
				sw.report(take(), nil)
			}
		case <-sw.broken:
			if mend == nil {
				mend = time.After(sw.pauses.after(time.Since(sw.covered), steadyStream))
			}
		case <-mend:
			mend = nil
			sw.cover(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (sw *serverWatch) add(page Page[Resource]) {
	if page.First {
		sw.listing, sw.coming = make(map[string]uint64, len(sw.known)), nil
	}
	for i := range page.Items {
		r := &page.Items[i]
		sw.listing[r.URI], sw.coming = r.digest(), append(sw.coming, r.URI)
	}
}

// noteFailure reports a listing that has begun or ceased to fail. A lost connection has an event of its own.
func (sw *serverWatch) noteFailure(err error) {
	fails := err != nil && !isLost(err) && sw.conn.Status().State == Connected
	switch {
	case fails && !sw.failing && (sw.known != nil || len(sw.listing) > 0):
		sw.failing = true
		sw.emit(EventFailing, "", err)
	case err == nil && sw.failing:
		sw.failing = false
		sw.emit(EventRecovered, "", nil)
	}
}

// finish reports what a listing has changed, and the updates that came with it.
func (sw *serverWatch) finish(ctx context.Context, err error, announced []string) {
	before, now := sw.known, sw.listing
	sw.listing = nil
	if err != nil && len(now) == 0 {
		if before == nil && sw.conn.Status().State == Connected {
			sw.emit(EventDisconnected, "", err)
		}
		sw.report(announced, nil)
		return
	}
	sw.known, sw.order, sw.gone = now, sw.coming, map[string]bool{}
	for uri, digest := range before {
		if _, listed := now[uri]; !listed && err != nil {
			now[uri], sw.order = digest, append(sw.order, uri) // it may be in the part that is missing
		} else if !listed {
			sw.gone[uri] = true
		}
	}
	sw.cover(ctx)
	if before == nil {
		sw.ready()
		sw.report(announced, nil)
		return
	}
	created := map[string]bool{}
	for _, uri := range sw.order {
		switch digest, known := before[uri]; {
		case !known:
			sw.emit(EventCreated, uri, nil)
			created[uri] = true
		case digest != now[uri] && !sw.isCovered(uri):
			announced = append(announced, uri)
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(sw.gone)) {
		sw.emit(EventDeleted, uri, nil)
	}
	sw.interrupted = false
	sw.report(slices.Compact(slices.Sorted(slices.Values(announced))), created)
}

// isCovered reports whether a change to a resource since the last listing has been noticed in another way.
func (sw *serverWatch) isCovered(uri string) bool {
	held, subscribed := sw.leases[topic{uri: uri}]
	return sw.polls[uri] != nil || !sw.interrupted && (subscribed && held.liveness() != NotLive || sw.rooted)
}

func (sw *serverWatch) report(uris []string, created map[string]bool) {
	for _, uri := range uris {
		if !created[uri] && !sw.gone[uri] {
			sw.emit(EventUpdated, uri, nil)
		}
	}
}

// cover subscribes to what is listed, and polls what cannot be subscribed to.
func (sw *serverWatch) cover(ctx context.Context) {
	s, err := sw.conn.current(ctx)
	if err != nil {
		return // the listing that follows the reconnection comes back here
	}
	uris := s.identity.Load().roots
	if sw.covered, sw.rooted = time.Now(), len(uris) > 0; !sw.rooted {
		uris = sw.order[:min(len(sw.order), MaxWatchSubscriptions)]
		if len(uris) < len(sw.order) {
			sw.uncovered = fmt.Errorf("only the first %d of %d resources are followed; name the others to watch them", len(uris), len(sw.order))
		}
	}
	topics := make([]topic, len(uris))
	for i, uri := range uris {
		topics[i] = topic{uri: uri}
	}
	leases, old := s.hold(true, topics...), sw.leases
	sw.leases = make(map[topic]lease, len(leases))
	for _, held := range old {
		sw.interrupted = sw.interrupted || held.feed.ctx.Err() != nil
		held.release()
	}
	maps.DeleteFunc(sw.feeds, func(f *feed, _ bool) bool { return f.ctx.Err() != nil })

	var unheard []string
	patience := 5 * feedPatience
	for _, held := range leases {
		sw.leases[held.topic] = held
		if !sw.feeds[held.feed] {
			sw.feeds[held.feed] = true
			context.AfterFunc(held.feed.ctx, sw.broken.ring)
			if !isClosed(held.feed.ready) && !waitFor(ctx, held.feed.ready, patience) {
				patience = 0
			}
		}
		if _, listed := sw.known[held.topic.uri]; listed && held.liveness() == NotLive && held.feed.ctx.Err() == nil {
			unheard = append(unheard, held.topic.uri)
		}
	}
	sw.poll(ctx, unheard)
}

func (sw *serverWatch) poll(ctx context.Context, uris []string) {
	if len(uris) > MaxWatchPolls {
		sw.uncovered = fmt.Errorf("only the first %d of %d resources are polled; name the others to watch them", MaxWatchPolls, len(sw.order))
		uris = uris[:MaxWatchPolls]
	}
	for uri, stop := range sw.polls {
		if !slices.Contains(uris, uri) {
			stop()
			delete(sw.polls, uri)
		}
	}
	var first sync.WaitGroup
	for _, uri := range uris {
		if sw.polls[uri] != nil {
			continue
		}
		ctx, stop := context.WithCancel(ctx)
		sw.polls[uri] = stop
		first.Add(1)
		ready := sync.OnceFunc(first.Done)
		sw.workers.Go(func() {
			defer crash.Guard()
			defer ready()
			sw.followResource(ctx, uri, false, ready)
		})
	}
	first.Wait()
}
