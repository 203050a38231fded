package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
)

// maxIdleSenders is as many reads as a search makes at once.
const maxIdleSenders = 16

// senderPool runs each job on a goroutine of its own, and keeps some idle goroutines for the next jobs. Growing a new
// stack through net/http for every request is costly.
type senderPool struct {
	jobs chan func()
	idle atomic.Int32
}

// start never blocks. The idle goroutines exit when ctx ends.
func (p *senderPool) start(ctx context.Context, job func()) {
	select {
	case p.jobs <- job:
	default:
		go p.work(ctx, job)
	}
}

func (p *senderPool) work(ctx context.Context, job func()) {
	defer crash.Guard()
	for {
		job()
		if p.idle.Add(1) > maxIdleSenders {
			p.idle.Add(-1)
			return
		}
		select {
		case job = <-p.jobs:
			p.idle.Add(-1)
		case <-ctx.Done():
			return
		}
	}
}

// pendingCancels counts the cancellations that are being sent, so that closing can wait for them.
type pendingCancels struct {
	mu      sync.Mutex
	running int
	allSent signal.Broadcast
}

func (p *pendingCancels) start(send func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running++
	go func() {
		defer crash.Guard()
		send()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.running--
		if p.running == 0 {
			p.allSent.Notify()
		}
	}()
}

func (p *pendingCancels) wait(limit time.Duration) {
	p.mu.Lock()
	running, allSent := p.running, p.allSent.Next()
	p.mu.Unlock()
	if running > 0 {
		signal.Wait(context.Background(), allSent, limit)
	}
}
