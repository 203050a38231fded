package client

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
)

// Terminal is how a command that uses its terminal, as ssh and sudo do, reaches
// the user. Nothing that passes through it is logged. The text is the command's own.
type Terminal interface {
	// Tell shows text that needs no answer.
	Tell(server, text string)
	// Ask waits for a line. An error is a refusal. ctx ends when the command no longer asks.
	Ask(ctx context.Context, question TerminalQuestion) (answer string, err error)
}

// TerminalQuestion is what a command asks on its terminal.
type TerminalQuestion struct {
	Server, Text string
	// Secret is set when the answer must not be shown.
	Secret bool
}

// errUnanswered is why a command ended after the user refused its question.
var errUnanswered = fmt.Errorf("%w on the terminal, and got none", ErrNeedsInput)

// terminalUser is the child.User of one process.
type terminalUser struct {
	terminal Terminal
	server   string
	// stopClock keeps the user's time out of the timeout, until done is called.
	stopClock func(ctx context.Context) (_ context.Context, done func())

	// stderr is where a shell's read -p puts its prompt.
	stderr *streamEnd
	// refused is set from a refused question until the command goes on anyway.
	refused atomic.Bool
}

func (u *terminalUser) Tell(text string) { u.terminal.Tell(u.server, text) }

func (u *terminalUser) Ask(ctx context.Context, text string, secret bool) (string, error) {
	if text == "" {
		text = lastLine(strings.TrimSpace(u.stderr.String()))
	}
	ctx, done := u.stopClock(ctx)
	defer done()
	question := TerminalQuestion{Server: u.server, Text: cmp.Or(text, "It is waiting for input:"), Secret: secret}
	answer, err := u.terminal.Ask(ctx, question)
	u.refused.Store(err != nil && ctx.Err() == nil)
	return answer, err
}
