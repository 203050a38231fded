package client

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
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
	// known has the digest of each listed resource, 0 if a change to it has just been reported.
	known map[string]uint64
	// listing has the digests of the pages so far, and order their URIs.
	listing map[string]uint64
	order   []string
	// reported has when each creation or deletion was, whose update needs no second event.
	reported map[string]time.Time

	// covered is when the subscriptions were last renewed; interrupted, that one has broken since the last listing.
	covered     time.Time
	interrupted bool

	session *session
	leases  map[topic]lease
	feeds   map[*feed]bool
	broken  bell
	pauses  backoff
	polls   map[string]context.CancelFunc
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
	flush := func() {
		sw.updated(c.watchers.take(updates).uris)
		wake, settled, awaitsListing = updates.wake, nil, false
	}
	for {
		select {
		case page := <-pages:
			if page.First {
				c.watchers.take(listChanges)
			}
			if sw.add(ctx, page); page.Last && awaitsListing {
				flush()
			}
		case <-wake:
			wake, settled = nil, time.After(settleTime)
		case <-settled:
			if !awaitsListing && (c.watchers.take(listChanges).notifications > 0 || sw.listing != nil) {
				settled, awaitsListing = time.After(feedPatience), true
			} else {
				flush()
			}
		case <-sw.broken:
			if mend == nil {
				mend = time.After(sw.pauses.after(time.Since(sw.covered)))
			}
		case <-mend:
			mend = nil
			sw.cover(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (sw *serverWatch) add(ctx context.Context, page Page[Resource]) {
	if page.First {
		sw.listing, sw.order = make(map[string]uint64, len(sw.known)), nil
	}
	for i := range page.Items {
		r := &page.Items[i]
		sw.listing[r.URI], sw.order = r.digest(), append(sw.order, r.URI)
	}
	if !page.Last {
		return
	}
	before, now := sw.known, sw.listing
	sw.listing = nil
	if page.Err != nil && len(now) == 0 {
		if before == nil && sw.conn.Status().State == Connected {
			sw.emit(EventDisconnected, "", page.Err)
		}
		return
	}
	for uri, digest := range before {
		if _, listed := now[uri]; !listed && page.Err != nil {
			now[uri] = digest // it may be in the part that is missing
		}
	}
	sw.known = now
	sw.cover(ctx)
	if before == nil {
		sw.ready()
		return
	}
	sw.compare(before, now)
}

func (sw *serverWatch) compare(before, now map[string]uint64) {
	sw.reported = map[string]time.Time{}
	for _, uri := range sw.order {
		switch digest, known := before[uri]; {
		case !known:
			sw.emit(EventCreated, uri, nil)
			sw.reported[uri] = time.Now()
		case digest != 0 && digest != now[uri] && !sw.isCovered(uri):
			sw.emit(EventUpdated, uri, nil)
		}
	}
	var gone []string
	for uri := range before {
		if _, listed := now[uri]; !listed {
			gone = append(gone, uri)
		}
	}
	slices.Sort(gone)
	for _, uri := range gone {
		sw.emit(EventDeleted, uri, nil)
		sw.reported[uri] = time.Now()
	}
	sw.interrupted = false
}

// isCovered reports whether a change to a resource since the last listing has been noticed in another way.
func (sw *serverWatch) isCovered(uri string) bool {
	_, subscribed := sw.leases[topic{uri: uri}]
	return sw.polls[uri] != nil || !sw.interrupted && (subscribed || sw.session != nil && len(sw.session.identity.Load().roots) > 0)
}

func (sw *serverWatch) updated(uris []string) {
	for _, uri := range uris {
		// The update that came with a creation or deletion says nothing more.
		if at, ok := sw.reported[uri]; ok && !sw.announcedSince(uri, at) {
			continue
		}
		if _, known := sw.known[uri]; known {
			sw.known[uri] = 0
		}
		sw.emit(EventUpdated, uri, nil)
	}
	clear(sw.reported)
}

// announcedSince reports whether an update cannot be the echo of the event at a time.
func (sw *serverWatch) announcedSince(uri string, at time.Time) bool {
	_, exists := sw.known[uri]
	roots := sw.session != nil && len(sw.session.identity.Load().roots) > 0
	return exists && (!roots || time.Since(at) > 2*settleTime)
}

// cover subscribes to what is listed, and polls what cannot be subscribed to.
func (sw *serverWatch) cover(ctx context.Context) {
	s, err := sw.conn.current(ctx)
	if err != nil {
		return // the listing that follows the reconnection comes back here
	}
	sw.session, sw.covered = s, time.Now()
	uris := s.identity.Load().roots
	if len(uris) == 0 {
		uris = sw.order[:min(len(sw.order), MaxWatchSubscriptions)]
	}
	topics := make([]topic, len(uris))
	for i, uri := range uris {
		topics[i] = topic{uri: uri}
	}
	leases, old := s.hold(topics...), sw.leases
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
		sw.conn.log(LogEntry{Kind: LogConnection, Text: fmt.Sprintf("only the first %d of %d resources are polled; name the others to watch them", MaxWatchPolls, len(uris))})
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
			defer ready()
			sw.followResource(ctx, uri, false, ready)
		})
	}
	first.Wait()
}
