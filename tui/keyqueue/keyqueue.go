// Package keyqueue is the one place where keys are held back.
//
// Keys that are sent with no pause must do what they would do one by one. So every key and paste joins a queue, and
// leaves it, in order, once what it acts on has arrived. No key keeps another waiting for more than two seconds.
package keyqueue

import (
	"cmp"
	"context"
	"slices"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/feed"
)

const maxWait = 2 * time.Second

// Wait says whether a key must wait, and for how long it may.
type Wait int

const (
	// NoWait means that the key can act now.
	NoWait Wait = iota
	// Short means that the key waits for up to two seconds, and then acts anyway.
	Short
	// Long means that the key waits for as long as it takes. It is dropped if it delays a later key for two seconds.
	Long
)

// ShortIf is Short if pending is set, and NoWait otherwise.
func ShortIf(pending bool) Wait {
	if pending {
		return Short
	}
	return NoWait
}

// Receiver is what the queue delivers to.
type Receiver struct {
	// Wait is asked about the first key in the queue, after every change. For a paste it gets the zero key.
	Wait func(tea.KeyPressMsg) Wait
	// Uses reports whether a key with alt has a meaning now.
	Uses func(tea.KeyPressMsg) bool
	// Handle acts on a key or a paste.
	Handle func(tea.Msg) tea.Cmd
}

// Queue holds keys and pastes. It belongs to the update loop.
type Queue struct {
	ctx      context.Context
	receiver Receiver
	held     []tea.Msg
	// timer limits the wait of the first held key.
	timer feed.Job
	// lastKeyWork runs until the last key's own work, such as a copy or a save, is done.
	lastKeyWork feed.Job
	// timedOut turns Short waits off until revision changes, so that keys do not each wait for the same slow read.
	timedOut bool
	revision int
}

// New returns an empty queue, whose timers end with ctx.
func New(ctx context.Context, receiver Receiver) *Queue { return &Queue{ctx: ctx, receiver: receiver} }

// Add puts a key or a paste at the end.
func (q *Queue) Add(msg tea.Msg) { q.held = append(q.held, msg) }

// Holding reports whether any key waits.
func (q *Queue) Holding() bool { return len(q.held) > 0 }

// Clear drops all the held keys.
func (q *Queue) Clear() {
	q.held = nil
	q.timer.Stop()
}

// StopWaiting ends Short waits, as if their time had run out.
func (q *Queue) StopWaiting() {
	q.lastKeyWork.Stop()
	q.timedOut = true
}

// SetRevision takes a number that changes when there is something new to wait for.
func (q *Queue) SetRevision(revision int) {
	if revision != q.revision {
		q.revision, q.timedOut = revision, false
	}
}

// Await returns cmd, and gives later keys a Short wait until its messages have arrived.
func (q *Queue) Await(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return tea.Sequence(cmd, feed.Then(q.lastKeyWork.Restart(q.ctx), func() tea.Cmd {
		q.lastKeyWork.Stop()
		return nil
	}))
}

// Release delivers the held keys, up to the first that must wait. Call it at the end of each update.
func (q *Queue) Release() tea.Cmd {
	var cmds []tea.Cmd
	for len(q.held) > 0 {
		q.splitEscape()
		if wait := q.firstWait(); wait != NoWait {
			return tea.Batch(append(cmds, q.limit(wait))...)
		}
		first := q.held[0]
		q.held = q.held[1:]
		q.timer.Stop()
		cmds = append(cmds, q.receiver.Handle(first))
	}
	return tea.Batch(cmds...)
}

func (q *Queue) firstWait() Wait {
	if q.lastKeyWork.Running() {
		return Short
	}
	key, _ := q.held[0].(tea.KeyPressMsg)
	wait := q.receiver.Wait(key)
	if wait == Short && q.timedOut {
		return NoWait
	}
	return wait
}

// limit runs the timer for the first key, unless that may wait without limit.
func (q *Queue) limit(wait Wait) tea.Cmd {
	if wait == Long && len(q.held) == 1 {
		q.timer.Stop()
		return nil
	}
	if q.timer.Running() {
		return nil
	}
	return feed.After(q.timer.Restart(q.ctx), maxWait, func() tea.Cmd {
		q.timer.Stop()
		if q.firstWait() == Long {
			q.held = q.held[1:]
		}
		q.StopWaiting()
		return nil
	})
}

// splitEscape turns a first key that has alt and no use into esc and that key. A terminal sends both the same way.
func (q *Queue) splitEscape() {
	key, _ := q.held[0].(tea.KeyPressMsg)
	if !key.Mod.Contains(tea.ModAlt) || key.Code > unicode.MaxRune || q.receiver.Uses(key) {
		return
	}
	key.Mod &^= tea.ModAlt
	if key.Mod&^tea.ModShift == 0 && unicode.IsPrint(key.Code) {
		key.Text = string(cmp.Or(key.ShiftedCode, key.Code))
	}
	q.held = slices.Replace[[]tea.Msg, tea.Msg](q.held, 0, 1, tea.KeyPressMsg{Code: tea.KeyEscape}, key)
}
