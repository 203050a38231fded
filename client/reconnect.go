package client

import (
	"context"
	"errors"
	"time"

	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/backoff"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/client/wirelog"
)

var errRestarted = errors.New("the connection was restarted")

// Reconnect starts a new attempt now, as after a login. It ends the present session, if there is one.
func (c *Conn) Reconnect() {
	c.update(func() {
		c.dialing = true
		c.dialNow.Notify()
		if c.session != nil {
			c.session.End(errRestarted)
		}
	})
}

// Restart starts the server afresh, as after an edit: a command is ended and run again, and any other server is
// connected to again. Unlike Reconnect it gives up an attempt in progress, which may have loaded the old code, and a
// command that then fails to start is not tried again by itself. The new process starts once the old one has gone.
func (c *Conn) Restart() {
	c.update(func() {
		if c.ctx.Err() != nil {
			return
		}
		c.status.Restarts++
		c.status.State, c.status.Err, c.dialing = Connecting, nil, true
		c.dialNow.Notify()
		if c.session != nil {
			c.session.End(errRestarted)
		}
	})
	c.hub.ClearCache()
}

// IsRestart reports whether an error is only the effect of Restart or Reconnect.
func IsRestart(err error) bool { return errors.Is(err, errRestarted) }

// dialIfDown is Reconnect only for a connection that is waiting to try again.
func (c *Conn) dialIfDown() {
	c.update(func() {
		if c.session == nil && !c.dialing {
			c.dialing = true
			c.dialNow.Notify()
		}
	})
}

// attempts is what one attempt to connect leaves for the next.
type attempts struct {
	pauses       backoff.Pauses
	hasConnected bool
	// restarts is Status.Restarts as it was when the attempt began.
	restarts int
}

// run keeps the connection up until Close.
func (c *Conn) run() {
	defer crash.Guard()
	defer close(c.stopped)
	var a attempts
	for c.ctx.Err() == nil {
		c.update(func() {
			c.dialing = true
			c.dialNow.Clear()
			if c.wasRestarted(&a) {
				// A remote server may only be on its way back, but a command is now another program.
				a = attempts{restarts: c.status.Restarts, hasConnected: a.hasConnected && c.target.URL != ""}
			}
		})
		c.attempt(&a)
	}
}

// wasRestarted is called with the lock held.
func (c *Conn) wasRestarted(a *attempts) bool { return c.status.Restarts != a.restarts }

// attempt dials, uses the session for as long as it lasts, and waits until it is time for the next attempt.
func (c *Conn) attempt(a *attempts) {
	ctx, end := context.WithCancelCause(c.ctx)
	defer end(nil)
	go c.endOnRestart(ctx, end, a.restarts)
	s, err := c.dial(ctx, a.pauses.Tries)
	if err != nil {
		c.awaitNextAttempt(err, a)
		return
	}
	a.hasConnected = true
	began := time.Now()
	cause := c.useSession(s, a)
	// A session that has only expired is replaced at once, unless the server never keeps one.
	if lasted := time.Since(began); !errors.Is(cause, transport.ErrSessionExpired) || lasted < 20*time.Millisecond {
		signal.Wait(c.ctx, c.dialNow, a.pauses.After(lasted, backoff.SteadySession))
	}
}

func (c *Conn) endOnRestart(ctx context.Context, end context.CancelCauseFunc, restarts int) {
	defer crash.Guard()
	for status := range c.FollowStatus(ctx) {
		if status.Restarts != restarts {
			end(errRestarted)
		}
	}
}

func (c *Conn) dial(ctx context.Context, failures int) (*session.Session, error) {
	if c.targetErr != nil {
		return nil, c.targetErr
	}
	return c.dialer.Dial(ctx, failures)
}

// awaitNextAttempt publishes the failure of an attempt, and waits until it is time for the next.
func (c *Conn) awaitNextAttempt(err error, a *attempts) {
	if c.ctx.Err() != nil {
		return
	}
	// Without the user, a login or password stays missing, and a command that never worked stays broken.
	needsUser := errors.Is(err, resource.ErrNeedsLogin) || errors.Is(err, resource.ErrNeedsInput)
	retries := !needsUser && (a.hasConnected || c.retriesStart || transport.IsUnreachable(err) || transport.IsBusy(err))
	state := Failed
	if retries && a.hasConnected {
		state = Reconnecting
	}
	c.log.Write(wirelog.Entry{Kind: wirelog.Connection, Text: err.Error(), Failed: true})
	c.update(func() {
		if !c.wasRestarted(a) {
			c.dialing, c.dialErr = len(c.dialNow) > 0, err
			c.status.State, c.status.Err = state, c.nameError("", err)
		}
	})
	var again <-chan time.Time
	if retries {
		again = time.After(a.pauses.Next())
	}
	select {
	case <-again:
	case <-c.dialNow:
		a.pauses = backoff.Pauses{}
		if state == Failed {
			c.update(func() { c.status.State, c.status.Err = Connecting, nil })
		}
	case <-c.ctx.Done():
	}
}

// useSession publishes a session, and returns why it ended.
func (c *Conn) useSession(s *session.Session, a *attempts) error {
	id := s.Identity()
	text := "connected over " + string(s.Kind()) + ", protocol " + id.Protocol
	c.log.Write(wirelog.Entry{Kind: wirelog.Connection, Text: text})
	c.update(func() {
		if c.wasRestarted(a) {
			s.End(errRestarted)
			return
		}
		c.session, c.dialing = s, false
		c.status = Status{
			State: Connected, Transport: s.Kind(), Protocol: id.Protocol, Offers: id.Offers,
			ServerName: id.Name, ServerVersion: id.Version, Instructions: id.Instructions,
			Capabilities: id.Capabilities, Restarts: a.restarts,
		}
	})
	s.KeepAlive()

	cause := context.Cause(s.Context())
	c.hub.ClearCache()
	if c.ctx.Err() == nil {
		c.log.Write(wirelog.Entry{Kind: wirelog.Connection, Text: cause.Error(), Failed: !IsRestart(cause)})
		c.update(func() {
			c.session, c.dialing = nil, true
			if !c.wasRestarted(a) {
				c.status.State, c.status.Err = Reconnecting, c.nameError("", cause)
			}
		})
	}
	c.dialer.Release(s)
	return cause
}
