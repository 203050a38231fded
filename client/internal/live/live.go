// Package live keeps resources and listings current for those who follow them.
//
// # The path of a change
//
//  1. A session receives a notification, and calls Hub.Changed.
//  2. The hub drops the cached copy, and adds the change to the pendingChanges of each observer of that topic.
//     Changes that an observer has not taken yet are merged, so nothing ever queues up. (observers.go)
//  3. The observer's refreshLoop wakes, pauses if its pacer says so, and fetches. A change during the fetch wakes it
//     again, so the last state is never missed. (loop.go, pace.go)
//  4. The fetch belongs to a resourceFollower or a listFollower, which yields the result if it is new.
//     (resource.go, list.go) A watch turns those results into events. (watch.go, watch_server.go)
//
// # What live means
//
// A loop subscribes before its first fetch, and shares the subscription with other loops. (subscriptions.go) It
// counts as live only while the server has granted the subscription and its stream is open. When either ends, the
// loop reports its content as stale, subscribes again, and fetches. With no subscription it polls. With a quiet one
// it fetches now and then anyway, and falls back to polling if that finds a change which was never announced.
//
// Two fetches do not wait for their subscription, and are repeated once it stands: the first read of the row under a
// cursor (visit.go), and the first listing of a far server's resources.
//
// The cache holds a reading only while its time to live or such a subscription shows it to be current. (cache.go)
package live

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/signal"
)

// Session is what following needs of a *session.Session, which documents the methods.
type Session interface {
	Context() context.Context
	Identity() *decode.Identity
	IsFar() bool
	Read(ctx context.Context, uri string) (decode.Contents, error)
	Subscribe(ctx context.Context, topics []resource.Topic, background bool, granted func(Grants)) (cleanUp func())
	ReopenStreams()
	Failed(err error, again bool)
}

// Grants has the topics of a subscription that the server has agreed to announce.
type Grants = map[resource.Topic]resource.Liveness

// Connection is what following needs of the connection that owns the sessions.
type Connection interface {
	// AwaitSession waits for the attempt to connect that is in progress, and returns its outcome. If that is the
	// error known, it waits for a later attempt.
	AwaitSession(ctx context.Context, known error) (Session, error)
	// IsConnected does not wait.
	IsConnected() bool
	// NameError makes a *resource.Error of err, unless that is nil.
	NameError(subject string, err error) error
	// CountsChanged says that Hub.Counts would give something new.
	CountsChanged()
}

// Options adjust a Hub.
type Options struct {
	// CacheBytes bounds the cache. Half as much again is kept of what visits have seen.
	CacheBytes int64
	// InProcess is set for the embedded server, which announces every change and checks its own files.
	InProcess bool
}

// Hub has all that is followed on one connection, across its sessions. It is safe for concurrent use.
type Hub struct {
	// ctx ends when the connection is closed, and with it every iterator.
	ctx        context.Context
	connection Connection
	inProcess  bool

	cache         cache
	seen          seenCopies
	observers     observers
	subscriptions subscriptions
	queues        queues
	// lingering counts the subscriptions that are kept only for the cache.
	lingering atomic.Int32
	// lastVisitWasSlow is set if the latest read for a visit took slowRead or more.
	lastVisitWasSlow atomic.Bool
}

// NewHub starts nothing.
func NewHub(ctx context.Context, connection Connection, options Options) *Hub {
	h := &Hub{ctx: ctx, connection: connection, inProcess: options.InProcess, queues: newQueues()}
	h.cache.readings.Limit, h.seen.readings.Limit = options.CacheBytes, options.CacheBytes/2
	h.observers.byTopic = map[resource.Topic]map[*observer]bool{}
	h.subscriptions.hub = h
	h.subscriptions.byTopic = map[resource.Topic]*topicUse{}
	h.subscriptions.listens = map[*subscription]bool{}
	return h
}

// Changed takes a server's notification. A change to a resource is also one to all that it is a child of.
func (h *Hub) Changed(topic resource.Topic) {
	if topic.List != "" {
		if topic == resource.ResourcesTopic {
			h.cache.clear() // Any of them may be gone.
		}
		h.observers.notify(topic, "")
		return
	}
	for key := range selfAndParents(topic.URI) {
		h.cache.drop(key)
		h.observers.notify(resource.Topic{URI: key}, topic.URI)
	}
	h.observers.notify(anyResource, topic.URI)
}

// Refresh drops the cached copy of a resource, and makes its followers read it now.
func (h *Hub) Refresh(uri string) {
	h.cache.drop(resource.Canonical(uri))
	h.observers.refresh(func(topic resource.Topic) bool { return topic == resource.Topic{URI: uri} })
}

// Relist makes every followed listing start again now.
func (h *Hub) Relist() {
	h.observers.refresh(func(topic resource.Topic) bool { return topic.List != "" })
}

// IsFollowing reports whether anything is followed.
func (h *Hub) IsFollowing() bool { return !h.observers.isEmpty() }

// Counts says how many readings are cached, their size, and how many resources the server announces to us.
func (h *Hub) Counts() (cached int, cachedBytes int64, subscribed int) {
	cached, cachedBytes = h.cache.usage()
	return cached, cachedBytes, int(h.subscriptions.announced.Load())
}

// TrySubscription subscribes to a resource for a moment, and reports whether the server answered within limit.
func (h *Hub) TrySubscription(ctx context.Context, s Session, uri string, limit time.Duration) bool {
	ref := h.subscriptions.acquire(s, false, resource.Topic{URI: uri})[0]
	defer ref.release()
	return signal.Wait(ctx, ref.answered, limit)
}
