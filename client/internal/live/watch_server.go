package live

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/backoff"
	"github.com/mcpview/mcpview/client/support/signal"
)

// How many resources a watch of a whole server subscribes to, and how many it polls. Of the others it sees only
// what their entries in the listing show.
const (
	MaxWatchSubscriptions = 10_000
	MaxWatchPolls         = 100
)

// listed is the digest of each resource in a listing, and their order.
type listed struct {
	digests map[string]uint64
	order   []string
}

func (l *listed) add(uri string, digest uint64) {
	l.digests[uri] = digest
	l.order = append(l.order, uri)
}

func (l *listed) has(uri string) bool {
	_, found := l.digests[uri]
	return found
}

// serverWatch follows every resource of a server. Creations and deletions come from comparing listings, and updates
// from notifications or polls. Only the goroutine of followServer uses it.
type serverWatch struct {
	*watch
	list List[resource.Resource]
	// known is the last listing, and arriving the one in progress. Either may be nil.
	known, arriving *listed
	// gone has what the last listing lost. A late update of one of these is not reported.
	gone    map[string]bool
	failing bool
	// uncovered says what the watch cannot follow.
	uncovered error

	refs map[string]subscriptionRef
	// usesRoots is set if a few subscriptions cover everything.
	usesRoots bool
	// watchedEnds has the subscriptions whose end notifies broken.
	watchedEnds map[*subscription]bool
	broken      signal.Signal
	// subscribedAt is when the subscriptions were last renewed.
	subscribedAt time.Time
	// hadGap is set if a subscription has broken since the last listing.
	hadGap bool
	// polls has a way to stop polling each resource that is.
	polls map[string]context.CancelFunc
}

