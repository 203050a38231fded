package client

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/internal/lenient"
)

// transport carries the messages of one session. What arrives goes to the session's inbox.
type transport interface {
	// send may block until the reply has been delivered.
	send(context.Context, outgoing) error
	// pushes waits until the server can send unasked. It reports whether it
	// can, and gives a channel that is closed when something may have been missed.
	pushes(context.Context) (ok bool, gap <-chan struct{})
	close()
}

// sharedChannel is the part of a transport whose one channel carries everything.
type sharedChannel struct{}

func (sharedChannel) pushes(context.Context) (bool, <-chan struct{}) { return true, nil }

// session is one life of a connection: a process, an HTTP session, or a
// stretch of contact with a stateless server.
type session struct {
	conn      *Conn
	kind      Transport
	transport transport
	// ctx ends with the session; its cause says why.
	ctx context.Context
	end context.CancelCauseFunc

	// identity is nil until the handshake is done.
	identity atomic.Pointer[identity]
	heardAt  atomic.Int64
	// unanswered counts the requests of the server, so that a flood of them is bounded.
	unanswered atomic.Int32
	// doubt is rung when a request goes unanswered.
	doubt bell
	// ignoresPings belongs to keepAlive.
	ignoresPings bool
	feeds        feeds

	mu        sync.Mutex
	calls     map[int64]*call
	questions map[string]context.CancelFunc // the server's requests that are being answered
	answered  time.Time
}

// call is a request that awaits its reply.
type call struct {
	request
	id      int64
	ctx     context.Context
	updates chan Progress
	filter  chan lenient.Value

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

func (c *Conn) newSession(kind Transport) *session {
	s := &session{conn: c, kind: kind, doubt: newBell(), calls: map[int64]*call{}, questions: map[string]context.CancelFunc{}}
	s.ctx, s.end = context.WithCancelCause(c.ctx)
	return s
}

func (s *session) close() {
	s.end(ErrClosed)
	s.transport.close()
}

// lost is the error of whatever needed the session after its end.
func (s *session) lost() error { return lostError{context.Cause(s.ctx)} }

func (s *session) version() string {
	if id := s.identity.Load(); id != nil {
		return id.protocol
	}
	return ""
}

func (s *session) modern() bool { return s.version() == ModernProtocol }

// ask sends one request and waits for its reply.
func (s *session) ask(ctx context.Context, req request) (reply, error) {
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	if s.ctx.Err() != nil {
		return reply{}, s.lost()
	}
	c := &call{request: req, id: s.conn.lastID.Add(1), done: make(chan struct{})}
	var cancel context.CancelFunc
	c.ctx, cancel = context.WithCancel(s.ctx)
	defer cancel()
	out := s.prepare(c)

	s.mu.Lock()
	s.calls[c.id] = c
	s.mu.Unlock()
	started, sent := time.Now(), make(chan struct{})
	go func() {
		defer close(sent)
		if err := s.transport.send(c.ctx, out); err != nil && c.ctx.Err() == nil {
			c.settle(reply{}, err)
		}
	}()
	abandoned := s.await(ctx, c)
	s.mu.Lock()
	delete(s.calls, c.id)
	s.mu.Unlock()

	if abandoned {
		s.withdraw(c, sent)
	}
	entry := LogEntry{Kind: LogReply, Method: c.method, Text: string(c.reply.raw), Duration: time.Since(started), Size: c.reply.size}
	if c.err != nil {
		entry.Text, entry.Failed = c.err.Error(), ctx.Err() == nil
	}
	s.conn.log(entry)
	return c.reply, c.err
}

func (s *session) prepare(c *call) outgoing {
	p := c.params
	if c.method == methodCall {
		p.Meta.ProgressToken, c.updates = c.id, make(chan Progress, 64)
	}
	if c.acknowledged != nil {
		c.filter = make(chan lenient.Value, 1)
	}
	if s.conn.options.Log != nil {
		shown := p
		shown.InputResponses, shown.RequestState = nil, nil // what the user typed may be secret
		s.conn.log(LogEntry{Kind: LogRequest, Method: c.method, Text: string(encode(shown))})
	}
	version := s.version()
	if version == ModernProtocol || version == "" && c.method == methodDiscover {
		version = ModernProtocol
		p.Meta.ProtocolVersion, p.Meta.ClientInfo, p.Meta.Capabilities = version, s.conn.clientInfo(), s.conn.clientCapabilities()
		if id := s.identity.Load(); id != nil && id.logs && s.conn.options.Log != nil {
			p.Meta.LogLevel = "info"
		}
	}
	body := encode(envelope{JSONRPC: "2.0", ID: strconv.AppendInt(nil, c.id, 10), Method: c.method, Params: &p})
	return outgoing{body: body, method: c.method, version: version, call: c}
}

// await settles a call, and reports whether the server may still be working on it.
func (s *session) await(ctx context.Context, c *call) (abandoned bool) {
	limit := cmp.Or(c.timeout, s.conn.options.Timeout)
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		select {
		case <-c.done:
			for len(c.updates) > 0 {
				c.report(<-c.updates)
			}
			return false
		case update := <-c.updates:
			timer.Reset(limit)
			c.report(update)
		case filter := <-c.filter:
			timer.Stop()
			c.acknowledged(filter)
		case <-timer.C:
			if s.waitsForUser(limit) {
				timer.Reset(limit)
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

func (c *call) report(update Progress) {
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
	if s.version() == "" || s.kind == InProcess || s.kind == StreamableHTTP && s.modern() {
		return
	}
	s.feeds.noteWithdrawn(c)
	s.conn.farewells.start(func() {
		<-sent
		_ = s.notify(s.ctx, methodCancelled, &params{RequestID: c.id})
	})
}

func (s *session) notify(ctx context.Context, method string, p *params) error {
	s.conn.log(LogEntry{Kind: LogRequest, Method: method})
	return s.post(ctx, envelope{Method: method, Params: p})
}

func (s *session) respond(id lenient.Value, result jsontext.Value, failure *refusal) {
	_ = s.post(s.ctx, envelope{ID: id.JSON(), Result: result, Error: failure}) // a lost session is noticed elsewhere
}

// post sends a message that has no reply.
func (s *session) post(ctx context.Context, message envelope) error {
	ctx, cancel := context.WithTimeout(ctx, s.conn.options.Timeout)
	defer cancel()
	message.JSONRPC = "2.0"
	return s.transport.send(ctx, outgoing{body: encode(message), method: message.Method, version: s.version()})
}

// pending finds the call that an id or a progress token names, however it is spelt.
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

func isToolCall(c *call) bool { return c.method == methodCall }
func isListen(c *call) bool   { return c.method == methodListen }

// farewells counts the cancellations being sent, so that Close can let them out.
type farewells struct {
	mu      sync.Mutex
	running int
	none    beacon
}

func (f *farewells) start(send func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.running++
	go func() {
		send()
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.running--; f.running == 0 {
			f.none.flash()
		}
	}()
}

func (f *farewells) wait(limit time.Duration) {
	f.mu.Lock()
	running, none := f.running, f.none.wait()
	f.mu.Unlock()
	if running > 0 {
		waitFor(context.Background(), none, limit)
	}
}
