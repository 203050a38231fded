package live

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
)

const (
	// maxListens bounds the subscriptions to resources in the modern era, where each may hold an HTTP connection.
	maxListens = 100
	// gatherTime is how long a shared listen waits for more resources to join it.
	gatherTime = 10 * time.Millisecond
)

// subscriptions counts the uses of each topic, so that the server is asked for it once however many follow it. A
// subscription is never changed once it is sent, so following one more resource interrupts none of the others.
type subscriptions struct {
	hub *Hub
	// announced counts the resources that the server has granted.
	announced atomic.Int32

	mu      sync.Mutex
	byTopic map[resource.Topic]*topicUse
	// listens are the modern subscriptions to resources. gathering is the one that others can still join, or nil.
	listens   map[*subscription]bool
	gathering *subscription
}

// subscription is one call of Session.Subscribe.
type subscription struct {
	// ctx ends when the subscription is given up or breaks. After that a change may be missed.
	ctx context.Context
	end context.CancelFunc
	// answered is closed once grants is set.
	answered chan struct{}
	grants   Grants
	// grantedAt stays zero if it ended before the server answered.
	grantedAt time.Time
	// cleanedUp is closed once the server has been told of the end.
	cleanedUp chan struct{}

	// The rest is guarded by the lock of subscriptions.
	topics []resource.Topic
	// replaces has the earlier subscriptions to these topics. Their cleaning up could undo this one.
	replaces []*subscription
	// usedTopics counts the topics that someone still follows.
	usedTopics int
}

func (s *subscription) ended() bool { return s.ctx.Err() != nil }

// grantedFor is how long ago the server answered, or 0 if it has not.
func (s *subscription) grantedFor() time.Duration {
	if !signal.IsClosed(s.answered) || s.grantedAt.IsZero() {
		return 0
	}
	return time.Since(s.grantedAt)
}

func (s *subscription) livenessOf(topic resource.Topic) resource.Liveness {
	if !signal.IsClosed(s.answered) || s.ended() {
		return resource.NotLive
	}
	return s.grants[topic]
}

// topicUse is a topic's subscription, and the number of references to it.
type topicUse struct {
	*subscription
	refs int
	// missesChanges is set while the server is known not to announce this topic, although it has agreed to.
	missesChanges atomic.Bool
}

// subscriptionRef is one follower's share of a subscription. It must be released once.
type subscriptionRef struct {
	owner *subscriptions
	topic resource.Topic
	*topicUse
}

func (r subscriptionRef) liveness() resource.Liveness {
	if r.missesChanges.Load() {
		return resource.NotLive
	}
	return r.livenessOf(r.topic)
}

func (r subscriptionRef) release() {
	r.owner.mu.Lock()
	defer r.owner.mu.Unlock()
	r.refs--
	if r.refs == 0 {
		r.usedTopics--
	}
	if r.usedTopics == 0 {
		r.end()
	}
}

// announcing returns the subscription under which a topic is live, or nil.
func (all *subscriptions) announcing(topic resource.Topic) *subscription {
	all.mu.Lock()
	defer all.mu.Unlock()
	if use := all.byTopic[topic]; use != nil && (subscriptionRef{all, topic, use}).liveness() == resource.Live {
		return use.subscription
	}
	return nil
}

// acquire returns a reference for each topic at once, and subscribes in the background where that is needed.
func (all *subscriptions) acquire(s Session, background bool, topics ...resource.Topic) []subscriptionRef {
	all.mu.Lock()
	defer all.mu.Unlock()
	refs := make([]subscriptionRef, len(topics))
	for i, topic := range topics {
		use := all.byTopic[topic]
		if use == nil || use.ended() {
			next := all.subscriptionFor(s, topic, background)
			next.topics = append(next.topics, topic)
			if use != nil && !slices.Contains(next.replaces, use.subscription) {
				next.replaces = append(next.replaces, use.subscription)
			}
			use = &topicUse{subscription: next}
			all.byTopic[topic] = use
		}
		use.refs++
		if use.refs == 1 {
			use.usedTopics++
		}
		refs[i] = subscriptionRef{all, topic, use}
	}
	return refs
}

// subscriptionFor returns the subscription that a topic should be added to. What is on screen gets its own, unless
// there are many already. Its goroutine needs the lock to read the topics, so the caller can still add to them.
func (all *subscriptions) subscriptionFor(s Session, topic resource.Topic, background bool) *subscription {
	isListen := s.Identity().Modern() && topic.List == ""
	shared := isListen && (background || len(all.listens) >= maxListens/2)
	if shared && all.gathering != nil && !all.gathering.ended() {
		return all.gathering
	}
	next := &subscription{answered: make(chan struct{}), cleanedUp: make(chan struct{})}
	next.ctx, next.end = context.WithCancel(s.Context())
	if isListen {
		all.makeRoom()
		all.listens[next] = true
	}
	if shared {
		all.gathering = next
	}
	go func() {
		defer crash.Guard()
		if shared {
			signal.Sleep(next.ctx, gatherTime)
		}
		all.run(s, next, background)
	}()
	return next
}

// makeRoom ends the smaller half of too many listens. Their followers subscribe again, and share a new one.
func (all *subscriptions) makeRoom() {
	if len(all.listens) < maxListens {
		return
	}
	bySize := slices.SortedFunc(
		maps.Keys(all.listens), func(a, b *subscription) int { return a.usedTopics - b.usedTopics },
	)
	for _, small := range bySize[:maxListens/2] {
		small.end()
		delete(all.listens, small)
	}
}

// run is the life of one subscription.
func (all *subscriptions) run(s Session, sub *subscription, background bool) {
	all.mu.Lock()
	if all.gathering == sub {
		all.gathering = nil
	}
	topics, replaces := sub.topics, sub.replaces
	sub.replaces = nil
	all.mu.Unlock()
	for _, earlier := range replaces {
		<-earlier.cleanedUp
	}

	var resources int32
	cleanUp := func() {}
	if !sub.ended() {
		cleanUp = s.Subscribe(sub.ctx, topics, background, func(grants Grants) {
			if topics[0].List == "" {
				resources = int32(len(grants))
			}
			all.announced.Add(resources)
			sub.grants, sub.grantedAt = grants, time.Now()
			close(sub.answered)
			all.hub.connection.CountsChanged()
		})
	}
	sub.end()
	if !signal.IsClosed(sub.answered) {
		close(sub.answered)
	}
	cleanUp()

	all.forget(sub, topics)
	all.announced.Add(-resources)
	close(sub.cleanedUp)
	all.hub.connection.CountsChanged()
}

// forget removes a subscription that has ended, and the cached readings that relied on it.
func (all *subscriptions) forget(sub *subscription, topics []resource.Topic) {
	all.mu.Lock()
	delete(all.listens, sub)
	for _, topic := range topics {
		if use := all.byTopic[topic]; use != nil && use.subscription == sub {
			delete(all.byTopic, topic)
		}
	}
	all.mu.Unlock()
	for _, topic := range topics {
		all.hub.cache.dropIfOutdated(topic.URI)
	}
}
