package client

import (
	"context"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
)

// subscribe runs a legacy feed until it ends.
func (s *session) subscribe(f *feed, t topic, offered bool, accept func(map[topic]Liveness)) {
	pushes, gap := s.transport.pushes(f.ctx)
	// A stream may open only with its first event, so the subscription is made although nothing is live yet.
	streamable, isHTTP := s.transport.(*streamableTransport)
	opening := isHTTP && streamable.isOpening(gap)
	accepted := map[topic]Liveness{}
	switch {
	case !offered || !pushes:
	case t.list != "":
		accepted[t] = Live
	default:
		r, err := s.askSubscription(f, func(ctx context.Context) error {
			return s.client().Subscribe(ctx, mcp.SubscribeRequest{Params: mcp.SubscribeParams{URI: t.uri}}) //nolint:staticcheck // for the legacy era
		})
		if err == nil || errors.Is(err, ErrTimeout) {
			defer s.unsubscribe(f, t.uri)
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
	if opening {
		clear(accepted)
	}
	accept(accepted)
	select {
	case <-f.ctx.Done():
	case <-gap:
		f.stop()
	}
}

func (s *session) unsubscribe(f *feed, uri string) {
	_, _ = s.askSubscription(f, func(ctx context.Context) error { // a server need not have it
		return s.client().Unsubscribe(ctx, mcp.UnsubscribeRequest{Params: mcp.UnsubscribeParams{URI: uri}}) //nolint:staticcheck // for the legacy era
	})
}

// isPassing reports a failure that says nothing about what the server would answer.
func isPassing(err error) bool { return isLost(err) || isBusy(err) || errors.Is(err, errInterrupted) }

// askSubscription is not cancelled with its feed: half done, it would leave the server's state unknown.
func (s *session) askSubscription(f *feed, invoke invocation) (reply, error) {
	slots := s.feeds.slots
	if f.background {
		slots = s.feeds.backgroundSlots
	}
	slots <- struct{}{}
	defer func() { <-slots }()
	return s.ask(s.ctx, invoke, request{timeout: s.conn.options.Timeout})
}
