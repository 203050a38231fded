// Package looptest runs commands as Bubble Tea would, but lets a test decide when their results arrive.
// It works with the real clock and inside a synctest bubble.
package looptest

import (
	"context"
	"reflect"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/mcpview/mcpview/tui/feed"
)

// Loop calls its update function only on the test's goroutine.
type Loop struct {
	t       testing.TB
	ctx     context.Context
	update  func(tea.Msg) tea.Cmd
	results chan tea.Msg
	// inUse is held until the test has ended, and after that for each result that is discarded.
	inUse sync.Mutex
}

// New returns a loop that ends with the test. Register the model's cleanup after this call, so that it runs first.
func New(t testing.TB, update func(tea.Msg) tea.Cmd) *Loop {
	l := &Loop{t: t, ctx: t.Context(), update: update, results: make(chan tea.Msg)}
	l.inUse.Lock()
	t.Cleanup(l.inUse.Unlock)
	return l
}

// Start runs a command in the background.
func (l *Loop) Start(cmd tea.Cmd) { go l.run(cmd) }

// Send updates with a message, and starts the command that results.
func (l *Loop) Send(msg tea.Msg) { l.Start(l.update(msg)) }

// Until delivers results until a condition holds. If that takes a minute, the test fails with describe's text.
func (l *Loop) Until(holds func() bool, describe func() string) {
	l.t.Helper()
	for deadline := time.After(time.Minute); !holds(); {
		select {
		case msg := <-l.results:
			l.Send(msg)
		case <-deadline:
			l.t.Fatalf("time ran out waiting for %s", describe())
		}
	}
}

// Pass delivers results for a while. It is for tests with fake time.
func (l *Loop) Pass(duration time.Duration) {
	for over := time.After(duration); ; {
		select {
		case msg := <-l.results:
			l.Send(msg)
		case <-over:
			return
		}
	}
}

// Next takes a result that is ready, without delivering it. It is nil if there is none.
func (l *Loop) Next() tea.Msg {
	select {
	case msg := <-l.results:
		return msg
	default:
		return nil
	}
}

// run returns once all of a command's messages have been taken.
func (l *Loop) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case nil:
	case tea.BatchMsg:
		var all sync.WaitGroup
		for _, cmd := range msg {
			all.Go(func() { l.run(cmd) })
		}
		all.Wait()
	default:
		// The type of tea.Sequence's message is not exported.
		sequence := reflect.TypeFor[[]tea.Cmd]()
		if value := reflect.ValueOf(msg); value.CanConvert(sequence) {
			for _, cmd := range value.Convert(sequence).Interface().([]tea.Cmd) {
				l.run(cmd)
			}
			return
		}
		select {
		case l.results <- msg:
		case <-l.ctx.Done():
			l.discard(msg)
		}
	}
}

// discard lets feed.Follow see that its context has ended. A synctest bubble cannot end until that has stopped.
func (l *Loop) discard(msg tea.Msg) {
	if apply, ok := msg.(feed.Msg); ok {
		l.inUse.Lock()
		cmd := apply()
		l.inUse.Unlock()
		l.run(cmd)
	}
}
