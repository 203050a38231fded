package session

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/transport"
)

const (
	// maxSubscribing bounds the resources/subscribe requests in flight, in the foreground and again in the background.
	maxSubscribing = 16
	// reopenGap is the shortest time between two reopenings of the streams. Each has everything followed read again.
	reopenGap = time.Minute
)

// subscribing is the state that a session's subscriptions share.
type subscribing struct {
	foregroundSlots, backgroundSlots chan struct{}

	mu         sync.Mutex
	reopenedAt time.Time
	// cancelledListens has the ids of the last listens for resources that we cancelled.
	cancelledListens []int64
}

// Subscribe asks the server to announce changes to topics: exactly one in the legacy era, any number in the modern.
// It calls granted once the server has answered, with the topics that it will announce.
//
// It returns when ctx ends, or earlier if notifications may have been missed. Then it may not have called granted,
// and subscribing again is likely to help. The caller must run cleanUp first, which takes a round trip.
func (s *Session) Subscribe(
	ctx context.Context, topics []resource.Topic, background bool, granted func(map[resource.Topic]resource.Liveness),
) (cleanUp func()) {
	id := s.Identity()
	announced := slices.DeleteFunc(slices.Clone(topics), func(t resource.Topic) bool { return !id.Announces(t) })
	switch {
	case !id.Modern():
		return s.subscribeLegacy(ctx, topics[0], background, granted)
	case len(announced) > 0:
		return s.listen(ctx, announced, granted)
	}
	granted(nil)
	<-ctx.Done()
	return func() {}
}

func (s *Session) subscribeLegacy(
	ctx context.Context, topic resource.Topic, background bool, granted func(map[resource.Topic]resource.Liveness),
) (cleanUp func()) {
	cleanUp = func() {}
	stream, announced := s.transport.Stream(ctx), s.Identity().Announces(topic)
	liveness := resource.Live
	switch {
	case !announced || stream.State == transport.Refused:
		liveness = resource.NotLive
		if announced && stream.Missing != nil {
			const aspect = "notifications are declared, but there is no GET stream:"
			s.options.Deviations.Add(deviation.MissingStream, "", aspect, stream.Missing.Error())
		}
	case topic.List == "": // Changes to lists are announced without being asked for.
		result, err := s.askSubscription(ctx, methodSubscribe, topic.URI, background)
		if err == nil || errors.Is(err, resource.ErrTimeout) {
			// A server need not have this method, so its answer does not matter.
			cleanUp = func() { _, _ = s.askSubscription(s.ctx, methodUnsubscribe, topic.URI, background) }
		}
		if isUnknownMethod(err) {
			s.options.Deviations.Refused(topic.URI, methodSubscribe)
		}
		switch {
		case isTemporary(err):
			return cleanUp
		case err != nil:
			liveness = resource.NotLive
		case decode.ServerPolls(result.Get("_meta")):
			liveness = resource.Polling
		}
	}
	// A stream may open only with its first event. So the subscription stands, but nothing counts as live yet.
	if liveness == resource.NotLive || stream.State == transport.Opening {
		granted(nil)
	} else {
		granted(map[resource.Topic]resource.Liveness{topic: liveness})
	}
	select {
	case <-ctx.Done():
	case <-stream.Changed:
	}
	return cleanUp
}

// askSubscription waits for its turn until ctx ends. Once sent, the request is not cancelled: half done, it would
// leave the server's state unknown.
func (s *Session) askSubscription(ctx context.Context, method, uri string, background bool) (decode.Result, error) {
	slots := s.subscribing.foregroundSlots
	if background {
		slots = s.subscribing.backgroundSlots
	}
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-ctx.Done():
		return decode.Result{}, ctx.Err()
	}
	return s.exchange(s.ctx, request{method: method, params: param("uri", uri), timeout: s.options.Timeout})
}

// isTemporary reports a failure that says nothing about what the server would answer.
func isTemporary(err error) bool {
	return IsLost(err) || transport.IsBusy(err) || errors.Is(err, resource.ErrInterrupted)
}

// ReopenStreams replaces the HTTP responses that carry notifications, in case they have stalled. That ends the
// subscriptions on them. The other transports carry replies on the same channel, so a stall there fails a ping.
func (s *Session) ReopenStreams() {
	s.subscribing.mu.Lock()
	due := s.kind == transport.StreamableHTTP && time.Since(s.subscribing.reopenedAt) >= reopenGap
	if due {
		s.subscribing.reopenedAt = time.Now()
	}
	s.subscribing.mu.Unlock()
	if !due {
		return
	}
	for _, c := range s.running((*call).isListen) {
		c.withdrawn.Notify()
	}
	if stream := s.transport.Stream(s.ctx); stream.Reopen != nil {
		stream.Reopen()
	}
}

func (c *call) filter() lenient.Value { return c.params.Get("notifications") }
