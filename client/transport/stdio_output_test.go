package transport

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOutputIsAwaitedWhileItsLinesKeepComing(t *testing.T) {
	const pause = 70 * time.Millisecond
	for name, c := range map[string]struct {
		lines       int
		ends        bool
		least, most time.Duration
	}{
		"a slow drain":           {lines: 50, ends: true, least: 50 * pause, most: 50 * pause},
		"a pipe that stays open": {least: drainLimit, most: drainLimit},
		"lines without end":      {lines: 1000, least: longestDrain, most: longestDrain + drainLimit},
	} {
		synctest.Test(t, func(t *testing.T) {
			var output recentOutput
			start, done, written := time.Now(), make(chan struct{}), make(chan struct{})
			go func() {
				defer close(written)
				for range c.lines {
					time.Sleep(pause)
					output.add("a line")
				}
				if c.ends {
					close(done)
				}
			}()
			output.awaitEnd(t.Context(), done, start.Add(drainLimit))
			if waited := time.Since(start); waited < c.least || waited > c.most {
				t.Errorf("%s: waited %v", name, waited)
			}
			<-written
		})
	}
}
