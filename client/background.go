package client

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
)

// crew runs jobs in the background, and keeps one goroutine for the next:
// growing a new stack through net/http for each request is costly.
type crew struct {
	jobs    chan func()
	waiting atomic.Bool
}

func (c *crew) start(ctx context.Context, job func()) {
	select {
	case c.jobs <- job:
	default:
		go c.work(ctx, job)
	}
}

func (c *crew) work(ctx context.Context, job func()) {
	defer crash.Guard()
	for job(); c.waiting.CompareAndSwap(false, true); job() {
		select {
		case job = <-c.jobs:
			c.waiting.Store(false)
		case <-ctx.Done():
			return
		}
	}
}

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
		defer crash.Guard()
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
