package client

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
)

// EventKind says what an Event is about.
type EventKind string

// The kinds of Event.
const (
	EventWatching     EventKind = "watching"
	EventCreated      EventKind = "created"
	EventUpdated      EventKind = "updated"
	EventDeleted      EventKind = "deleted"
	EventConnected    EventKind = "connected"
	EventDisconnected EventKind = "disconnected"
	// EventFailing says that a resource cannot be read or, with no URI, that the listing fails. Its
	// changes are missed until EventRecovered.
	EventFailing   EventKind = "failing"
	EventRecovered EventKind = "recovered"
)

// Event is one thing that Watch saw.
type Event struct {
	Kind EventKind
	URI  string
	Time time.Time
	// Err is why the connection was lost or something is failing or, for EventWatching, what is not covered.
	Err error
}

// Watch yields the changes to some resources, or with none to the whole server.
// Its first event is EventWatching, once no change can be missed, unless the
// server cannot be reached or listed. Events that wait for a slow consumer are
// merged, the newest of each URI.
func (c *Conn) Watch(ctx context.Context, uris ...string) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		ctx, cancel := within(ctx, c.ctx)
		w := &watch{conn: c, wake: newBell(), waiting: map[string]int{}}
		defer w.workers.Wait()
		defer cancel()

		uris := slices.Compact(slices.Sorted(slices.Values(uris)))
		w.unready = max(1, len(uris))
		w.workers.Go(func() {
			defer crash.Guard()
			w.followConnection(ctx)
		})
		if len(uris) == 0 {
			w.workers.Go(func() {
				defer crash.Guard()
				w.followServer(ctx)
			})
		} else {
			if len(uris) == 1 {
				w.subject = uris[0]
			}
			w.workers.Go(func() {
				defer crash.Guard()
				w.suspectOnListChanges(ctx)
			})
		}
		for _, uri := range uris {
			w.workers.Go(func() {
				defer crash.Guard()
				w.followResource(ctx, uri, true, w.ready)
			})
		}
		for {
			select {
			case <-w.wake:
			case <-ctx.Done():
				return
			}
			for _, event := range w.take() {
				if !yield(event) {
					return
				}
			}
		}
	}
}

// watch gathers the events of one call of Watch.
type watch struct {
	conn    *Conn
	subject string
	// uncovered says what a watch of the whole server cannot follow.
	uncovered error
	workers   sync.WaitGroup
	wake      bell

	mu sync.Mutex
	// unready counts what has yet to be in place; until then, changes are held.
	unready int
	events  []Event
	// waiting has the place in events of each URI.
	waiting map[string]int
	early   []Event
}

func (w *watch) emit(kind EventKind, uri string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	event := Event{Kind: kind, URI: uri, Time: time.Now(), Err: err}
	if (uri != "" || kind == EventFailing) && w.unready > 0 {
		w.early = append(slices.DeleteFunc(w.early, func(e Event) bool { return e.URI == uri }), event)
		return
	}
	w.queue(event)
}

func (w *watch) queue(event Event) {
	defer w.wake.ring()
	i, found := w.waiting[event.URI]
	switch {
	case event.Kind == EventFailing || event.Kind == EventRecovered: // these are not changes, so none replaces them
		delete(w.waiting, event.URI)
		w.events = append(w.events, event)
	case !found || event.URI == "":
		w.waiting[event.URI] = len(w.events)
		w.events = append(w.events, event)
	case w.events[i].Kind != EventCreated || event.Kind != EventUpdated:
		w.events[i] = event
	}
}

func (w *watch) take() []Event {
	w.mu.Lock()
	defer w.mu.Unlock()
	events := w.events
	w.events = nil
	clear(w.waiting)
	return events
}

func (w *watch) ready() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.unready--; w.unready != 0 {
		return
	}
	w.events = append(w.events, Event{Kind: EventWatching, URI: w.subject, Time: time.Now(), Err: w.uncovered})
	w.wake.ring()
	for _, event := range w.early {
		w.queue(event)
	}
	w.early = nil
}

func (w *watch) followConnection(ctx context.Context) {
	c := w.conn
	for down := error(nil); ; {
		s, err := c.awaitSession(ctx, down)
		switch {
		case ctx.Err() != nil || c.ctx.Err() != nil:
			return
		case err != nil:
			if down == nil {
				w.emit(EventDisconnected, "", c.failure("", err))
			}
			down = err
			continue
		case down != nil:
			w.emit(EventConnected, "", nil)
		}
		select {
		case <-s.ctx.Done():
		case <-ctx.Done():
		}
		if ctx.Err() != nil || c.ctx.Err() != nil {
			return
		}
		down = context.Cause(s.ctx)
		w.emit(EventDisconnected, "", c.failure("", down))
	}
}

// followResource turns the states of one resource into events. With existence
// it reports its coming and going too.
func (w *watch) followResource(ctx context.Context, uri string, existence bool, ready func()) {
	var last *Reading
	began, missing, failing := false, false, false
	t := &tracker{conn: w.conn, uri: uri, background: true}
	t.report = func(u Update, r round) bool {
		if r.session == nil {
			return true
		}
		gone := errors.Is(u.Err, ErrNotFound)
		if fails := u.Err != nil && !gone; fails && !failing {
			w.emit(EventFailing, uri, u.Err)
		} else if failing && !fails {
			w.emit(EventRecovered, uri, nil)
		}
		failing = u.Err != nil && !gone
		named := false
		for _, other := range r.uris {
			if watchKey(other) == watchKey(uri) {
				named = true
			} else if began && existence {
				w.emit(EventUpdated, other, nil) // a child
			}
		}
		switch {
		case !began:
			began = true
			ready()
		case gone && !missing && existence:
			w.emit(EventDeleted, uri, nil)
		case u.Err == nil && missing && existence:
			w.emit(EventCreated, uri, nil)
		case !gone && named:
			w.emit(EventUpdated, uri, nil)
		case u.Reading != last && len(r.uris) == 0:
			// The read may have overtaken the notification, which would be a second event.
			if u.Live == Live && waitFor(ctx, t.watcher.wake, 2*settleTime) {
				t.watcher.wake.ring()
				return true
			}
			w.emit(EventUpdated, uri, nil)
		}
		last, missing = u.Reading, gone || missing && u.Err != nil
		return true
	}
	t.run(ctx, true)
}

// suspectOnListChanges has watched resources read when the list changes,
// since that is all that many servers say of a deletion.
func (w *watch) suspectOnListChanges(ctx context.Context) {
	c := w.conn
	(&follower{
		conn: c, watcher: c.watchers.add(resourcesTopic, false), pacer: newListPacer(),
		interrupted: func(error) bool { return true },
		fetch: func(_ context.Context, r round) outcome {
			if r.lease.liveness() != NotLive || r.notifications > 0 {
				c.watchers.suspect(func(other *watcher) bool { return other.wantsURIs })
			}
			return outcome{changed: true}
		},
	}).run(ctx)
}
