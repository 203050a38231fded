// Package client keeps a live connection to one MCP server: it dials, lists,
// reads, caches, watches and reconnects, on every transport and in every
// protocol revision, and forgives what can be understood.
package client

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
)

// The defaults of Options.
const (
	DefaultTimeout    = 60 * time.Second
	DefaultMaxMessage = 256 << 20
	DefaultCacheBytes = 64 << 20
)

// Options adjust a connection. Zero values are the defaults.
type Options struct {
	// Timeout bounds the wait for each reply. Progress restarts it, for up to ten times as long. The time
	// that the server spends on other requests, or the user on a question, does not count.
	Timeout                time.Duration
	MaxMessage, CacheBytes int64
	Log                    *Log
	// Version is mcpview's own.
	Version string
	// Input answers a server's questions. Without it they fail with ErrNeedsInput.
	Input func(context.Context, InputRequest) (InputResponse, error)
}

// Conn is a connection to one server. It is safe for concurrent use.
type Conn struct {
	target  Target
	options Options
	timing  timing
	secrets *strings.Replacer
	web     *web // set and used by run alone
	// patient is set, by run, once a server that seemed dead may only have been busy.
	patient bool
	// seemsLegacy spares the next attempt on a channel its probe.
	seemsLegacy atomic.Bool

	ctx     context.Context
	stop    context.CancelCauseFunc
	closing sync.Once
	stopped chan struct{}
	redial  bell
	// stopping counts the commands that failed to connect and are being ended.
	stopping sync.WaitGroup

	lastID     atomic.Int64
	lingering  atomic.Int32
	cache      cache
	watchers   watchers
	deviations deviations
	withheld   withheldURIs
	farewells  farewells
	rateLimit  rateLimit
	// The three queues together keep polling near 20 requests a second.
	polls, backgroundPolls, backgroundChecks pollQueue
	// backgroundReads bounds the reads in flight for followers in the background.
	backgroundReads chan struct{}

	mu      sync.Mutex
	status  Status
	session *session
	// dialing is set while requests should wait rather than fail with dialErr.
	dialing bool
	dialErr error
	changed beacon
}

// Connect returns at once. It dials in the background, and again after a loss.
// Requests wait for the attempt in progress, and fail with its error.
func Connect(target Target, options Options) *Conn { return connect(target, options, defaultTiming) }

func connect(target Target, options Options, timing timing) *Conn {
	options.Timeout = cmp.Or(max(options.Timeout, 0), DefaultTimeout)
	options.MaxMessage = cmp.Or(max(options.MaxMessage, 0), DefaultMaxMessage)
	options.Version = cmp.Or(options.Version, "devel")
	c := &Conn{
		target: target, options: options, timing: timing, secrets: newMasker(target),
		stopped: make(chan struct{}), redial: newBell(), dialing: true,
		polls: newPollQueue(timing.poll / 10), backgroundPolls: newPollQueue(timing.poll / 30),
		backgroundChecks: newPollQueue(timing.poll / 2), backgroundReads: make(chan struct{}, maxBackgroundReads),
	}
	c.cache.limit = cmp.Or(options.CacheBytes, DefaultCacheBytes)
	c.ctx, c.stop = context.WithCancelCause(context.Background())
	go c.run()
	return c
}

// Name is the target's name.
func (c *Conn) Name() string { return c.target.Name }

// Target is what the connection was made with.
func (c *Conn) Target() Target { return c.target }

// Close ends the connection, its iterators and any process that it started.
func (c *Conn) Close() error {
	c.closing.Do(func() {
		c.farewells.wait(100 * time.Millisecond)
		c.stop(ErrClosed)
		<-c.stopped
		c.stopping.Wait()
		c.cache.clear()
		c.update(func() { c.status.State, c.status.Err, c.session = Closed, nil, nil })
		if c.target.Release != nil {
			c.target.Release()
		}
	})
	return nil
}

// Ready waits for the attempt in progress, and returns its error.
func (c *Conn) Ready(ctx context.Context) error {
	_, err := c.current(ctx)
	return c.failure("", err)
}

