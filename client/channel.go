package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

const (
	// probeAfter is how long a server that has taken initialize may be silent before it is sent server/discover.
	probeAfter = time.Second
	// startingCheck is how often a server that has not taken it yet is looked at.
	startingCheck = 100 * time.Millisecond
)

// sharedChannel is the part of a transport whose one channel carries everything.
type sharedChannel struct{}

func (sharedChannel) pushes(context.Context) (bool, <-chan struct{}) { return true, nil }

// starter is a transport that can tell when its server is not listening yet.
type starter interface{ starting() bool }

// dialChannel greets a server whose one channel carries everything. One that
// the probe has killed or hung is opened again, and not probed.
func (c *Conn) dialChannel(ctx context.Context, open func() (*session, error)) (*session, error) {
	s, err := open()
	if err != nil {
		return nil, err
	}
	probed, err := s.greet(ctx, !c.seemsLegacy.Load())
	harmed := probed && (isLost(err) || err == nil && !s.modern() && s.pulse(s.ping(), probeAfter) != nil)
	c.seemsLegacy.Store(err == nil && !s.modern() || err != nil && probed)
	if err == nil && !harmed {
		return s, nil
	}
	if s.kind == Stdio {
		c.stopping.Go(s.close) // the failure need not wait for the command to exit
	} else {
		s.close()
	}
	if harmed && !errors.Is(err, errUnanswered) && ctx.Err() == nil && c.ctx.Err() == nil {
		c.log(LogEntry{Kind: LogConnection, Text: "no sign of life after " + methodDiscover + "; starting again without it"})
		return c.dialChannel(ctx, open)
	}
	return nil, cmp.Or(err, ctx.Err(), ErrClosed)
}

// withTimeout ends a context with ErrTimeout after limit, unless the server has lately waited for the user.
func (s *session) withTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for sleep(ctx, limit) {
			if !s.waitsForUser(limit) {
				cancel(ErrTimeout)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// greet begins with initialize: a modern server refuses or ignores that, whereas
// a legacy one may exit or hang at server/discover. So this follows a refusal
// or, if mayProbe is set, a silence, in which case probed is true.
func (s *session) greet(ctx context.Context, mayProbe bool) (probed bool, err error) {
	limit := s.conn.options.Timeout
	ctx, cancel := s.withTimeout(ctx, limit)
	defer cancel()
	greetings, refused := s.conn.greetings(false), make(chan struct{})
	var early atomic.Bool
	first := func(ctx context.Context) (*identity, error) {
		id, err := greetings[0](ctx, s)
		if err != nil {
			close(refused)
		}
		return id, err
	}
	second := func(ctx context.Context) (*identity, error) {
		for silent := time.Duration(0); !waitFor(ctx, refused, startingCheck) && ctx.Err() == nil; {
			silent += startingCheck
			t, knows := s.transport.(starter)
			if !mayProbe || knows && t.starting() || s.waitsForUser(0) {
				silent = 0
			} else if silent >= min(probeAfter, limit/2) {
				early.Store(true)
				break
			}
		}
		id, err := greetings[1](ctx, s)
		if err == nil { // a server of both eras that answers both has been initialized, and may hold us to it
			waitFor(ctx, refused, 2*startingCheck)
		}
		return id, err
	}
	attempts := []func(context.Context) (*identity, error){first, second}
	id, err := race(ctx, attempts[:len(greetings)], 0, func(*identity) {})
	if err != nil && errors.Is(context.Cause(ctx), ErrTimeout) {
		err = fmt.Errorf("%w in %v; if the server is only slow to start, raise --timeout", ErrTimeout, limit)
		if process, ok := s.transport.(*stdioTransport); ok {
			err = fmt.Errorf("%w. It is running%s", err, process.quote())
		}
	}
	s.identity.Store(id)
	return early.Load(), err
}
