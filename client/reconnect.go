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

// dialIfDown is Reconnect only for a connection that is waiting to try again.
func (c *Conn) dialIfDown() {
	c.update(func() {
		if c.session == nil && !c.dialing {
			c.dialing = true
			c.dialNow.Notify()
		}
	})
}

// run keeps the connection up until Close.
func (c *Conn) run() {
	defer crash.Guard()
	defer close(c.stopped)
	var pauses backoff.Pauses
	for hasConnected := false; c.ctx.Err() == nil; {
		c.update(func() { c.dialing = true })
		c.dialNow.Clear()
		s, err := c.dial(pauses.Tries)
		if err != nil {
			c.awaitNextAttempt(err, hasConnected, &pauses)
			continue
		}
		hasConnected = true
		began := time.Now()
		cause := c.useSession(s)
		// A session that has only expired is replaced at once, unless the server never keeps one.
		if lasted := time.Since(began); !errors.Is(cause, transport.ErrSessionExpired) || lasted < 20*time.Millisecond {
			signal.Wait(c.ctx, c.dialNow, pauses.After(lasted, backoff.SteadySession))
		}
	}
}

func (c *Conn) dial(failures int) (*session.Session, error) {
	if c.targetErr != nil {
		return nil, c.targetErr
	}
	return c.dialer.Dial(c.ctx, failures)
}

// awaitNextAttempt publishes the failure of an attempt, and waits until it is time for the next.
func (c *Conn) awaitNextAttempt(err error, hasConnected bool, pauses *backoff.Pauses) {
	if c.ctx.Err() != nil {
		return
	}
	// Without the user, a login or password stays missing, and a command that never worked stays broken.
	needsUser := errors.Is(err, resource.ErrNeedsLogin) || errors.Is(err, resource.ErrNeedsInput)
	retries := !needsUser && (hasConnected || transport.IsUnreachable(err) || transport.IsBusy(err))
	state := Failed
	if retries && hasConnected {
		state = Reconnecting
	}
	c.log.Write(wirelog.Entry{Kind: wirelog.Connection, Text: err.Error(), Failed: true})
	c.update(func() {
		c.dialing, c.dialErr = len(c.dialNow) > 0, err
		c.status.State, c.status.Err = state, c.nameError("", err)
	})
	var again <-chan time.Time
	if retries {
		again = time.After(pauses.Next())
	}
	select {
	case <-again:
	case <-c.dialNow:
		*pauses = backoff.Pauses{}
		if state == Failed {
			c.update(func() { c.status.State, c.status.Err = Connecting, nil })
		}
	case <-c.ctx.Done():
	}
}

// useSession publishes a session, and returns why it ended.
func (c *Conn) useSession(s *session.Session) error {
	id := s.Identity()
	text := "connected over " + string(s.Kind()) + ", protocol " + id.Protocol
	c.log.Write(wirelog.Entry{Kind: wirelog.Connection, Text: text})
	c.update(func() {
		c.session, c.dialing = s, false
		c.status = Status{
			State: Connected, Transport: s.Kind(), Protocol: id.Protocol, Offers: id.Offers,
			ServerName: id.Name, ServerVersion: id.Version, Instructions: id.Instructions,
			Capabilities: id.Capabilities,
		}
	})
	s.KeepAlive()

	cause := context.Cause(s.Context())
	c.hub.ClearCache()
	if c.ctx.Err() == nil {
		c.log.Write(wirelog.Entry{Kind: wirelog.Connection, Text: cause.Error(), Failed: true})
		c.update(func() {
			c.session, c.dialing = nil, true
			c.status.State, c.status.Err = Reconnecting, c.nameError("", cause)
		})
	}
	c.dialer.Release(s)
	return cause
}
