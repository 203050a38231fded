package client

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/crash"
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
	// maxListens bounds the open streams; what is followed beyond them is polled.
	maxListens = 100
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
	mu      sync.Mutex
	held    map[topic]*holding
	slots   chan struct{}
	listens atomic.Int32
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
func (s *session) hold(topics ...topic) []lease {
	f := &s.feeds
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.held == nil {
		f.held, f.slots = map[topic]*holding{}, make(chan struct{}, maxSubscribing)
	}
	leases := make([]lease, len(topics))
	var next *feed
	var wanted []topic
	var before []*feed
	launch := func() {
		if next != nil {
			go s.runFeed(next, wanted, before)
		}
		next, wanted, before = nil, nil, nil
	}
	for i, t := range topics {
		h := f.held[t]
		if h == nil || h.feed.ctx.Err() != nil {
			if h != nil {
				before = append(before, h.feed)
			}
			if next == nil {
				next = &feed{ready: make(chan struct{}), done: make(chan struct{})}
				next.ctx, next.stop = context.WithCancel(s.ctx)
			}
			h, wanted = &holding{feed: next}, append(wanted, t)
			f.held[t] = h
		}
		if h.leases++; h.leases == 1 {
			h.feed.topics++
		}
		leases[i] = lease{f, t, h}
		if !s.modern() {
			launch()
		}
	}
	launch()
	return leases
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

func (s *session) runFeed(f *feed, topics []topic, before []*feed) {
	defer crash.Guard()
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
	case len(offered) > 0 && s.feeds.listens.Load() < maxListens:
		s.listen(f, offered, accept)
	default:
		accept(nil)
		<-f.ctx.Done()
	}
	f.stop()
	accept(nil)

	s.feeds.mu.Lock()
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
