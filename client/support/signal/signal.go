// Package signal wakes goroutines that wait for something to change. It has nothing to do with os/signal.
package signal

import (
	"context"
	"time"
)

// Signal wakes one waiter, which receives from it. Notifications that come before it does are merged into one.
type Signal chan struct{}

// New returns a Signal with no notification pending.
func New() Signal { return make(Signal, 1) }

// Notify never blocks.
func (s Signal) Notify() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Clear drops a pending notification.
func (s Signal) Clear() {
	select {
	case <-s:
	default:
	}
}

// Broadcast wakes all waiters. The zero value is ready. It must be guarded by the lock of the state that it is
// about, so that no change comes between reading that state and calling Next.
type Broadcast struct{ next chan struct{} }

// Next returns a channel that the next Notify closes.
func (b *Broadcast) Next() <-chan struct{} {
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

// Notify never blocks.
func (b *Broadcast) Notify() {
	if b.next != nil {
		close(b.next)
		b.next = nil
	}
}

// IsClosed reports whether done is closed, without waiting.
func IsClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// Wait reports whether it received from c before limit passed and before ctx ended.
func Wait(ctx context.Context, c <-chan struct{}, limit time.Duration) bool {
	select {
	case <-c:
		return true
	case <-ctx.Done():
	case <-time.After(limit):
	}
	return false
}

// Sleep pauses, and reports whether ctx has not ended.
func Sleep(ctx context.Context, pause time.Duration) bool {
	if pause > 0 {
		Wait(ctx, nil, pause)
	}
	return ctx.Err() == nil
}

// EndWith derives a context from ctx that also ends when other does.
func EndWith(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(other, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
