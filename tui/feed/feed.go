// Package feed brings the results of background work into the update loop.
//
// Work runs under a context. Its result is applied inside Update, and only if
// that context has not ended, so superseded work can never reach the screen.
package feed

import (
	"context"
	"iter"
	"time"

	tea "charm.land/bubbletea/v2"
)

// Msg is a result that has arrived. The program's Update calls it.
type Msg func() tea.Cmd

// Do runs work in the background and applies its result.
func Do[T any](ctx context.Context, work func() (T, error), apply func(T, error) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		result, err := work()
		return Then(ctx, func() tea.Cmd { return apply(result, err) })()
	}
}

// Then has Update call apply, unless ctx has ended by then.
func Then(ctx context.Context, apply func() tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		return Msg(func() tea.Cmd {
			if ctx.Err() != nil {
				return nil
			}
			return apply()
		})
	}
}

// After calls apply once delay has passed.
func After(ctx context.Context, delay time.Duration, apply func() tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(delay):
			return Then(ctx, apply)()
		}
	}
}

// Follow applies each value of a sequence that ends with ctx. It asks for the
// next only when the last has been applied, so values never queue up behind keys.
func Follow[T any](ctx context.Context, values iter.Seq[T], apply func(T) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		next, stop := iter.Pull(values)
		var pull tea.Cmd
		pull = func() tea.Msg {
			value, ok := next()
			if !ok || ctx.Err() != nil {
				stop()
				return nil
			}
			return Msg(func() tea.Cmd {
				if ctx.Err() != nil {
					return func() tea.Msg { stop(); return nil }
				}
				return tea.Batch(apply(value), pull)
			})
		}
		return pull()
	}
}

// Job is work of which only the newest run matters. The zero value is ready.
type Job struct{ cancel context.CancelFunc }

// Restart cancels the run before, and returns the context of the next.
func (j *Job) Restart(parent context.Context) context.Context {
	j.Stop()
	ctx, cancel := context.WithCancel(parent)
	j.cancel = cancel
	return ctx
}

// Stop cancels the current run, if any.
func (j *Job) Stop() {
	if j.cancel != nil {
		j.cancel()
		j.cancel = nil
	}
}

// Running reports whether a run was started and not yet stopped.
func (j *Job) Running() bool { return j.cancel != nil }

// Receive turns a channel into a sequence that ends with ctx. The channel must not be closed before then.
func Receive[T any](ctx context.Context, values <-chan T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for {
			select {
			case <-ctx.Done():
				return
			case value := <-values:
				if !yield(value) {
					return
				}
			}
		}
	}
}
