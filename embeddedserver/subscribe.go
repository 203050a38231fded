package embeddedserver

import (
	"context"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/signal"
)

// firstNotificationDelay lets a listen stream's acknowledgement go first, as the protocol requires.
// mcp-go queues it just after our hook returns, and offers no way to wait for that.
const firstNotificationDelay = 25 * time.Millisecond

// handleSubscriptions records subscriptions in the hub: mcp-go accepts subscriptions but does not keep them.
func (s *Server) handleSubscriptions(hooks *server.Hooks) {
	s.mcp.AddNotificationHandler("notifications/initialized", func(ctx context.Context, _ mcp.JSONRPCNotification) {
		s.hearListChanges(ctx)
	})
	hooks.AddAfterSubscribe(func(ctx context.Context, _ any, request *mcp.SubscribeRequest, result *mcp.EmptyResult) {
		l := s.sessionListener(ctx)
		if l == nil {
			return
		}
		watch := s.subscribe(l, request.Params.URI)
		awaitReady(ctx, watch)
		if watch.Polling {
			result.Meta = &mcp.Meta{AdditionalFields: map[string]any{resource.MetaPolling: true}}
		}
	})
	hooks.AddAfterUnsubscribe(func(ctx context.Context, _ any, request *mcp.UnsubscribeRequest, _ *mcp.EmptyResult) {
		if l := s.sessionListener(ctx); l != nil {
			s.hub.unsubscribe(l, request.Params.URI)
		}
	})
	hooks.AddBeforeSubscriptionsListen(s.listen)
	hooks.AddOnUnregisterSession(func(_ context.Context, session server.ClientSession) {
		s.hub.endSession(session.SessionID())
	})
}

// sessionListener is the listener of a legacy session, or nil for any other request.
func (s *Server) sessionListener(ctx context.Context) *listener {
	session := server.ClientSessionFromContext(ctx)
	if session == nil || server.IsModernRequest(ctx) {
		return nil
	}
	return s.hub.sessionListener(session)
}

func (s *Server) hearListChanges(ctx context.Context) {
	if l := s.sessionListener(ctx); l != nil {
		l.wantsListChanges.Store(true)
	}
}

// listen serves a modern subscriptions/listen request for as long as it is open.
func (s *Server) listen(ctx context.Context, id any, request *mcp.SubscriptionsListenRequest) {
	session := server.ClientSessionFromContext(ctx)
	if session == nil {
		return
	}
	l := s.hub.streamListener(ctx, session, id)
	wanted := request.Params.Notifications
	if wanted.ResourcesListChanged {
		l.wantsListChanges.Store(true)
		go s.firstListing.Do(s.listEverything)
	}
	var watches []Watch
	for _, uri := range wanted.ResourceSubscriptions {
		watches = append(watches, s.subscribe(l, uri))
	}
	awaitReady(ctx, watches...)
	time.AfterFunc(firstNotificationDelay, l.deliver)
}

func awaitReady(ctx context.Context, watches ...Watch) {
	deadline := time.Now().Add(WatchWait)
	for _, watch := range watches {
		if watch.Ready != nil {
			signal.Wait(ctx, watch.Ready, time.Until(deadline))
		}
	}
}

func (s *Server) subscribe(l *listener, uri string) Watch {
	watcher, ok := s.providerOf(uri).(Watcher)
	if !ok {
		return Watch{}
	}
	ctx, cancel := context.WithCancel(l.ctx)
	watch := watcher.Watch(ctx, uri)
	if watch.Topic == "" {
		watch.Topic = uri
	}
	s.hub.subscribe(&subscription{Watch: watch, listener: l, uri: uri, cancel: cancel})
	return watch
}
