package client

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
)

// topic is something whose changes a server can announce: a list or a resource.
type topic struct{ list, uri string }

var (
	resourcesTopic = topic{list: "resources"}
	toolsTopic     = topic{list: "tools"}
	promptsTopic   = topic{list: "prompts"}
)

const (
	filterURIs = "resourceSubscriptions"
	// maxListens bounds the open streams.
	maxListens = 100
	// gatherTime is how long a shared listen waits for more resources.
	gatherTime = 10 * time.Millisecond
	// maxSubscribing bounds the resources/subscribe requests in flight.
	maxSubscribing = 16
	// cancelSettling keeps a listen from overtaking the cancellation of the one
	// that it replaces, which nothing acknowledges.
	cancelSettling = 50 * time.Millisecond
)

// feeds are a session's subscriptions. Each topic has a feed of its own, or
// shares one with the topics that were asked for with it, so following another
// resource never interrupts those already followed.
type feeds struct {
	mu                     sync.Mutex
	held                   map[topic]*holding
	slots, backgroundSlots chan struct{}
	// listens are the modern feeds of resources; gathering is the one that others may still join.
	listens   map[*feed]bool
	gathering *feed
	// live counts the resources that are announced.
	live atomic.Int32
	// withdrawn has the ids of the last listens for resources that we cancelled.
	withdrawn []int64
}

type holding struct {
	feed   *feed
	leases int
}

// feed is one subscription: a listen, a resources/subscribe, or just the push channel.
type feed struct {
	// ctx ends when the feed is given up or broken. After that a change may be missed.
	ctx  context.Context
	stop context.CancelFunc
	// ready is closed once accepted is set.
	ready    chan struct{}
	accepted map[topic]Liveness
	// done is closed once the server has been told of the end.
	done   chan struct{}
	topics int
	// wanted is what it asks for, once the feeds before it are done.
	wanted     []topic
	before     []*feed
	background bool
}

// lease is one follower's share of a feed.
type lease struct {
	feeds *feeds
	topic topic
	*holding
}

// liveness is NotLive unless the server has agreed to announce the topic.
func (f *feed) liveness(t topic) Liveness {
	if !isClosed(f.ready) || f.ctx.Err() != nil {
		return NotLive
	}
	return f.accepted[t]
}

func (l lease) liveness() Liveness { return l.feed.liveness(l.topic) }

func (f *feeds) announcing(t topic) *feed {
	f.mu.Lock()
	defer f.mu.Unlock()
	if h := f.held[t]; h != nil && h.feed.liveness(t) == Live {
		return h.feed
	}
	return nil
}

// hold subscribes to topics, in the background, until their leases are released.
func (s *session) hold(background bool, topics ...topic) []lease {
	f := &s.feeds
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.held == nil {
		f.held, f.listens = map[topic]*holding{}, map[*feed]bool{}
		f.slots, f.backgroundSlots = make(chan struct{}, maxSubscribing), make(chan struct{}, maxSubscribing)
	}
	leases := make([]lease, len(topics))
	for i, t := range topics {
		h := f.held[t]
		if h == nil || h.feed.ctx.Err() != nil {
			next := s.feedFor(t, background)
			if h != nil && !slices.Contains(next.before, h.feed) {
				next.before = append(next.before, h.feed)
			}
			h, next.wanted = &holding{feed: next}, append(next.wanted, t)
			f.held[t] = h
		}
		if h.leases++; h.leases == 1 {
			h.feed.topics++
		}
		leases[i] = lease{f, t, h}
	}
	return leases
}

// feedFor returns a feed that has not begun, to which a topic can be added while the lock is held.
func (s *session) feedFor(t topic, background bool) *feed {
	f := &s.feeds
	listens := s.modern() && t.list == ""
	shared := listens && (background || len(f.listens) >= maxListens/2)
	if shared && f.gathering != nil && f.gathering.ctx.Err() == nil {
		return f.gathering
	}
	next := &feed{ready: make(chan struct{}), done: make(chan struct{}), background: background}
	next.ctx, next.stop = context.WithCancel(s.ctx)
	if listens {
		f.makeRoom()
		f.listens[next] = true
	}
	if shared {
		f.gathering = next
	}
	go s.runFeed(next, shared)
	return next
}

// makeRoom ends the smaller half of too many listens. Their followers come back, and share a new one.
func (f *feeds) makeRoom() {
	if len(f.listens) < maxListens {
		return
	}
	bySize := slices.SortedFunc(maps.Keys(f.listens), func(a, b *feed) int { return a.topics - b.topics })
	for _, small := range bySize[:maxListens/2] {
		small.stop()
		delete(f.listens, small)
	}
}

func (l lease) release() {
	l.feeds.mu.Lock()
	defer l.feeds.mu.Unlock()
	if l.leases--; l.leases == 0 {
		if l.feed.topics--; l.feed.topics == 0 {
			l.feed.stop()
		}
	}
}

func (s *session) runFeed(f *feed, shared bool) {
	defer crash.Guard()
	if shared {
		sleep(f.ctx, gatherTime)
	}
	s.feeds.mu.Lock()
	if s.feeds.gathering == f {
		s.feeds.gathering = nil
	}
	topics, before := f.wanted, f.before
	f.before = nil
	s.feeds.mu.Unlock()
	for _, earlier := range before {
		<-earlier.done // or its unsubscribe could undo our subscribe
	}
	var resources int32
	accept := func(accepted map[topic]Liveness) {
		if isClosed(f.ready) {
			return
		}
		for t := range accepted {
			if t.list == "" {
				resources++
			}
		}
		f.accepted = accepted
		s.feeds.live.Add(resources)
		close(f.ready)
		s.conn.countsChanged()
	}
	id := s.identity.Load()
	offered := slices.DeleteFunc(slices.Clone(topics), func(t topic) bool { return !id.announces[t] && (t.list != "" || !id.offers.Subscribe) })
	switch {
	case f.ctx.Err() != nil:
	case !s.modern():
		s.subscribe(f, topics[0], len(offered) > 0, accept)
	case len(offered) > 0:
		s.listen(f, offered, accept)
	default:
		accept(nil)
		<-f.ctx.Done()
	}
	f.stop()
	accept(nil)

	s.feeds.mu.Lock()
	delete(s.feeds.listens, f)
	for _, t := range topics {
		if h := s.feeds.held[t]; h != nil && h.feed == f {
			delete(s.feeds.held, t)
		}
	}
	s.feeds.mu.Unlock()
	for _, t := range topics {
		s.conn.cache.prune(t.uri)
	}
	s.feeds.live.Add(-resources)
	close(f.done)
	s.conn.countsChanged()
}
