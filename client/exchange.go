package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// lingerLimit lets an HTTP response end by itself after the reply, so that its connection is used again.
const lingerLimit = 100 * time.Millisecond

// How many timeouts a request may last while it reports progress, and while the server answers others.
const maxProgressTimeouts, maxQueueTimeouts = 10, 32

// call is a request that awaits its reply.
type call struct {
	request
	id      int64
	ctx     context.Context
	updates chan Progress
	granted chan lenient.Value
	// progressed is set once the server has reported progress.
	progressed bool

	settled sync.Once
	done    chan struct{}
	reply   reply
	err     error
}

func (c *call) settle(r reply, err error) {
	c.settled.Do(func() {
		c.reply, c.err = r, err
		close(c.done)
	})
}

// exchange sends a request and waits for its reply. It waits out a rate limit, except for a
// tool call, which is never repeated, and for what has its own way to try again.
func (s *session) exchange(ctx context.Context, req request) (reply, error) {
	if req.method == methodCall || req.timeout != 0 || s.version() == "" {
		return s.exchangeOnce(ctx, req)
	}
	for {
		sleep(ctx, s.conn.rateLimit.pause())
		r, err := s.exchangeOnce(ctx, req)
		if !s.conn.rateLimit.shouldRepeat(err, s.conn.options.Timeout) {
			return r, err
		}
	}
}

// checkResultType refuses a result that is not the final one, unless it asks for input where that is allowed.
func checkResultType(method string, r reply) error {
	kind := r.get("resultType")
	if kind.Absent() || kind == `"complete"` || r.needsInput() && (method == methodRead || method == methodCall || method == methodPrompt) {
		return nil
	}
	return fmt.Errorf("the reply to %s has the resultType %s, which mcpview cannot read", method, describe(kind))
}

func (s *session) exchangeOnce(ctx context.Context, req request) (reply, error) {
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	if s.ctx.Err() != nil {
		return reply{}, s.lost()
	}
	c := &call{request: req, id: s.conn.lastID.Add(1), done: make(chan struct{})}
	if c.progressToken != 0 {
		c.updates = make(chan Progress, 64)
	}
	if c.acknowledged != nil {
		c.granted = make(chan lenient.Value, 1)
	}
	var cancel context.CancelFunc
	c.ctx, cancel = context.WithCancel(s.ctx)
	if s.conn.options.Log != nil {
		shown := c.params.without("_meta", "inputResponses", "requestState") // what the user typed may be secret
		s.conn.log(LogEntry{Kind: LogRequest, Method: c.method, Text: string(shown.appendTo(nil))})
	}
	out := outgoing{body: message(c.id, c.method, c.params), method: c.method, protocol: c.protocol, call: c}

	s.mu.Lock()
	s.calls[c.id] = c
	s.mu.Unlock()
	started, sent := time.Now(), make(chan struct{})
	var linger atomic.Pointer[time.Timer]
	s.senders.start(s.ctx, func() {
		defer close(sent)
		if err := s.transport.send(c.ctx, out); err != nil && c.ctx.Err() == nil {
			c.settle(reply{}, err)
		}
		if timer := linger.Load(); timer != nil && timer.Stop() {
			cancel()
		}
	})
	abandoned := s.await(ctx, c)
	s.mu.Lock()
	delete(s.calls, c.id)
	if !abandoned && !isListen(c) {
		s.workTime += min(time.Since(started), time.Since(s.repliedAt))
		s.repliedAt = time.Now()
	}
	s.mu.Unlock()

	if _, refused := errors.AsType[*RPCError](c.err); (c.err == nil || refused) && !isClosed(sent) {
		linger.Store(time.AfterFunc(lingerLimit, cancel))
	} else {
		cancel()
	}
	if abandoned {
		s.withdraw(c, sent)
	}
	entry := LogEntry{Kind: LogReply, Method: c.method, Text: string(c.reply.raw), Duration: time.Since(started), Size: c.reply.size}
	if c.err != nil {
		entry.Text, entry.Failed = c.err.Error(), ctx.Err() == nil
	}
	s.conn.log(entry)
	if c.err != nil {
		return c.reply, c.err
	}
	return c.reply, checkResultType(c.method, c.reply)
}

// await settles a call, and reports whether the server may still be working on it.
func (s *session) await(ctx context.Context, c *call) (abandoned bool) {
	limit := cmp.Or(c.timeout, s.conn.options.Timeout)
	timer := time.NewTimer(limit)
	defer timer.Stop()
	progressEnd, queueEnd := time.Now().Add(maxProgressTimeouts*limit), time.Now().Add(maxQueueTimeouts*limit)
	credited := s.timeWorked()
	for {
		select {
		case <-c.done:
			for len(c.updates) > 0 {
				c.report(<-c.updates)
			}
			return false
		case update := <-c.updates:
			if time.Now().Before(progressEnd) {
				timer.Reset(min(limit, time.Until(progressEnd)))
			}
			c.report(update)
		case filter := <-c.granted:
			timer.Stop()
			c.acknowledged(filter)
		case <-timer.C:
			if s.waitsForUser(limit) {
				timer.Reset(limit)
				progressEnd = time.Now().Add(maxProgressTimeouts * limit)
				continue
			}
			if !time.Now().Before(progressEnd) && c.progressed {
				c.settle(reply{}, fmt.Errorf("%w to %s in %v, only progress; raise --timeout", ErrTimeout, c.method, maxProgressTimeouts*limit))
				return true
			}
			// A server that answers one request at a time has not started on this one while it worked on others.
			if worked := s.timeWorked(); worked > credited && time.Now().Before(queueEnd) {
				timer.Reset(worked - credited)
				credited = worked
				continue
			}
			if c.timeout == 0 {
				s.doubt.ring()
			}
			c.settle(reply{}, fmt.Errorf("%w to %s in %v; if the server is only slow, raise --timeout", ErrTimeout, c.method, limit))
			return true
		case <-ctx.Done():
			c.settle(reply{}, ctx.Err())
			return true
		case <-s.ctx.Done():
			c.settle(reply{}, s.lost())
			return false
		}
	}
}

func (s *session) timeWorked() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.workTime
}

func (c *call) report(update Progress) {
	c.progressed = true
	if c.progress != nil {
		c.progress(update)
	}
}

// waitsForUser reports whether the server has lately been held up by a question of its own.
func (s *session) waitsForUser(lately time.Duration) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.questions) > 0 || time.Since(s.answered) < lately
}

// withdraw tells the server to stop working on a call.
func (s *session) withdraw(c *call, sent <-chan struct{}) {
	// The handshake may not be cancelled, and in these cases the end of the call's context says it.
	if c.method == methodInitialize || c.method == methodDiscover || s.kind == InProcess || s.kind == StreamableHTTP && s.modern() {
		return
	}
	s.feeds.noteWithdrawn(c)
	s.conn.farewells.start(func() {
		<-sent
		s.notify(s.ctx, c.protocol, methodCancelled, members{{"requestId", lenient.Value(encode(c.id))}})
	})
}

// pending finds the call that an id names, however it is spelt.
func (s *session) pending(id lenient.Value) *call {
	number, _ := id.Number()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[int64(number)]
}

// running lists the calls in progress that match.
func (s *session) running(match func(*call) bool) (calls []*call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.calls {
		if match(c) {
			calls = append(calls, c)
		}
	}
	return calls
}

func (c *call) filter() lenient.Value { return c.params.get("notifications") }

func isToolCall(c *call) bool { return c.method == methodCall }
func isListen(c *call) bool   { return c.method == methodListen }
