package ordered

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
)

// FlatMap is Map for work that has many results. Work that is ahead of the loop waits in send,
// which reports false once no more is wanted.
func FlatMap[In, Out any](
	ctx context.Context, limit int, inputs iter.Seq[In], work func(ctx context.Context, input In, send func(Out) bool),
) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		start := func(_ context.Context, input In) <-chan Out {
			results := make(chan Out, 1)
			running.Go(func() {
				defer crash.Guard()
				defer close(results)
				work(ctx, input, func(out Out) bool { return send(ctx, results, out) })
			})
			return results
		}
		for results := range Map(ctx, limit, inputs, start) {
			for out := range results {
				if ctx.Err() != nil || !yield(out) {
					cancel() // before Map waits for inputs, which may be waiting for work to end
					return
				}
			}
		}
	}
}

// Merge runs work for all inputs at once. At first it yields all results of one input before any of the
// next, so that quick work has a fixed order. After orderedFor it yields them as they come, so that slow
// work holds up no other. It stops early when ctx ends, and nothing that it started outlives the loop.
func Merge[In, Out any](
	ctx context.Context, orderedFor time.Duration, inputs []In, work func(context.Context, In) iter.Seq[Out],
) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		inOrder, endOrder := context.WithTimeout(ctx, orderedFor)
		defer endOrder()

		results := make(chan Out)
		earlierDone := make(chan struct{})
		close(earlierDone)
		for _, input := range inputs {
			turn, done := earlierDone, make(chan struct{})
			earlierDone = done
			running.Go(func() {
				defer crash.Guard()
				defer close(done)
				defer func() { <-turn }() // so that done stands for all inputs up to this one
				for out := range work(ctx, input) {
					select {
					case <-turn:
					case <-inOrder.Done():
					}
					if !send(ctx, results, out) {
						return
					}
				}
			})
		}
		for {
			select {
			case <-earlierDone:
				return
			case out := <-results:
				if ctx.Err() != nil || !yield(out) {
					return
				}
			}
		}
	}
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
