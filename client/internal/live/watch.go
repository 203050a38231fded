package live

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
)

// settleTime lets the messages that belong to one change catch up with one another, so that it is one event.
const settleTime = 50 * time.Millisecond

// watch is one call of Watch.
type watch struct {
	hub     *Hub
	events  eventQueue
	workers sync.WaitGroup
}

// Watch yields the changes to some resources or, with none, to all that list has.
func (h *Hub) Watch(ctx context.Context, list List[resource.Resource], uris []string) iter.Seq[resource.Event] {
	uris = slices.Compact(slices.Sorted(slices.Values(uris)))
	return func(yield func(resource.Event) bool) {
		w := &watch{hub: h}
		w.events = eventQueue{hasEvent: signal.New(), changeAt: map[string]int{}, starting: max(1, len(uris))}
		if len(uris) == 1 {
			w.events.subject = uris[0]
		}
		ctx, cancel := signal.EndWith(ctx, h.ctx)
		defer w.workers.Wait()
		defer cancel()

		w.start(func() { w.followConnection(ctx) })
		if len(uris) == 0 {
			w.start(func() { w.followServer(ctx, list) })
		} else {
			w.start(func() { w.readOnListChanges(ctx) })
		}
		for _, uri := range uris {
			w.start(func() { w.followResource(ctx, uri, true, func() { w.events.started(nil) }) })
		}
		for {
			select {
			case <-w.events.hasEvent:
			case <-ctx.Done():
				return
			}
			for _, event := range w.events.take() {
				if !yield(event) {
					return
				}
			}
		}
	}
}

func (w *watch) start(worker func()) {
	w.workers.Go(func() {
		defer crash.Guard()
		worker()
	})
}

// followConnection reports each loss once, however many attempts to connect fail after it.
func (w *watch) followConnection(ctx context.Context) {
	connection := w.hub.connection
	var lost error
	for {
		s, err := connection.AwaitSession(ctx, lost)
		if err == nil {
			if lost != nil {
				w.events.add(resource.EventConnected, "", nil)
			}
			select {
			case <-s.Context().Done():
			case <-ctx.Done():
			}
			lost, err = nil, context.Cause(s.Context())
		}
		if w.hub.isOver(ctx) {
			return
		}
		if lost == nil {
			w.events.add(resource.EventDisconnected, "", connection.NameError("", err))
		}
		lost = err
	}
}

// resourceWatch turns the states of one resource into events.
type resourceWatch struct {
	events   *eventQueue
	uri      string
	observer *observer
	// named is set if the user named the resource. Otherwise the listing reports its creation and deletion.
	named bool
	// started is called after the first read, and is then nil.
	started func()

	last             *resource.Reading
	missing, failing bool
}

func (w *watch) followResource(ctx context.Context, uri string, named bool, started func()) {
	o := w.hub.observers.add(resource.Topic{URI: uri}, true)
	rw := &resourceWatch{events: &w.events, uri: uri, observer: o, named: named, started: started}
	f := &resourceFollower{hub: w.hub, uri: uri, options: resource.FollowOptions{Background: true}}
	f.report = func(update resource.Update, r round) bool {
		if r.session != nil { // An interruption is reported by followConnection.
			rw.take(ctx, update, r.uris)
		}
		return true
	}
	f.run(ctx, o)
}

// take is given the state after a round, and the URIs that were announced before it.
func (rw *resourceWatch) take(ctx context.Context, update resource.Update, announced []string) {
	gone := errors.Is(update.Err, resource.ErrNotFound)
	failing := update.Err != nil && !gone
	if failing && !rw.failing {
		rw.events.add(resource.EventFailing, rw.uri, update.Err)
	} else if rw.failing && !failing {
		rw.events.add(resource.EventRecovered, rw.uri, nil)
	}
	rw.failing = failing

	selfAnnounced := false
	for _, uri := range announced {
		if resource.Canonical(uri) == resource.Canonical(rw.uri) {
			selfAnnounced = true
		} else if rw.started == nil && rw.named {
			rw.events.add(resource.EventUpdated, uri, nil) // It is a child.
		}
	}
	switch {
	case rw.started != nil:
		rw.started()
		rw.started = nil
	case rw.named && gone && !rw.missing:
		rw.events.add(resource.EventDeleted, rw.uri, nil)
	case rw.named && update.Err == nil && rw.missing:
		rw.events.add(resource.EventCreated, rw.uri, nil)
	case selfAnnounced && !gone:
		rw.events.add(resource.EventUpdated, rw.uri, nil)
	case update.Reading != rw.last && len(announced) == 0:
		// If the read has only overtaken the notification, the next round reports the change.
		if update.Live == resource.Live && rw.observer.awaitChange(ctx, 2*settleTime) {
			return
		}
		rw.events.add(resource.EventUpdated, rw.uri, nil)
	}
	rw.last, rw.missing = update.Reading, gone || rw.missing && update.Err != nil
}

// readOnListChanges has the watched resources read when the list changes, since that is all that many servers say
// of a deletion.
func (w *watch) readOnListChanges(ctx context.Context) {
	loop := &refreshLoop{
		hub: w.hub, observer: w.hub.observers.add(resource.ResourcesTopic, false), pacer: newListPacer(),
		interrupted: func(error) bool { return true },
		fetch: func(_ context.Context, r round) outcome {
			if r.live != resource.NotLive || r.notifications > 0 {
				w.hub.observers.readAgain(func(o *observer) bool { return o.keepsURIs })
			}
			return outcome{changed: true}
		},
	}
	loop.run(ctx)
}
