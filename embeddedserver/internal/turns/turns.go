// Package turns limits how many reads run at once, without letting slow ones hold up the rest.
package turns

import (
	"context"
	"sync"
	"time"
)

// Turns has a value for each read that counts.
type Turns chan struct{}

// New lets so many reads run at once.
func New(atOnce int) Turns { return make(Turns, atOnce) }

// Take waits for a turn. It ends when the caller calls done, which it must, or after the longest time.
func (t Turns) Take(ctx context.Context, longest time.Duration) (done func(), err error) {
	select {
	case t <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	free := sync.OnceFunc(func() { <-t })
	timer := time.AfterFunc(longest, free)
	return func() {
		timer.Stop()
		free()
	}, nil
}
