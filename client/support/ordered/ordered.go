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
	return func(yield func(Out) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		pending := make(chan chan Out, limit-1) // the consumer holds one more
		running.Go(func() {
			defer crash.Guard()
			defer close(pending)
			for input := range inputs {
				result := make(chan Out, 1)
				select {
				case pending <- result:
					running.Go(func() {
						defer crash.Guard()
						result <- work(ctx, input)
					})
				case <-ctx.Done():
					return
				}
			}
		})
		for result := range pending {
			if out := <-result; ctx.Err() != nil || !yield(out) {
				return
			}
		}
	}
}