func (w *watch) followServer(ctx context.Context, list List[resource.Resource]) {
	observers := &w.hub.observers
	sw := &serverWatch{
		watch: w, list: list, watchedEnds: map[*subscription]bool{}, broken: signal.New(),
		polls: map[string]context.CancelFunc{},
	}
	defer func() { sw.replaceRefs(nil) }()
	updates, listChanges := observers.add(anyResource, true), observers.add(resource.ResourcesTopic, false)
	defer observers.remove(updates)
	defer observers.remove(listChanges)
	pages := sw.followListing(ctx)

	// Updates wait for settleTime, and then for a listing if one is on its way. It may show them to be creations.
	var settled, resubscribe <-chan time.Time
	var pauses backoff.Pauses
	updated, awaitsListing := updates.changed, false
	takeUpdates := func() []string {
		updated, settled, awaitsListing = updates.changed, nil, false
		return observers.take(updates).uris
	}
	for {
		select {
		case page := <-pages:
			if page.First {
				observers.take(listChanges)
				sw.arriving = &listed{digests: map[string]uint64{}}
			}
			for i := range page.Items {
				sw.arriving.add(page.Items[i].URI, list.Digest(&page.Items[i]))
			}
			if page.Last {
				sw.uncovered = page.Gap
				sw.finishListing(ctx, page.Err, takeUpdates())
			}
		case <-updated:
			updated, settled = nil, time.After(settleTime)
		case <-settled:
			if !awaitsListing && (observers.take(listChanges).notifications > 0 || sw.arriving != nil) {
				settled, awaitsListing = time.After(notificationWait), true
			} else {
				sw.reportUpdates(takeUpdates(), nil)
			}
		case <-sw.broken:
			if resubscribe == nil {
				resubscribe = time.After(pauses.After(time.Since(sw.subscribedAt), backoff.SteadySession))
			}
		case <-resubscribe:
			resubscribe = nil
			sw.subscribe(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (sw *serverWatch) followListing(ctx context.Context) <-chan resource.Page[resource.Resource] {
	pages := make(chan resource.Page[resource.Resource])
	f := &listFollower[resource.Resource]{hub: sw.hub, list: sw.list, mayCheck: true}
	f.yield = func(page resource.Page[resource.Resource]) bool {
		select {
		case pages <- page:
			return true
		case <-ctx.Done():
			return false
		}
	}
	sw.start(func() { f.run(ctx) })
	return pages
}

// finishListing reports what a listing has changed, and the updates that were announced with it.
func (sw *serverWatch) finishListing(ctx context.Context, err error, announced []string) {
	before, now := sw.known, sw.arriving
	sw.arriving = nil
	failedWhole := err != nil && len(now.order) == 0
	sw.reportFailure(err, before == nil && failedWhole)
	if failedWhole {
		sw.reportUpdates(announced, nil)
		return
	}
	sw.known, sw.gone = now, map[string]bool{}
	if before == nil {
		sw.subscribe(ctx)
		sw.events.started(sw.uncovered)
		sw.reportUpdates(announced, nil)
		return
	}
	for _, uri := range before.order {
		if !now.has(uri) && err != nil {
			now.add(uri, before.digests[uri]) // It may be in the part that is missing.
		} else if !now.has(uri) {
			sw.gone[uri] = true
		}
	}
	sw.subscribe(ctx)
	created := map[string]bool{}
	for _, uri := range now.order {
		if !before.has(uri) {
			sw.events.add(resource.EventCreated, uri, nil)
			created[uri] = true
		} else if before.digests[uri] != now.digests[uri] && !sw.noticesUpdates(uri) {
			announced = append(announced, uri)
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(sw.gone)) {
		sw.events.add(resource.EventDeleted, uri, nil)
	}
	sw.hadGap = false
	sw.reportUpdates(slices.Compact(slices.Sorted(slices.Values(announced))), created)
}

// reportFailure tells of a listing that has begun or ceased to fail. A lost connection has an event of its own.
func (sw *serverWatch) reportFailure(err error, cannotStart bool) {
	switch {
	case err == nil && sw.failing:
		sw.failing = false
		sw.events.add(resource.EventRecovered, "", nil)
	case err == nil || !sw.hub.connection.IsConnected():
	case cannotStart:
		sw.events.add(resource.EventDisconnected, "", err)
	case !sw.failing:
		sw.failing = true
		sw.events.add(resource.EventFailing, "", err)
	}
}

// noticesUpdates reports whether a change to a resource since the last listing has been seen in another way.
func (sw *serverWatch) noticesUpdates(uri string) bool {
	ref, subscribed := sw.refs[uri]
	announced := sw.usesRoots || subscribed && ref.liveness() != resource.NotLive
	return sw.polls[uri] != nil || announced && !sw.hadGap
}

func (sw *serverWatch) reportUpdates(uris []string, created map[string]bool) {
	// A root's subscription can tell of a new resource long before the listing that reports it as created.
	knowsAll := sw.usesRoots && sw.known != nil && sw.uncovered == nil && !sw.failing
	for _, uri := range uris {
		isNew := created[uri] || knowsAll && !sw.known.has(uri)
		if !isNew && !sw.gone[uri] {
			sw.events.add(resource.EventUpdated, uri, nil)
		}
	}
}

// subscribe subscribes to what is listed, and polls what the server does not grant.
func (sw *serverWatch) subscribe(ctx context.Context) {
	s, err := sw.hub.connection.AwaitSession(ctx, nil)
	if err != nil {
		return // The listing that follows the reconnection comes back here.
	}
	uris := s.Identity().Roots
	sw.usesRoots = len(uris) > 0
	defer func() { sw.subscribedAt = time.Now() }()
	if !sw.usesRoots {
		uris = sw.limit(sw.known.order, MaxWatchSubscriptions, "followed")
	}
	topics := make([]resource.Topic, len(uris))
	for i, uri := range uris {
		topics[i] = resource.Topic{URI: uri}
	}
	refs := sw.hub.subscriptions.acquire(s, true, topics...)
	sw.replaceRefs(refs)
	maps.DeleteFunc(sw.watchedEnds, func(sub *subscription, _ bool) bool { return sub.ended() })

	var ungranted []string
	wait := 5 * subscriptionWait
	for _, ref := range refs {
		if !sw.watchedEnds[ref.subscription] {
			sw.watchedEnds[ref.subscription] = true
			context.AfterFunc(ref.ctx, sw.broken.Notify)
			if !signal.IsClosed(ref.answered) && !signal.Wait(ctx, ref.answered, wait) {
				wait = 0 // The others will not be answered either.
			}
		}
		if sw.known.has(ref.topic.URI) && ref.liveness() == resource.NotLive && !ref.ended() {
			ungranted = append(ungranted, ref.topic.URI)
		}
	}
	sw.poll(ctx, sw.limit(ungranted, MaxWatchPolls, "polled"))
}

// limit returns the first URIs, and notes if that leaves any out.
func (sw *serverWatch) limit(uris []string, most int, verb string) []string {
	if len(uris) <= most {
		return uris
	}
	const format = "only the first %d of %d resources are %s"
	sw.uncovered = fmt.Errorf(format, most, len(sw.known.order), verb)
	return uris[:most]
}

func (sw *serverWatch) replaceRefs(refs []subscriptionRef) {
	for _, old := range sw.refs {
		sw.hadGap = sw.hadGap || old.ended()
		old.release()
	}
	sw.refs = make(map[string]subscriptionRef, len(refs))
	for _, ref := range refs {
		sw.refs[ref.topic.URI] = ref
	}
}

// poll polls these resources and no others. It returns once each has been read.
func (sw *serverWatch) poll(ctx context.Context, uris []string) {
	for uri, stop := range sw.polls {
		if !slices.Contains(uris, uri) {
			stop()
			delete(sw.polls, uri)
		}
	}
	var firstReads sync.WaitGroup
	for _, uri := range uris {
		if sw.polls[uri] != nil {
			continue
		}
		ctx, stop := context.WithCancel(ctx)
		sw.polls[uri] = stop
		firstReads.Add(1)
		hasRead := sync.OnceFunc(firstReads.Done)
		sw.start(func() {
			defer hasRead()
			sw.followResource(ctx, uri, false, hasRead)
		})
	}
	firstReads.Wait()
}
