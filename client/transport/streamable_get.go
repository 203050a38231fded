package transport

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/backoff"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
)

const (
	// headersWait is how long the GET stream's headers are waited for before it counts as Opening. Some servers and
	// proxies hold them back until there is an event.
	headersWait = 400 * time.Millisecond
	// maxEmptyStreams is how often the GET stream may end at once, with no event, before it counts as missing.
	maxEmptyStreams = 4
)

// streamAttempt is one stretch of time in which the state of the GET stream stays the same.
type streamAttempt struct {
	// known is closed once state is set.
	known   chan struct{}
	state   Stream
	changed chan struct{}
}

func newStreamAttempt() *streamAttempt {
	return &streamAttempt{known: make(chan struct{}), changed: make(chan struct{})}
}

func (a *streamAttempt) publish(state Stream) {
	state.Changed = a.changed
	a.state = state
	close(a.known)
}

// openStreamEarly asks for the GET stream while the handshake's last message is on its way, which saves a round trip.
// initialized is closed once that message has been taken.
func (t *streamable) openStreamEarly(protocol string, initialized <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.protocol = protocol
	t.openStream(initialized)
}

// openStream starts the GET stream, unless that has been done. The caller holds the lock.
func (t *streamable) openStream(initialized <-chan struct{}) {
	if t.stream == nil {
		t.stream = newStreamAttempt()
		body := t.http.newBodyReader(t.to, 0)
		go (&getStream{transport: t, attempt: t.stream, body: body, initialized: initialized}).run()
	}
}

func (t *streamable) Stream(ctx context.Context) Stream {
	t.mu.Lock()
	if t.protocol == resource.ModernProtocol { // Notifications come in the response to a listen.
		t.mu.Unlock()
		return Stream{}
	}
	t.openStream(nil)
	attempt := t.stream
	t.mu.Unlock()
	select {
	case <-attempt.known:
		return attempt.state
	case <-ctx.Done():
	case <-t.ctx.Done():
	}
	return Stream{State: Refused}
}

// getStream keeps the GET stream open. Only its own goroutine uses it.
type getStream struct {
	transport *streamable
	attempt   *streamAttempt
	body      *bodyReader
	pauses    backoff.Pauses
	// initialized is closed when the handshake ends. It is nil unless the first GET is sent before that.
	initialized <-chan struct{}
	// hasOpened is set once the server has accepted a GET.
	hasOpened bool
	// emptyStreams counts the streams in a row that ended at once.
	emptyStreams int
}

func (g *getStream) run() {
	defer crash.Guard()
	t := g.transport
	for g.emptyStreams < maxEmptyStreams {
		pause, err := g.openAndRead()
		if err != nil && g.wasTooEarly(err) {
			continue
		}
		if err != nil {
			var again bool
			pause, again = g.afterRefusal(err)
			if !again {
				return
			}
		}
		if !signal.Sleep(t.ctx, pause) {
			return
		}
		if err != nil {
			g.nextAttempt()
		}
	}
	g.giveUp(errors.New("it ends as soon as it is opened"))
}

// wasTooEarly reports, once, whether a refusal may only mean that the handshake had not ended. It waits until it has.
func (g *getStream) wasTooEarly(err error) bool {
	initialized := g.initialized
	g.initialized = nil
	if initialized == nil || g.hasOpened || Status(err) == http.StatusMethodNotAllowed {
		return false
	}
	<-initialized
	return true
}

// nextAttempt tells those who relied on the present state to ask again.
func (g *getStream) nextAttempt() {
	old := g.attempt
	g.attempt = newStreamAttempt()
	g.transport.mu.Lock()
	g.transport.stream = g.attempt
	g.transport.mu.Unlock()
	close(old.changed)
}

// openAndRead returns the server's refusal, or else the pause that should follow the end of the stream. When it
// returns, the caller has yet to publish the state of g.attempt.
func (g *getStream) openAndRead() (pause time.Duration, err error) {
	ctx, cancel := context.WithCancel(g.transport.ctx)
	defer cancel()
	waiting := g.attempt
	slow := time.AfterFunc(headersWait, func() { waiting.publish(Stream{State: Opening}) })
	response, err := g.transport.get(ctx, g.body.events.LastID)
	if !slow.Stop() {
		g.nextAttempt()
	}
	if err != nil {
		return 0, err
	}
	g.attempt.publish(Stream{State: Open, Reopen: cancel})
	g.hasOpened = true
	opened := time.Now()
	err = g.body.read(response)
	lasted := time.Since(opened)
	if err == nil && g.body.start == "" && lasted <= backoff.SteadyStream {
		g.emptyStreams++
	} else {
		g.emptyStreams = 0
	}
	g.nextAttempt()
	return max(g.body.events.Retry, g.pauses.After(lasted, backoff.SteadyStream)), nil
}

// afterRefusal publishes a refusal, and decides whether and when to try again.
func (g *getStream) afterRefusal(err error) (pause time.Duration, again bool) {
	t := g.transport
	switch {
	case t.ctx.Err() != nil:
	case g.body.events.LastID != "": // Perhaps only resuming is refused.
		g.body.events.LastID, again = "", true
	case g.hasOpened && meansSessionExpired(err):
		t.to.End(ErrSessionExpired)
	case g.hasOpened || errors.Is(err, resource.ErrInterrupted) || IsBusy(err):
		t.to.CheckHealth()
		pause, again = g.pauses.Next(), true
	default:
		g.giveUp(err)
		return 0, false
	}
	g.attempt.publish(Stream{State: Refused})
	return pause, again
}

func (g *getStream) giveUp(reason error) {
	g.attempt.publish(Stream{State: Refused, Missing: reason})
	g.transport.to.CheckHealth() // It may be the whole session that is gone.
}