// Reconnect starts a new attempt now, as after a login. It ends the present session, if there is one.
func (c *Conn) Reconnect() {
	c.update(func() {
		c.dialing = true
		c.redial.ring()
		if c.session != nil {
			c.session.end(errRedialing)
		}
	})
}

// revive is Reconnect for a connection that is waiting to try again.
func (c *Conn) revive() {
	c.update(func() {
		if c.session == nil && !c.dialing {
			c.dialing = true
			c.redial.ring()
		}
	})
}

func (c *Conn) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.changed.flash()
}

// current waits for the attempt in progress, and returns its session.
func (c *Conn) current(ctx context.Context) (*session, error) {
	return c.awaitSession(ctx, nil)
}

// awaitSession is current, but waits on while the last attempt's error is the one already known.
func (c *Conn) awaitSession(ctx context.Context, known error) (*session, error) {
	for {
		c.mu.Lock()
		s, dialing, err, changed := c.session, c.dialing, c.dialErr, c.changed.wait()
		c.mu.Unlock()
		switch {
		case c.ctx.Err() != nil:
			return nil, ErrClosed
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case s != nil && s.ctx.Err() == nil:
			return s, nil
		case s == nil && !dialing && (known == nil || err.Error() != known.Error()):
			return nil, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
		case <-c.ctx.Done():
		}
	}
}

// run keeps the connection up until Close.
func (c *Conn) run() {
	defer crash.Guard()
	defer close(c.stopped)
	var pauses backoff
	for established := false; c.ctx.Err() == nil; {
		c.update(func() { c.dialing = true })
		c.redial.silence()
		s, err := c.dialWithin(established, pauses.tries)
		if err != nil {
			c.dialFailed(err, established, &pauses)
			continue
		}
		established = true
		began := time.Now()
		cause := c.serve(s)
		if !errors.Is(cause, errSessionExpired) || time.Since(began) < 20*time.Millisecond {
			waitFor(c.ctx, c.redial, pauses.after(time.Since(began), steadySession))
		}
	}
	if c.web != nil {
		c.web.pool.CloseIdleConnections()
	}
}

// dialFailed publishes a failure and waits until it is time to try again.
func (c *Conn) dialFailed(err error, established bool, pauses *backoff) {
	if c.ctx.Err() != nil {
		return
	}
	// Without the user, a login stays missing and a command that never worked stays broken.
	retry := !errors.Is(err, ErrNeedsLogin) && !errors.Is(err, ErrNeedsInput) && (established || isUnreachable(err) || isBusy(err))
	c.log(LogEntry{Kind: LogConnection, Text: err.Error(), Failed: true})
	c.update(func() {
		c.dialing, c.dialErr = len(c.redial) > 0, err
		c.status.State, c.status.Err = Failed, c.failure("", err)
		if retry && established {
			c.status.State = Reconnecting
		}
	})
	var again <-chan time.Time
	if retry {
		again = time.After(pauses.next())
	}
	select {
	case <-again:
	case <-c.redial:
		*pauses = backoff{}
		if !retry || !established {
			c.update(func() { c.status.State, c.status.Err = Connecting, nil })
		}
	case <-c.ctx.Done():
	}
}

// serve publishes a session, and returns why it ended.
func (c *Conn) serve(s *session) error {
	id := s.identity.Load()
	c.log(LogEntry{Kind: LogConnection, Text: "connected over " + string(s.kind) + ", protocol " + id.protocol})
	c.update(func() {
		c.session, c.dialing = s, false
		c.status = Status{
			State: Connected, Transport: s.kind, Protocol: id.protocol, ServerName: id.name, ServerVersion: id.version,
			Instructions: id.instructions, Offers: id.offers, Capabilities: id.capabilities,
		}
	})
	s.keepAlive()

	cause := context.Cause(s.ctx)
	c.cache.clear()
	if c.ctx.Err() == nil {
		c.log(LogEntry{Kind: LogConnection, Text: cause.Error(), Failed: true})
		c.update(func() {
			c.session, c.dialing = nil, true
			c.status.State, c.status.Err = Reconnecting, c.failure("", cause)
		})
	}
	s.close()
	if c.web != nil && !errors.Is(cause, errSessionExpired) {
		c.web.pool.CloseIdleConnections() // they may be half open too
	}
	return cause
}
