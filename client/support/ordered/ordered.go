// Package ordered runs slow work side by side and keeps the results in order.
package ordered

import (
	"context"
	"iter"
	"sync"

	"github.com/mcpview/mcpview/client/support/crash"
)

// Map yields work's result for each input, in order, with at most limit of them
// running or waiting to be yielded. It stops early when ctx ends, and nothing
// that it started outlives the loop.
func Map[In, Out any](
	ctx context.Context, limit int, inputs iter.Seq[In], work func(context.Context, In) Out,
) iter.Seq[Out] {
	return FlatMap(ctx, limit, inputs, func(ctx context.Context, input In, send func(Out) bool) {
		send(work(ctx, input))
	})
}

// FlatMap is Map for work that has many results. Work that is ahead of the loop waits in send,
// which reports false once no more is wanted.
func FlatMap[In, Out any](
	ctx context.Context, limit int, inputs iter.Seq[In], work func(ctx context.Context, input In, send func(Out) bool),
) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		pool := workers{idle: make(chan func())}
		defer pool.running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		pending := make(chan chan Out, limit-1) // the consumer holds one more
		pool.running.Go(func() {
			defer crash.Guard()
			defer close(pending)
			defer close(pool.idle)
			for input := range inputs {
				results := make(chan Out, 1)
				if !send(ctx, pending, results) {
					close(results)
					return
				}
				pool.start(func() {
					defer close(results)
					work(ctx, input, func(out Out) bool { return send(ctx, results, out) })
				})
			}
		})
		for results := range pending {
			for out := range results {
				if ctx.Err() != nil || !yield(out) {
					return
				}
			}
		}
	}
}

// workers run jobs until idle is closed. They are used again, since growing a new stack costs more than a small job.
type workers struct {
	running sync.WaitGroup
	idle    chan func()
}

func (w *workers) start(job func()) {
	select {
	case w.idle <- job:
	default:
		w.running.Go(func() {
			defer crash.Guard()
			job()
			for next := range w.idle {
				next()
			}
		})
	}
}
