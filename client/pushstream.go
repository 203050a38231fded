package client

import (
	"context"
	"errors"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
)

const (
	// streamPatience is how long the GET stream's headers are waited for: some
	// servers hold them back until there is an event.
	streamPatience = 400 * time.Millisecond
	// maxHollowStreams is how often the GET stream may end at once, empty, before it counts as missing.
	maxHollowStreams = 4
)

// pushStream is one opening of the GET stream.
type pushStream struct {
	// decided is closed once refused is set, or will not be.
	decided chan struct{}
	refused bool
	// opening is set while the server has not answered the GET.
	opening bool
	gap     chan struct{}
}

func newPushStream() *pushStream {
	return &pushStream{decided: make(chan struct{}), gap: make(chan struct{})}
}

// pushes opens the GET stream on first use, so a plain listing never pays for it.
func (t *streamableTransport) pushes(ctx context.Context) (bool, <-chan struct{}) {
	if t.session.modern() {
		return true, nil
	}
	t.mu.Lock()
	if t.stream == nil {
		t.stream = newPushStream()
		go t.keepStream(t.stream)
	}
	stream := t.stream
	t.mu.Unlock()
	select {
	case <-stream.decided:
		return !stream.refused, stream.gap
	case <-ctx.Done():
		return false, nil
	}
}

// isOpening reports whether the stream with this gap has yet to open.
func (t *streamableTransport) isOpening(gap <-chan struct{}) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stream.gap != gap || t.stream.opening
}

// reopenStream ends a GET stream that may have stalled.
func (t *streamableTransport) reopenStream() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.endStream != nil {
		t.endStream()
	}
}

// replace tells those who relied on a stream to look again.
func (t *streamableTransport) replace(old *pushStream) *pushStream {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stream = newPushStream()
	close(old.gap)
	return t.stream
}

func (t *streamableTransport) keepStream(stream *pushStream) {
	defer crash.Guard()
	s := t.session
	b := &body{inbox: inbox{session: s}}
	var pauses backoff
	for worked, hollow := false, 0; ; {
		if hollow == maxHollowStreams {
			stream.refused = true
			close(stream.decided)
			t.refusedStream(errors.New("it ends as soon as it is opened"))
			return
		}
		presumed := stream
		patience := time.AfterFunc(streamPatience, func() {
			presumed.opening = true
			close(presumed.decided)
		})
		ctx, cancel := context.WithCancel(s.ctx)
		t.mu.Lock()
		if t.endStream != nil {
			t.endStream()
		}
		t.endStream = cancel
		t.mu.Unlock()
		response, err := t.get(ctx, b)
		if !patience.Stop() {
			stream = t.replace(stream)
		}
		stream.refused = err != nil
		close(stream.decided)

		opened, pause := time.Now(), time.Duration(0)
		status, _ := errors.AsType[*statusError](err)
		switch {
		case err == nil:
			worked, b.start = true, ""
			ended := b.read(response) == nil // however it ends, it is opened again
			_ = response.Body.Close()
			if hollow++; !ended || b.start != "" || time.Since(opened) > steadyStream {
				hollow = 0
			}
			stream, pause = t.replace(stream), max(b.events.Retry, pauses.after(time.Since(opened), steadyStream))
			if !sleep(s.ctx, pause) {
				return
			}
			continue
		case s.ctx.Err() != nil:
			return
		case b.events.LastID != "": // perhaps only resuming is refused
			b.events.LastID = ""
		case worked && status != nil && status.forgotSession():
			s.end(errSessionExpired)
			return
		case worked || errors.Is(err, errInterrupted) || status != nil && status.busy():
			s.doubt.ring()
			pause = pauses.next()
		default:
			t.refusedStream(err)
			return
		}
		if !sleep(s.ctx, pause) {
			return
		}
		stream = t.replace(stream)
	}
}

func (t *streamableTransport) refusedStream(reason error) {
	s := t.session
	if id := s.identity.Load(); id.offers.Subscribe || len(id.announces) > 0 {
		s.conn.deviate(missingStream, "", "notifications are declared, but there is no GET stream:", reason.Error())
	}
	s.doubt.ring() // or is it the session that is gone?
}
