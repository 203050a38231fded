package client

import (
	"context"
	"time"
)

// beacon wakes everyone who waits for a change. Its owner's lock guards it.
type beacon struct{ next chan struct{} }

// wait is closed at the next flash.
func (b *beacon) wait() <-chan struct{} {
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

func (b *beacon) flash() {
	if b.next != nil {
		close(b.next)
		b.next = nil
	}
}

// bell wakes one waiter, however often it is rung in between.
type bell chan struct{}

func newBell() bell { return make(bell, 1) }

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

func (b bell) silence() {
	select {
	case <-b:
	default:
	}
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// sleep reports whether ctx is still good afterwards.
func sleep(ctx context.Context, pause time.Duration) bool {
	if pause > 0 {
		waitFor(ctx, nil, pause)
	}
	return ctx.Err() == nil
}

// waitFor reports whether done came before the limit and the end of ctx.
func waitFor(ctx context.Context, done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-ctx.Done():
	case <-time.After(limit):
	}
	return false
}

// within derives a context from ctx that also ends with other.
func within(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(other, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
