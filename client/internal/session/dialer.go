package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport"
)

// Endpoint is a way to reach one server: either Open, or HTTP.
type Endpoint struct {
	// Kind is that of Open. With HTTP it pins a transport, unless it is transport.Auto.
	Kind transport.Kind
	Open transport.Opener
	HTTP *transport.HTTP
}

// Dialer makes the sessions of one connection, one after another, and remembers what it learns of the server.
type Dialer struct {
	endpoint Endpoint
	options  Options
	// modernMeta is the same for every request, so it is built once.
	modernMeta lenient.Object

	// lastKind and lastWasLegacy describe the last session. Only Dial uses them.
	lastKind      transport.Kind
	lastWasLegacy bool
	// skipProbe is set while the server seems to be legacy, so server/discover is not tried on its silence.
	skipProbe atomic.Bool
	// slowServer is set once a server that seemed dead may only have been busy.
	slowServer atomic.Bool

	lastID         atomic.Int64
	rateLimit      rateLimit
	pendingCancels pendingCancels
	// closing counts the sessions that failed their handshake and are still being closed.
	closing sync.WaitGroup
}

// NewDialer contacts nothing.
func NewDialer(endpoint Endpoint, options Options) *Dialer {
	return &Dialer{endpoint: endpoint, options: options, modernMeta: options.modernMeta()}
}

// Dial returns a session that has done its handshake, and lasts until ctx ends at the latest. failures counts the
// attempts that have failed since the last session. Only one Dial may run at a time.
func (d *Dialer) Dial(ctx context.Context, failures int) (s *Session, err error) {
	if pinned := d.options.Protocol; pinned != "" && !slices.Contains(resource.Protocols, pinned) {
		known := strings.Join(resource.Protocols, ", ")
		return nil, fmt.Errorf("protocol revision %q is not known; use one of %s", pinned, known)
	}
	switch {
	case d.endpoint.HTTP == nil:
		s, err = d.negotiateChannel(ctx, ctx, d.endpoint.Kind, d.endpoint.Open)
	case d.lastKind == transport.Auto:
		s, err = d.negotiateURL(ctx, ctx)
	default:
		// An attempt made during an outage may hang although the server is back, so a URL that used to answer is
		// given up sooner. Each failure allows more time, in case the server is only slow.
		attempt, cancel := context.WithTimeout(ctx, min(healthLimit*time.Duration(failures+1), d.options.Timeout))
		defer cancel()
		s, err = d.negotiateURL(ctx, attempt)
		if errors.Is(err, context.DeadlineExceeded) {
			err = errSilent
		}
	}
	if err == nil {
		d.lastKind, d.lastWasLegacy = s.kind, !s.modern()
	}
	return s, err
}

// open makes a session that has yet to do its handshake.
func (d *Dialer) open(lifetime context.Context, kind transport.Kind, open transport.Opener) (*Session, error) {
	s := &Session{
		dialer: d, options: &d.options, kind: kind, opened: make(chan struct{}), checkHealth: signal.New(),
		calls: map[int64]*call{},
	}
	s.ctx, s.end = context.WithCancelCause(lifetime)
	s.senders.jobs = make(chan func())
	s.questions.cancels = map[string]context.CancelFunc{}
	s.questions.readers = semaphore.NewWeighted(allReaders)
	s.subscribing.foregroundSlots = make(chan struct{}, maxSubscribing)
	s.subscribing.backgroundSlots = make(chan struct{}, maxSubscribing)
	defer close(s.opened)
	var err error
	s.transport, err = open(s.ctx, receiver{s})
	if err != nil {
		s.end(err)
		return nil, err
	}
	return s, nil
}

// discard closes a session in the background, since a process may take seconds to exit.
func (d *Dialer) discard(s *Session) {
	s.end(resource.ErrClosed)
	d.closing.Go(s.Close)
}

// Release closes a session that has ended, so that the next can be dialled.
func (d *Dialer) Release(s *Session) {
	s.Close()
	if !errors.Is(context.Cause(s.ctx), transport.ErrSessionExpired) {
		d.closeIdleConnections() // They may be as dead as the one that failed.
	}
}

func (d *Dialer) closeIdleConnections() {
	if d.endpoint.HTTP != nil {
		d.endpoint.HTTP.CloseIdleConnections()
	}
}

// SendCancellations gives the cancellations that are on their way a moment to leave, before a connection is closed.
func (d *Dialer) SendCancellations() { d.pendingCancels.wait(100 * time.Millisecond) }

// Close waits for what failed attempts have left. It follows the last Dial.
func (d *Dialer) Close() {
	d.closing.Wait()
	d.closeIdleConnections()
}
