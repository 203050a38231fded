package decode

import (
	"testing"
	"testing/synctest"
)

// The bubble fails the test if a goroutine is left behind.
func TestReadingAheadKeepsTheOrderAndCanBeLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, c := range []struct{ offered, wanted int }{{0, 1}, {256, 999}, {9000, 9999}, {9000, 1}, {9000, 8999}} {
			got := 0
			for item := range readAhead(func(yield func(int) bool) {
				for i := 0; i < c.offered && yield(i); i++ {
				}
			}) {
				if item != got {
					t.Fatalf("item %d is %d", got, item)
				}
				got++
				if got == c.wanted {
					break
				}
			}
			if got != min(c.offered, c.wanted) {
				t.Errorf("%+v gave %d", c, got)
			}
		}
	})
}
