package client

import (
	"context"
	"errors"
	"iter"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

// State is where a connection stands.
type State int

// The states. Reconnecting follows a loss. Failed means that it never connected, that it did not come
// back from a Restart, or that it needs the user.
const (
	Connecting State = iota
	Connected
	Reconnecting
	Failed
	Closed
)

func (s State) String() string {
	return [...]string{"connecting", "connected", "reconnecting", "failed", "closed"}[s]
}

// Status describes a connection. What the server said about itself is kept while it is away.
type Status struct {
	State State
	Err   error
	// Restarts counts the calls of Restart. The state is never that of a server from before the last.
	Restarts int

	Transport                                         transport.Kind
	Protocol, ServerName, ServerVersion, Instructions string
	Offers                                            resource.Offers
	Capabilities                                      jsontext.Value

	// Snapshot is set when the server is replayed from a file.
	Snapshot *resource.Snapshot

	Cached      int
	CachedBytes int64
	// Subscriptions counts the resources whose changes the server announces to us.
	Subscriptions int
}

// Status is cheap, and does not wait.
func (c *Conn) Status() Status {
	c.mu.Lock()
	status := c.status
	c.mu.Unlock()
	status.Snapshot = c.target.Snapshot
	status.Cached, status.CachedBytes, status.Subscriptions = c.hub.Counts()
	return status
}

// FollowStatus yields the status now and after each change, the last time with State Closed.
func (c *Conn) FollowStatus(ctx context.Context) iter.Seq[Status] {
	return func(yield func(Status) bool) {
		last := Status{State: -1}
		var lastSession *session.Session
		for {
			c.mu.Lock()
			s, changed := c.session, c.changed.Next()
			c.mu.Unlock()
			status := c.Status()
			isNew := s != lastSession || status.State != last.State || !errors.Is(status.Err, last.Err) ||
				status.Cached != last.Cached || status.Subscriptions != last.Subscriptions ||
				status.Restarts != last.Restarts
			if isNew && !yield(status) || status.State == Closed {
				return
			}
			last, lastSession = status, s
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}
}
