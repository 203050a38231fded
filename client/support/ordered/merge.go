package ordered

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
)

// Merge runs work for all inputs at once. At first it yields all results of one input before any of the
// next, so that quick work has a fixed order. After orderedFor it yields them as they come, so that slow
// work holds up no other. It stops early when ctx ends, and nothing that it started outlives the loop.
func Merge[In, Out any](
	ctx context.Context, orderedFor time.Duration, inputs []In, work func(context.Context, In) iter.Seq[Out],
) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		if len(inputs) == 1 { // It needs no goroutine, to and from which each result would be handed.
			work(ctx, inputs[0])(func(out Out) bool { return ctx.Err() == nil && yield(out) })
			return
		}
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
	case to <- value: // This is much cheaper than waiting on two channels.
		return ctx.Err() == nil
	default:
	}
	select {
	case to <- value:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
