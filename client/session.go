package client

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	mcpclient "github.com/mark3labs/mcp-go/client"
	mcptransport "github.com/mark3labs/mcp-go/client/transport"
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

// session is one life of a connection: a process, an HTTP session, or a
// stretch of contact with a stateless server.
type session struct {
	conn      *Conn
	kind      Transport
	transport transport
	// ctx ends with the session; its cause says why.
	ctx context.Context
	end context.CancelCauseFunc

	// Each era has its own Client, so that their handshakes can run side by side.
	legacy, stateless *bridge
	// answer is the Client's handler of the server's requests.
	answer mcptransport.RequestHandler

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

	senders crew

	mu        sync.Mutex
	calls     map[int64]*call
	questions map[string]context.CancelFunc // the server's requests that are being answered
	answered  time.Time
	// workTime is how long the server has spent on requests that it answered, the last at repliedAt.
	workTime  time.Duration
	repliedAt time.Time
}

func (c *Conn) newSession(kind Transport) *session {
	s := &session{conn: c, kind: kind, doubt: newBell(), senders: crew{jobs: make(chan func())}, calls: map[int64]*call{}, questions: map[string]context.CancelFunc{}}
	s.ctx, s.end = context.WithCancelCause(c.ctx)
	s.stateless = s.newBridge(ModernProtocol, mcpclient.WithProtocolVersion(ModernProtocol))
	s.legacy = s.newBridge("", mcpclient.WithProtocolVersion(newestLegacy))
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

// bridge is that of the era in use.
func (s *session) bridge() *bridge {
	if s.modern() {
		return s.stateless
	}
	return s.legacy
}

func (s *session) client() *mcpclient.Client { return s.bridge().client }

func (s *session) notify(ctx context.Context, protocol, method string, params members) {
	s.conn.log(LogEntry{Kind: LogRequest, Method: method})
	s.post(ctx, outgoing{body: message(0, method, params), method: method, protocol: protocol})
}

// post sends a message that has no reply.
func (s *session) post(ctx context.Context, out outgoing) {
	ctx, cancel := context.WithTimeout(ctx, s.conn.options.Timeout)
	defer cancel()
	_ = s.transport.send(ctx, out) // a lost session is noticed elsewhere
}
