// Package session speaks MCP to a server over one transport, from the handshake to the end of that transport.
//
// A Session numbers requests, matches replies, keeps the timeouts, answers the server's questions and watches its
// health. It hides the difference between the legacy and the modern era. It never reconnects: once it has ended,
// every request fails with an error for which IsLost is true, and a Dialer makes the next one.
//
// negotiate.go has the table of how a transport and an era are chosen.
package session

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport"
)

// Options are shared by all the sessions of one connection.
type Options struct {
	transport.Options
	// Timeout bounds the wait for a reply.
	Timeout time.Duration
	// Version is mcpview's own.
	Version string
	// Protocol pins a revision. Empty negotiates one.
	Protocol string
	// Roots and LogLevel are as in client.Target.
	Roots    []string
	LogLevel string
	// Input answers a server's questions. It may be nil.
	Input func(context.Context, resource.InputRequest) (resource.InputResponse, error)
	// Changed is told of each announced change. It must not block.
	Changed func(resource.Topic)
	// CheckSkill is given each reading from a server that has skills, before anyone else sees it.
	CheckSkill func(ctx context.Context, s *Session, uri string, reading *resource.Reading) *resource.SkillCheck
	// IsFollowing reports whether anything relies on notifications now. Only then is a quiet server checked.
	IsFollowing func() bool
}

// Session is one life of a connection: a process, an HTTP session, or a stretch of contact with a stateless server.
// It is safe for concurrent use.
type Session struct {
	dialer    *Dialer
	options   *Options
	kind      transport.Kind
	transport transport.Transport
	// opened is closed once transport is set.
	opened chan struct{}
	ctx    context.Context
	end    context.CancelCauseFunc

	// identity is nil until the handshake is done.
	identity atomic.Pointer[decode.Identity]
	// heardAt is when the last message came, in Unix nanoseconds.
	heardAt atomic.Int64
	// far is set if server/discover took farRoundTrip or more.
	far atomic.Bool
	// streamTried is set once the first attempt to open the stream has had its time.
	streamTried atomic.Bool
	checkHealth signal.Signal
	senders     senderPool
	questions   questions
	subscribing subscribing

	mu    sync.Mutex
	calls map[int64]*call
	// workTime is how long the server has spent on the requests that it answered, the last of them at repliedAt.
	workTime  time.Duration
	repliedAt time.Time
}

// Context ends with the session. Its cause says why.
func (s *Session) Context() context.Context { return s.ctx }

// Identity is what the server said in the handshake.
func (s *Session) Identity() *decode.Identity { return s.identity.Load() }

// IsFar reports whether a round trip to the server takes long enough for a user to notice.
func (s *Session) IsFar() bool { return s.isRemote() && s.far.Load() }

// Kind is that of the transport.
func (s *Session) Kind() transport.Kind { return s.kind }

// Decoder decodes the session's results.
func (s *Session) Decoder() decode.Decoder {
	hasHeaders := s.kind == transport.StreamableHTTP && s.modern()
	return decode.Decoder{Deviations: s.options.Deviations, ArgumentHeaders: hasHeaders}
}

// End makes all requests fail with cause. It does not block. Close must still be called.
func (s *Session) End(cause error) { s.end(cause) }

// Close ends the session and its transport. It waits for a process to exit.
func (s *Session) Close() {
	s.end(resource.ErrClosed)
	s.transport.Close()
}

// protocol is the revision agreed, or empty during the handshake.
func (s *Session) protocol() string {
	if id := s.Identity(); id != nil {
		return id.Protocol
	}
	return ""
}

func (s *Session) modern() bool { return s.protocol() == resource.ModernProtocol }

func (s *Session) isRemote() bool {
	return s.kind == transport.SSE || s.kind == transport.StreamableHTTP
}

// lostError is the failure of a request whose session ended.
type lostError struct{ error }

func (e lostError) Unwrap() error { return e.error }

func (s *Session) lost() error { return lostError{context.Cause(s.ctx)} }

// IsLost reports whether a request failed because its session ended.
func IsLost(err error) bool {
	_, lost := errors.AsType[lostError](err)
	return lost
}

func isUnknownMethod(err error) bool { return resource.HasCode(err, resource.CodeMethodNotFound) }
