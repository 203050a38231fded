package live

import (
	"context"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/signal"
)

// maxPendingURIs bounds what an observer remembers until it takes its changes.
const maxPendingURIs = 100_000

// anyResource is the topic of an observer that is told of every resource.
var anyResource = resource.Topic{List: "*"}

// observer is told of the changes to one topic.
type observer struct {
	topic resource.Topic
	// keepsURIs makes it remember which resources the notifications named.
	keepsURIs bool
	// changed is notified when there is something to take.
	changed signal.Signal
	// refreshNow is notified too when it was the user who asked, who is not made to wait for a pause.
	refreshNow signal.Signal

	// These are guarded by the lock of observers.
	pending pendingChanges
	named   map[string]bool
}

// awaitChange reports whether there is a change to take within limit. It leaves the change pending.
func (o *observer) awaitChange(ctx context.Context, limit time.Duration) bool {
	if !signal.Wait(ctx, o.changed, limit) {
		return false
	}
	o.changed.Notify()
	return true
}

// pendingChanges is all that has happened since an observer last took its changes.
type pendingChanges struct {
	notifications int
	uris          []string
	// userAsked is set when the user wants a fresh copy.
	userAsked bool
}

type observers struct {
	mu sync.Mutex
	// byTopic is keyed by canonicalTopic.
	byTopic map[resource.Topic]map[*observer]bool
}

func canonicalTopic(topic resource.Topic) resource.Topic {
	return resource.Topic{List: topic.List, URI: resource.Canonical(topic.URI)}
}

// selfAndParents yields the canonical form of a URI, and then of each URI that it is a child of.
func selfAndParents(uri string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := resource.Canonical(uri); yield(key); {
			end := strings.LastIndexAny(key, "/?#")
			if end < 0 {
				return
			}
			key = strings.TrimRight(key[:end], "/")
		}
	}
}

func (all *observers) add(topic resource.Topic, keepsURIs bool) *observer {
	o := &observer{topic: topic, keepsURIs: keepsURIs, changed: signal.New(), refreshNow: signal.New()}
	key := canonicalTopic(topic)
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byTopic[key] == nil {
		all.byTopic[key] = map[*observer]bool{}
	}
	all.byTopic[key][o] = true
	return o
}

func (all *observers) remove(o *observer) {
	key := canonicalTopic(o.topic)
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.byTopic[key], o)
	if len(all.byTopic[key]) == 0 {
		delete(all.byTopic, key)
	}
}

func (all *observers) isEmpty() bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return len(all.byTopic) == 0
}

// take returns an observer's changes, and leaves it with none.
func (all *observers) take(o *observer) pendingChanges {
	all.mu.Lock()
	defer all.mu.Unlock()
	taken := o.pending
	o.pending, o.named = pendingChanges{}, nil
	o.changed.Clear()
	o.refreshNow.Clear()
	return taken
}

// notify tells the observers of a canonical topic about a notification that named uri.
func (all *observers) notify(topic resource.Topic, uri string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for o := range all.byTopic[topic] {
		o.pending.notifications++
		if o.keepsURIs && !o.named[uri] && len(o.named) < maxPendingURIs {
			if o.named == nil {
				o.named = map[string]bool{}
			}
			o.named[uri] = true
			o.pending.uris = append(o.pending.uris, uri)
		}
		o.changed.Notify()
	}
}

// each holds the lock while it calls visit.
func (all *observers) each(visit func(*observer)) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, group := range all.byTopic {
		for o := range group {
			visit(o)
		}
	}
}

// refresh passes on the user's wish for a fresh copy.
func (all *observers) refresh(match func(resource.Topic) bool) {
	all.each(func(o *observer) {
		if match(o.topic) {
			o.pending.userAsked = true
			o.changed.Notify()
			o.refreshNow.Notify()
		}
	})
}

// readAgain wakes the observers of resources that have probably changed, although no change was announced.
func (all *observers) readAgain(match func(*observer) bool) {
	all.each(func(o *observer) {
		if o.topic.List == "" && match(o) {
			o.changed.Notify()
		}
	})
}
