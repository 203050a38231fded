package live

import (
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/signal"
)

// eventQueue holds the events of one watch until its consumer takes them. Of the changes to a URI it keeps only
// the newest, so a slow consumer costs no memory.
type eventQueue struct {
	// subject is the URI of EventWatching.
	subject  string
	hasEvent signal.Signal

	mu sync.Mutex
	// starting counts the parts of the watch that are not in place yet. Until none is left, events go to early.
	// A lost connection counts as such a part, so that EventWatching cannot overtake EventConnected.
	starting  int
	uncovered error
	early     []resource.Event
	events    []resource.Event
	// changeAt has the index in events of each URI's change.
	changeAt map[string]int
}

func (q *eventQueue) add(kind resource.EventKind, uri string, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	event := resource.Event{Kind: kind, URI: uri, Time: time.Now(), Err: err}
	aboutConnection := kind == resource.EventConnected || kind == resource.EventDisconnected
	if q.starting > 0 && !aboutConnection {
		q.early = append(slices.DeleteFunc(q.early, func(e resource.Event) bool { return e.URI == uri }), event)
		return
	}
	q.merge(event)
	switch {
	case q.starting > 0 && kind == resource.EventDisconnected:
		q.starting++
	case q.starting > 0 && kind == resource.EventConnected:
		q.countStarted()
	}
}

func (q *eventQueue) merge(event resource.Event) {
	defer q.hasEvent.Notify()
	i, hasChange := q.changeAt[event.URI]
	switch isChange := event.Kind == resource.EventCreated || event.Kind == resource.EventUpdated ||
		event.Kind == resource.EventDeleted; {
	case !isChange:
		delete(q.changeAt, event.URI) // A later change must come after this event.
		q.events = append(q.events, event)
	case !hasChange:
		q.changeAt[event.URI] = len(q.events)
		q.events = append(q.events, event)
	case q.events[i].Kind == resource.EventCreated && event.Kind == resource.EventUpdated: // It is still new.
	default:
		q.events[i] = event
	}
}

// started says that one part of the watch is in place. After the last, EventWatching is added, with uncovered.
func (q *eventQueue) started(uncovered error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.uncovered = uncovered
	q.countStarted()
}

func (q *eventQueue) countStarted() {
	q.starting--
	if q.starting != 0 {
		return
	}
	q.merge(resource.Event{Kind: resource.EventWatching, URI: q.subject, Time: time.Now(), Err: q.uncovered})
	for _, event := range q.early {
		q.merge(event)
	}
	q.early = nil
}

func (q *eventQueue) take() []resource.Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	events := q.events
	q.events = nil
	clear(q.changeAt)
	return events
}
