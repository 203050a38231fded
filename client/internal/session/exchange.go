package session

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport"
)

// responseEndWait lets an HTTP response end by itself after the reply, so that its connection is used again.
const responseEndWait = 100 * time.Millisecond

var errWithdrawn = fmt.Errorf("%w, to be asked for again", resource.ErrInterrupted)

// call is a request that awaits its reply.
type call struct {
	request
	id int64
	// ctx ends when the call is over, or given up.
	ctx      context.Context
	progress chan resource.Progress
	granted  chan lenient.Value
	// withdrawn makes the caller give up, and cancel the call on the server.
	withdrawn signal.Signal

	// done is closed once result and err are set. answered is closed before it, if they came from the server.
	finishing      sync.Once
	done, answered chan struct{}
	result         decode.Result
	err            error
}

// answer ends a call with the server's reply. Only the first outcome of a call counts.
func (c *call) answer(result decode.Result, err error) {
	c.finishing.Do(func() {
		c.result, c.err = result, err
		close(c.answered)
		close(c.done)
	})
}

// fail ends a call that has no reply.
func (c *call) fail(err error) {
	c.finishing.Do(func() {
		c.err = err
		close(c.done)
	})
}

func (c *call) isToolCall() bool { return c.method == methodCall || c.method == methodTaskResult }
func (c *call) isListen() bool   { return c.method == methodListen }
func (c *call) isWork() bool     { return !c.isListen() }

// exchange sends a request and returns its result. It waits out a rate limit, except for a tool call, which is
// never repeated, and for the handshake and checks, which are in a hurry.
func (s *Session) exchange(ctx context.Context, req request) (decode.Result, error) {
	subscribes := req.method == methodSubscribe || req.method == methodListen
	isCheck := req.timeout != 0 && !subscribes
	if req.method == methodCall || isCheck || s.Identity() == nil {
		return s.exchangeOnce(ctx, req)
	}
	// Other requests may get through while this one never does.
	giveUp := time.Now().Add(maxProgressTimeouts * s.options.Timeout)
	for {
		if pause := s.dialer.rateLimit.pause(); pause > 0 {
			signal.Wait(ctx, s.ctx.Done(), pause)
		}
		result, err := s.exchangeOnce(ctx, req)
		// A subscription is asked for again by its follower, who waits for its turn.
		if !s.dialer.rateLimit.shouldRepeat(err, s.options.Timeout) || subscribes || time.Now().After(giveUp) {
			return result, err
		}
	}
}

func (s *Session) exchangeOnce(ctx context.Context, req request) (decode.Result, error) {
	if err := ctx.Err(); err != nil {
		return decode.Result{}, err
	}
	if s.ctx.Err() != nil {
		return decode.Result{}, s.lost()
	}
	c, cancel := s.newCall(req)
	s.logRequest(c)

	started, sent, message := time.Now(), make(chan struct{}), s.outgoing(c)
	var responseEnd atomic.Pointer[time.Timer]
	s.senders.start(s.ctx, func() {
		defer close(sent)
		if err := s.transport.Send(c.ctx, message); err != nil && c.ctx.Err() == nil {
			c.fail(err)
		}
		if timer := responseEnd.Load(); timer != nil && timer.Stop() {
			cancel()
		}
	})
	abandoned := s.await(ctx, c)
	s.forget(c, started)

	if signal.IsClosed(c.answered) && !signal.IsClosed(sent) {
		responseEnd.Store(time.AfterFunc(responseEndWait, cancel))
	} else {
		cancel()
	}
	if abandoned {
		s.cancelOnServer(c, sent)
	}
	s.logReply(c, started, ctx.Err() != nil)
	s.checkRequiredFields(c)
	return c.result, c.err
}

// newCall numbers a request, and makes it known to the receiver.
func (s *Session) newCall(req request) (*call, context.CancelFunc) {
	c := &call{request: req, id: s.dialer.lastID.Add(1), done: make(chan struct{}), answered: make(chan struct{})}
	c.protocol = cmp.Or(c.protocol, s.protocol())
	if c.onProgress != nil {
		c.progress = make(chan resource.Progress, 64)
	}
	if c.onGranted != nil {
		c.granted, c.withdrawn = make(chan lenient.Value, 1), signal.New()
	}
	var cancel context.CancelFunc
	c.ctx, cancel = context.WithCancel(s.ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls[c.id] = c
	return c, cancel
}

// forget removes a call that is over, and counts the time that the server spent on it.
func (s *Session) forget(c *call, started time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.calls, c.id)
	if c.isWork() && signal.IsClosed(c.answered) {
		s.workTime += min(time.Since(started), time.Since(s.repliedAt))
		s.repliedAt = time.Now()
	}
}

// await returns when a call is over. It reports whether the server may still be working on it.
func (s *Session) await(ctx context.Context, c *call) (abandoned bool) {
	clock := s.startClock(cmp.Or(c.timeout, s.options.Timeout))
	defer clock.timer.Stop()
	for {
		select {
		case <-c.done:
			for len(c.progress) > 0 {
				c.onProgress(<-c.progress)
			}
			return false
		case report := <-c.progress:
			clock.progressed()
			c.onProgress(report)
		case filter := <-c.granted:
			clock.timer.Stop()
			c.onGranted(filter)
		case <-clock.timer.C:
			if clock.extend() {
				continue
			}
			if c.timeout == 0 {
				s.checkHealth.Notify()
			}
			c.fail(fmt.Errorf("%w to %s %s", resource.ErrTimeout, c.method, clock.describe()))
			return true
		case <-c.withdrawn:
			c.fail(errWithdrawn)
			return true
		case <-ctx.Done():
			c.fail(ctx.Err())
			return true
		case <-s.ctx.Done():
			c.fail(s.lost())
			return false
		}
	}
}

// cancelOnServer tells the server to stop working on a call.
func (s *Session) cancelOnServer(c *call, sent <-chan struct{}) {
	// On these transports the end of the call's context has already said it.
	cancelledByContext := s.kind == transport.InProcess || s.kind == transport.StreamableHTTP && s.modern()
	if cancelledByContext || c.method == methodInitialize || c.method == methodDiscover {
		return // The specification forbids cancelling the handshake.
	}
	s.subscribing.noteCancelled(c)
	s.dialer.pendingCancels.start(func() {
		<-sent
		s.notify(s.ctx, c.protocol, methodCancelled, lenient.Object{}.With("requestId", number(c.id)).Value())
	})
}

// notify sends a notification. params may be empty.
func (s *Session) notify(ctx context.Context, protocol, method string, params lenient.Value) {
	s.logOwnNotification(method, params)
	body := encodeMessage(param("method", method).With("params", params))
	s.post(ctx, transport.Outgoing{Body: body, Method: method, Protocol: protocol})
}

// post sends a message that has no reply.
func (s *Session) post(ctx context.Context, message transport.Outgoing) {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	message.Handshake = s.Identity() == nil
	_ = s.transport.Send(ctx, message) // A lost session is noticed by the next request.
}

// findCall returns the call in progress that an id names, even if the server has made the id a string.
func (s *Session) findCall(id lenient.Value) *call {
	n, _ := id.Number()
	return s.callWithID(int64(n))
}

func (s *Session) callWithID(id int64) *call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[id]
}

// running lists the calls in progress that match.
func (s *Session) running(match func(*call) bool) (calls []*call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.calls {
		if match(c) {
			calls = append(calls, c)
		}
	}
	return calls
}
