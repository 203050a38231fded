package client

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/internal/lenient"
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

// subscribe runs a legacy feed until it ends.
func (s *session) subscribe(f *feed, t topic, offered bool, accept func(map[topic]Liveness)) {
	pushes, gap := s.transport.pushes(f.ctx)
	accepted := map[topic]Liveness{}
	switch {
	case !offered || !pushes:
	case t.list != "":
		accepted[t] = Live
	default:
		r, err := s.askSubscription("resources/subscribe", t.uri)
		if err == nil || errors.Is(err, ErrTimeout) {
			defer func() { _, _ = s.askSubscription("resources/unsubscribe", t.uri) }() // a server need not have it
		}
		switch {
		case isUnknownMethod(err):
			s.conn.deviate(refusedCapability, t.uri, "resources/subscribe", "is refused, although its capability is declared")
		case isPassing(err):
			return
		case err == nil && isPolled(r.get("_meta")):
			accepted[t] = Polling
		case err == nil:
			accepted[t] = Live
		}
	}
	accept(accepted)
	select {
	case <-f.ctx.Done():
	case <-gap:
		f.stop()
	}
}

// isPassing reports a failure that says nothing about what the server would answer.
func isPassing(err error) bool { return isLost(err) || isBusy(err) || errors.Is(err, errInterrupted) }

// askSubscription is not cancelled with its feed: half done, it would leave the server's state unknown.
func (s *session) askSubscription(method, uri string) (reply, error) {
	s.feeds.slots <- struct{}{}
	defer func() { <-s.feeds.slots }()
	return s.ask(s.ctx, request{method: method, params: params{URI: &uri}, timeout: s.conn.options.Timeout})
}

// listen runs a modern feed until it ends.
func (s *session) listen(f *feed, topics []topic, accept func(map[topic]Liveness)) {
	s.feeds.listens.Add(1)
	filter := map[string]jsontext.Value{}
	var uris []string
	for _, t := range topics {
		if t.list != "" {
			filter[t.list+"ListChanged"] = jsontext.Value("true")
		} else {
			uris = append(uris, t.uri)
		}
	}
	if uris != nil {
		filter[filterURIs] = encode(uris)
	}
	_, err := s.ask(f.ctx, request{method: methodListen, params: params{Notifications: filter}, timeout: s.conn.options.Timeout, acknowledged: func(granted lenient.Value) {
		accept(grantedTopics(topics, granted))
	}})
	s.feeds.listens.Add(-1)
	if f.ctx.Err() != nil && s.kind != StreamableHTTP {
		sleep(s.ctx, cancelSettling)
	}
	if isUnknownMethod(err) {
		s.conn.deviate(refusedCapability, topics[0].uri, methodListen, "is refused, although notifications are declared")
	}
	if acknowledged := isClosed(f.ready); acknowledged && len(f.accepted) > 0 || !acknowledged && isPassing(err) {
		return // its followers will listen again
	}
	accept(nil)
	<-f.ctx.Done()
}

func (f *feeds) noteWithdrawn(c *call) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if c.params.Notifications[filterURIs] != nil {
		f.withdrawn = append(f.withdrawn[max(0, len(f.withdrawn)-maxListens):], c.id)
	}
}

// lateReply looks out for an answer to a cancelled listen. The servers that
// send one, those on the official Go SDK, also forget at that moment which
// lists the channel's other listens asked for, so these are opened again.
func (f *feeds) lateReply(id lenient.Value) {
	number, _ := id.Number()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Contains(f.withdrawn, int64(number)) {
		return
	}
	for _, list := range []topic{resourcesTopic, toolsTopic, promptsTopic} {
		if h := f.held[list]; h != nil {
			h.feed.stop()
		}
	}
}

func grantedTopics(asked []topic, granted lenient.Value) map[topic]Liveness {
	keys := map[string]bool{}
	for uri := range granted.Get(filterURIs).Elements() {
		keys[watchKey(uri.String())] = true
	}
	accepted := map[topic]Liveness{}
	for _, t := range asked {
		if granted.Absent() || t.list == "" && keys[watchKey(t.uri)] || t.list != "" && granted.Get(t.list+"ListChanged").True() {
			accepted[t] = Live
		}
	}
	return accepted
}

func sameFilter(granted lenient.Value, asked map[string]jsontext.Value) bool {
	for name, value := range asked {
		if !granted.Absent() && !slices.Equal(words(granted.Get(name)), words(lenient.Value(value))) || granted.IsObject() && granted.Get(name) == "" {
			return false
		}
	}
	return true
}
