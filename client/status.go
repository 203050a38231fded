package client

import (
	"context"
	"iter"

	"github.com/go-json-experiment/json/jsontext"
)

// State is where a connection stands.
type State int

// The states. Reconnecting follows a loss; Failed means that it never
// connected, or that it needs the user.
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

// Offers is what a server's capabilities declare.
type Offers struct {
	Resources, Subscribe, Tools, Prompts, Completions, Directories bool
}

// Status describes a connection. What the server said about itself is kept while it is away.
type Status struct {
	State State
	Err   error

	Transport                                         Transport
	Protocol, ServerName, ServerVersion, Instructions string
	Offers                                            Offers
	Capabilities                                      jsontext.Value

	Cached      int
	CachedBytes int64
	// Subscriptions counts the resources whose changes the server announces to us.
	Subscriptions int
}

// Status is a cheap snapshot.
func (c *Conn) Status() Status {
	c.mu.Lock()
	status, s := c.status, c.session
	c.mu.Unlock()
	status.Cached, status.CachedBytes = c.cache.usage()
	if s != nil {
		status.Subscriptions = int(s.feeds.live.Load())
	}
	return status
}

// FollowStatus yields the status now and after each change, the last time with State Closed.
func (c *Conn) FollowStatus(ctx context.Context) iter.Seq[Status] {
	type summary struct {
		state                 State
		err                   string
		session               *session
		cached, subscriptions int
	}
	return func(yield func(Status) bool) {
		for last := (summary{state: -1}); ; {
			c.mu.Lock()
			s, changed := c.session, c.changed.wait()
			c.mu.Unlock()
			status := c.Status()
			now := summary{status.State, "", s, status.Cached, status.Subscriptions}
			if status.Err != nil {
				now.err = status.Err.Error()
			}
			if now != last && !yield(status) || status.State == Closed {
				return
			}
			last = now
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}
}

// countsChanged lets FollowStatus look again.
func (c *Conn) countsChanged() { c.update(func() {}) }
