// Package client keeps a live connection to one MCP server, on any transport and in any protocol revision.
//
// A Conn dials in the background and again after a loss, repeats the requests that are safe to repeat, and follows
// the pages of a listing. Its errors are *resource.Error: they name the server, hold no secret, and wrap one of the
// kinds in package resource where one applies. Its iterators give a slow consumer the newest state, never a backlog,
// and end with their context or the connection.
//
// The rest of the work is done below it: internal/session speaks the protocol over a transport, internal/decode reads
// the replies, and internal/live keeps what is followed current.
package client

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/internal/live"
	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/internal/skills"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/client/wirelog"
)

// The defaults of Options.
const (
	DefaultTimeout    = 60 * time.Second
	DefaultMaxMessage = 256 << 20
	defaultCacheBytes = 64 << 20
)

// Options adjust a connection. Zero values are the defaults.
type Options struct {
	// Timeout bounds the wait for each reply. Progress restarts it, for up to ten times as long. The time that the
	// server spends on other requests, or the user on a question, does not count.
	Timeout                time.Duration
	MaxMessage, CacheBytes int64
	Log                    *wirelog.Log
	// Version is mcpview's own.
	Version string
	// Input answers a server's questions. Without it they fail with resource.ErrNeedsInput.
	Input func(context.Context, resource.InputRequest) (resource.InputResponse, error)
	// Unattended says that no one is there to ask for a restart, so a command that fails to start is run again.
	Unattended bool
}

// Conn is a connection to one server. It is safe for concurrent use.
type Conn struct {
	target     Target
	log        *wirelog.Writer
	deviations *deviation.List
	hub        *live.Hub
	dialer     *session.Dialer
	// targetErr is why the target can never be dialled, if it cannot.
	targetErr error
	// retriesStart is set for a command that is run again even if it has never worked.
	retriesStart bool
	// withheld has what the latest listing said that it left out on purpose.
	withheld atomic.Pointer[[]string]
	skills   skills.Index
	appPages appPages

	// ctx ends with Close, and stopped is closed once run has returned.
	ctx     context.Context
	stop    context.CancelCauseFunc
	closing sync.Once
	stopped chan struct{}
	dialNow signal.Signal

	mu      sync.Mutex
	status  Status
	session *session.Session
	// dialing is set while requests should wait for a session rather than fail with dialErr.
	dialing bool
	dialErr error
	changed signal.Broadcast
}

// Connect returns at once. Requests wait for the attempt to connect that is in progress, and fail with its error.
func Connect(target Target, options Options) *Conn {
	c := &Conn{target: target, stopped: make(chan struct{}), dialNow: signal.New(), dialing: true}
	c.ctx, c.stop = context.WithCancelCause(context.Background())
	c.log = &wirelog.Writer{Log: options.Log, Server: target.Name, Masker: secrets.NewMasker(target.settings())}
	wire := transport.NewOptions(cmp.Or(max(options.MaxMessage, 0), DefaultMaxMessage), c.log)
	c.retriesStart = options.Unattended && len(target.Command) > 0
	c.deviations = wire.Deviations
	c.hub = live.NewHub(c.ctx, hubConnection{c}, live.Options{
		CacheBytes: cmp.Or(options.CacheBytes, defaultCacheBytes), InProcess: target.Embedded != nil,
	})
	sessionOptions := session.Options{
		Options: wire,
		Timeout: cmp.Or(max(options.Timeout, 0), DefaultTimeout), Version: cmp.Or(options.Version, "devel"),
		Protocol: target.Protocol, Input: options.Input, Changed: c.announced, IsFollowing: c.hub.IsFollowing,
		Roots: target.Roots, LogLevel: target.LogLevel, CheckSkill: c.checkSkillFile,
	}
	endpoint, err := target.endpoint(sessionOptions)
	c.dialer, c.targetErr = session.NewDialer(endpoint, sessionOptions), err
	go c.run()
	return c
}

// Name is the target's name.
func (c *Conn) Name() string { return c.target.Name }

// Target is what the connection was made with.
func (c *Conn) Target() Target { return c.target }

// Deviations lists what the server has got wrong so far, each kind once.
func (c *Conn) Deviations() []resource.Deviation { return c.deviations.All() }

// DeviationsOf lists those that were seen in one resource.
func (c *Conn) DeviationsOf(uri string) []resource.Deviation { return c.deviations.Of(uri) }

// Close ends the connection and its iterators, and waits for any process that it started.
func (c *Conn) Close() error {
	c.closing.Do(func() {
		c.dialer.SendCancellations()
		c.stop(resource.ErrClosed)
		<-c.stopped
		c.dialer.Close()
		c.hub.ClearCache()
		c.update(func() { c.status.State, c.status.Err, c.session = Closed, nil, nil })
		if c.target.Release != nil {
			c.target.Release()
		}
	})
	return nil
}

// Ready waits for the attempt in progress, and returns its error.
func (c *Conn) Ready(ctx context.Context) error {
	_, err := c.awaitSession(ctx, nil)
	return c.nameError("", err)
}

// update changes the state under the lock, and wakes all who wait for it.
func (c *Conn) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.changed.Notify()
}

// awaitSession waits for the attempt in progress, and returns its outcome. If that is the error known, it waits for
// a later attempt.
func (c *Conn) awaitSession(ctx context.Context, known error) (*session.Session, error) {
	for {
		c.mu.Lock()
		s, dialing, err, changed := c.session, c.dialing, c.dialErr, c.changed.Next()
		c.mu.Unlock()
		switch {
		case c.ctx.Err() != nil:
			return nil, resource.ErrClosed
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case s != nil && s.Context().Err() == nil:
			return s, nil
		case s == nil && !dialing && !errors.Is(err, known):
			return nil, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
		case <-c.ctx.Done():
		}
	}
}

// nameError makes an error fit for callers. It returns nil for nil.
func (c *Conn) nameError(subject string, cause error) error {
	if cause == nil {
		return nil
	}
	mask := c.log.Masker.Mask
	return &resource.Error{Server: mask(c.Name()), Subject: mask(subject), Reason: mask(cause.Error()), Cause: cause}
}

// hubConnection is the side of a Conn that its live.Hub sees.
type hubConnection struct{ conn *Conn }

func (h hubConnection) AwaitSession(ctx context.Context, known error) (live.Session, error) {
	s, err := h.conn.awaitSession(ctx, known)
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (h hubConnection) IsConnected() bool {
	h.conn.mu.Lock()
	defer h.conn.mu.Unlock()
	return h.conn.session != nil && h.conn.session.Context().Err() == nil
}

func (h hubConnection) NameError(subject string, err error) error {
	return h.conn.nameError(subject, err)
}

func (h hubConnection) CountsChanged() { h.conn.update(func() {}) }
