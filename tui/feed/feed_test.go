package feed_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/feed"
)

// deliver does what the update loop does with a command's message, and returns the next command.
func deliver(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(feed.Msg); ok {
		return result()
	}
	return nil
}

// recorder notes the values that were applied.
type recorder []int

func (r *recorder) apply(value int) tea.Cmd {
	*r = append(*r, value)
	return nil
}

// counter is an endless sequence that notes how it was used.
type counter struct {
	produced int
	ended    bool
}

func (c *counter) values(yield func(int) bool) {
	for c.produced = 1; yield(c.produced); {
		c.produced++
	}
	c.ended = true
}

func TestDoWorksInTheCommandAndAppliesInTheUpdateLoop(t *testing.T) {
	failure := errors.New("broken")
	worked, applied := false, false
	work := func() (int, error) {
		worked = true
		return 7, failure
	}
	cmd := feed.Do(t.Context(), work, func(value int, err error) tea.Cmd {
		applied = value == 7 && errors.Is(err, failure)
		return tea.Quit
	})
	if worked {
		t.Fatal("the work ran in the update loop")
	}
	msg := cmd()
	if !worked || applied {
		t.Fatalf("after the command: worked %v, applied %v", worked, applied)
	}
	if next := deliver(msg); !applied || next == nil {
		t.Error("the result and its error were not applied, or the next command was lost")
	}
}

func TestOnlyTheNewestRunOfAJobIsApplied(t *testing.T) {
	var job feed.Job
	var got recorder
	start := func(run int) tea.Msg {
		return feed.Then(job.Restart(t.Context()), func() tea.Cmd { return got.apply(run) })()
	}
	first, second := start(1), start(2)
	deliver(second)
	deliver(first)
	if !job.Running() {
		t.Error("a started job is not running")
	}
	third := start(3)
	job.Stop()
	deliver(third)
	if !slices.Equal(got, recorder{2}) || job.Running() {
		t.Errorf("applied %v, running %v", got, job.Running())
	}
}

func TestAfterWaitsForItsDelayOrForTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		var got recorder
		start := time.Now()
		apply := func() tea.Cmd { return got.apply(int(time.Since(start).Seconds())) }
		deliver(feed.After(ctx, 2*time.Second, apply)())
		deliver(feed.After(ctx, time.Hour, apply)())
		if !slices.Equal(got, recorder{2}) || time.Since(start) != 3*time.Second {
			t.Errorf("applied at %v s, and returned after %v", got, time.Since(start))
		}
	})
}

func TestFollowAppliesEveryValueInOrder(t *testing.T) {
	var got recorder
	for cmd := feed.Follow(t.Context(), slices.Values([]int{1, 2, 3}), got.apply); cmd != nil; {
		cmd = deliver(cmd())
	}
	if !slices.Equal(got, recorder{1, 2, 3}) {
		t.Errorf("applied %v", got)
	}
}

func TestFollowDoesNotRunAheadAndReleasesItsSequence(t *testing.T) {
	for name, inFlight := range map[string]bool{"cancelled between values": false, "with one on its way": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				var source counter
				var got recorder
				cmd := deliver(feed.Follow(ctx, source.values, got.apply)())
				synctest.Wait()
				if source.produced != 1 {
					t.Errorf("%d values were produced for one applied", source.produced)
				}
				if inFlight {
					msg := cmd()
					cmd = func() tea.Msg { return msg }
				}
				cancel()
				for cmd != nil {
					cmd = deliver(cmd())
				}
				if !slices.Equal(got, recorder{1}) || !source.ended {
					t.Errorf("applied %v, sequence ended %v", got, source.ended)
				}
			})
		})
	}
}

func TestReceiveEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		values := make(chan int, 2)
		values <- 1
		values <- 2
		if got := slices.Collect(feed.Receive(ctx, values)); !slices.Equal(got, []int{1, 2}) {
			t.Errorf("got %v", got)
		}
	})
}
