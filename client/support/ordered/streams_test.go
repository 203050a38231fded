package ordered_test

import (
	"context"
	"iter"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpview/mcpview/client/support/ordered"
)

func TestMergeKeepsOrderOnlyAtFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sleep := func(_ context.Context, milliseconds int) iter.Seq[int] {
			time.Sleep(time.Duration(milliseconds) * time.Millisecond)
			return slices.Values([]int{milliseconds})
		}
		got := slices.Collect(ordered.Merge(t.Context(), time.Second, []int{500, 1, 9000, 2}, sleep))
		if want := []int{500, 1, 2, 9000}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		for range ordered.Merge(t.Context(), time.Second, []int{1, 2, 3}, sleep) {
			break // synctest fails if a goroutine is left
		}
	})
}
