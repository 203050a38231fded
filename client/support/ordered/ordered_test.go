package ordered

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestResultsKeepTheirOrderAndWorkOverlapsUpToTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seconds, start := []time.Duration{3, 2, 1, 3, 1, 2}, time.Now()
		sleep := func(_ context.Context, n time.Duration) time.Duration {
			time.Sleep(n * time.Second)
			return n
		}
		got := slices.Collect(Map(t.Context(), 3, slices.Values(seconds), sleep))
		if !slices.Equal(got, seconds) || time.Since(start) != 6*time.Second {
			t.Errorf("got %d after %v", got, time.Since(start))
		}
	})
}

func TestLeavingTheLoopCancelsTheWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // which fails if a goroutine is left
		for n := range Map(t.Context(), 4, slices.Values([]int{
			0, 1, 2, 3, 4, 5, 6, 7,
		}), func(ctx context.Context, n int) int {
			if n > 0 {
				<-ctx.Done()
			}
			return n
		}) {
			if n == 0 {
				break
			}
			t.Errorf("got %d", n)
		}
	})
}
