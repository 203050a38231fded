package embeddedserver

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
)

const (
	// listChangedURI stands for list_changed in a queue of URIs.
	listChangedURI = ""
	// maxPending bounds what a stalled client can pile up by subscribing to a folder.
	maxPending = 250_000
)

// listener is one client's queue of notifications: a legacy session or a modern
// listen stream. A URI is in the queue at most once, and none is dropped. Each
// listener has its own goroutine, so a stalled client slows nobody else.
type listener struct {
	ctx              context.Context
	cancel           context.CancelFunc
	session          server.ClientSession
	streamID         any // of the listen request; nil for a legacy session
	wantsListChanges atomic.Bool
	wake             signal.Signal

	mu      sync.Mutex
	order   []string
	pending map[string]struct{}
}

func newListener(ctx context.Context, session server.ClientSession, streamID any) *listener {
	l := &listener{session: session, streamID: streamID, wake: signal.New(), pending: map[string]struct{}{}}
	l.ctx, l.cancel = context.WithCancel(ctx)
	return l
}

// queue adds uri or, when the queue is full, the subscribed URI that covers it.
func (l *listener) queue(uri, subscribed string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.order) >= maxPending {
		uri = subscribed
	}
	if _, queued := l.pending[uri]; queued {
		return
	}
	l.pending[uri] = struct{}{}
	l.order = append(l.order, uri)
	l.wake.Notify()
}

func (l *listener) next() (uri string, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.order) == 0 {
		l.order = nil
		return "", false
	}
	uri, l.order = l.order[0], l.order[1:]
	delete(l.pending, uri)
	return uri, true
}

func (l *listener) deliver() {
	defer crash.Guard()
	for l.ctx.Err() == nil {
		if uri, ok := l.next(); ok {
			select {
			case l.session.NotificationChannel() <- l.notification(uri):
			case <-l.ctx.Done():
			}
			continue
		}
		select {
		case <-l.wake:
		case <-l.ctx.Done():
		}
	}
}

func (l *listener) notification(uri string) mcp.JSONRPCNotification {
	n := mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION}
	n.Method = mcp.MethodNotificationResourcesListChanged
	if uri != listChangedURI {
		n.Method = mcp.MethodNotificationResourceUpdated
		n.Params.AdditionalFields = map[string]any{"uri": uri}
	}
	if l.streamID != nil {
		n.Params.Meta = map[string]any{mcp.MetaKeySubscriptionID: l.streamID}
	}
	return n
}
