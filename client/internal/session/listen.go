package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport"
)

const (
	// filterURIs is the member of a listen's filter that has its resources.
	filterURIs = "resourceSubscriptions"
	// cancelWait keeps a listen from overtaking the cancellation of the one that it replaces, which nothing
	// acknowledges.
	cancelWait = 50 * time.Millisecond
	// maxCancelledListens is how many cancelled listens are remembered.
	maxCancelledListens = 100
)

func filterName(list resource.Topic) string { return list.List + "ListChanged" }

// listen is Subscribe in the modern era: one request that stays open.
func (s *Session) listen(
	ctx context.Context, topics []resource.Topic, granted func(map[resource.Topic]resource.Liveness),
) (cleanUp func()) {
	var filter lenient.Object
	var uris []string
	for _, topic := range topics {
		if topic.List != "" {
			filter = filter.With(filterName(topic), "true")
		} else {
			uris = append(uris, topic.URI)
		}
	}
	if uris != nil {
		filter = filter.With(filterURIs, lenient.Encode(uris))
	}
	var accepted map[resource.Topic]resource.Liveness // nil until the server has acknowledged the listen
	_, err := s.exchange(ctx, request{
		method: methodListen, params: lenient.Object{}.With("notifications", filter.Value()),
		timeout: s.options.Timeout,
		onGranted: func(filter lenient.Value) {
			if accepted == nil {
				accepted = grantedTopics(topics, filter)
				granted(accepted)
			}
		},
	})
	cleanUp = func() {}
	if (ctx.Err() != nil || errors.Is(err, errWithdrawn)) && s.kind != transport.StreamableHTTP {
		cleanUp = func() { signal.Sleep(s.ctx, cancelWait) }
	}
	if isUnknownMethod(err) {
		const words = "is refused, although notifications are declared"
		s.options.Deviations.Add(deviation.RefusedCapability, topics[0].URI, methodListen, words)
	}
	if len(accepted) > 0 || accepted == nil && isTemporary(err) {
		return cleanUp
	}
	// The server will not announce these, so listening again would not help.
	if accepted == nil {
		granted(nil)
	}
	<-ctx.Done()
	return cleanUp
}

// grantedTopics reads an acknowledgement. One with no filter is taken to grant all that was asked for.
func grantedTopics(asked []resource.Topic, filter lenient.Value) map[resource.Topic]resource.Liveness {
	uris := map[string]bool{}
	for uri := range filter.Get(filterURIs).Elements() {
		uris[resource.Canonical(uri.String())] = true
	}
	accepted := map[resource.Topic]resource.Liveness{}
	for _, topic := range asked {
		isGranted := uris[resource.Canonical(topic.URI)]
		if topic.List != "" {
			isGranted = filter.Get(filterName(topic)).True()
		}
		if isGranted || filter.Absent() {
			accepted[topic] = resource.Live
		}
	}
	return accepted
}

func (s *Session) receiveAcknowledgement(params lenient.Value) {
	id, filter := params.Get("_meta", decode.MetaPrefix+"subscriptionId"), params.Get("notifications")
	var listens []*call
	if c := s.findCall(id); c != nil {
		listens = append(listens, c)
	} else if id.Absent() { // Then only the filter can say which listen is meant.
		listens = s.running(func(c *call) bool { return c.isListen() && grantsAll(filter, c.filter()) })
	}
	for _, c := range listens {
		select {
		case c.granted <- filter:
		default:
		}
	}
}

func grantsAll(granted, asked lenient.Value) bool {
	if granted.Absent() {
		return true
	}
	for name, value := range asked.Members() {
		if given := granted.Get(name); given == "" || !slices.Equal(given.Words(), value.Words()) {
			return false
		}
	}
	return true
}

func (s *subscribing) noteCancelled(c *call) {
	if c.filter().Get(filterURIs) == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancelledListens = append(s.cancelledListens[max(0, len(s.cancelledListens)-maxCancelledListens):], c.id)
}

// receiveLateReply looks out for an answer to a cancelled listen. Servers on the official Go SDK send one, and at
// that moment also forget which lists the other listens asked for. So those listens are opened again.
func (s *Session) receiveLateReply(id lenient.Value) {
	n, _ := id.Number()
	s.subscribing.mu.Lock()
	wasListen := slices.Contains(s.subscribing.cancelledListens, int64(n))
	s.subscribing.mu.Unlock()
	if !wasListen {
		return
	}
	for _, c := range s.running(func(c *call) bool { return c.isListen() && c.filter().Get(filterURIs) == "" }) {
		c.withdrawn.Notify()
	}
}
