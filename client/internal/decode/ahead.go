package decode

import (
	"iter"

	"github.com/mcpview/mcpview/client/support/crash"
)

// readAhead yields the same items, but makes them on another goroutine while the caller uses those before. That
// goroutine has ended when the loop over the result does.
func readAhead[T any](items iter.Seq[T]) iter.Seq[T] {
	const batches, batchSize = 8, 256
	return func(yield func(T) bool) {
		// The batches go round between the two goroutines, so neither channel is ever too full to send to.
		empty, full := make(chan []T, batches), make(chan []T, batches)
		for range batches - 1 {
			empty <- make([]T, 0, batchSize)
		}
		go func() {
			defer crash.Guard()
			defer close(full)
			batch, wanted := make([]T, 0, batchSize), true
			for item := range items {
				batch = append(batch, item)
				if len(batch) == batchSize {
					full <- batch
					batch, wanted = <-empty
				}
				if !wanted {
					return
				}
			}
			full <- batch
		}()
		defer func() {
			close(empty)
			for range full {
			}
		}()
		for batch := range full {
			for _, item := range batch {
				if !yield(item) {
					return
				}
			}
			empty <- batch[:0]
		}
	}
}
