package transport

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport/child"
	"github.com/mcpview/mcpview/client/transport/frame"
	"github.com/mcpview/mcpview/client/wirelog"
)

// drainLimit is how long the output of a process that has ended is waited for.
const drainLimit = 500 * time.Millisecond

// CommandOptions say what to run. Only Command is needed.
type CommandOptions struct {
	Command []string
	// Env has KEY=VALUE pairs that are added to this process's environment.
	Env []string
	Dir string
	// Terminal answers what the command asks on its terminal. Without it the command has none.
	Terminal resource.Terminal
	// Kill, once closed, ends the command without the time that it otherwise gets to save its work.
	Kill <-chan struct{}
}

// stdio speaks to a child process, with a message on each line.
type stdio struct {
	options Options
	to      Receiver
	process *child.Process
	user    *terminalUser
	stderr  streamEnd
	// writing holds a value while a message is being written.
	writing chan struct{}
	output  recentOutput
}

// Command opens a server by starting it.
func Command(command CommandOptions, options Options) Opener {
	return func(ctx context.Context, to Receiver) (Transport, error) {
		process, err := child.Start(child.Options{
			Command: command.Command, Env: command.Env, Dir: command.Dir,
			Terminal: command.Terminal != nil, Readable: withoutEscapes, Kill: command.Kill,
		})
		if errors.Is(err, exec.ErrNotFound) {
			const format = "cannot start %s: command not found; install it or give its full path"
			return nil, fmt.Errorf(format, command.Command[0])
		} else if err != nil {
			return nil, fmt.Errorf("cannot start the server: %w; check the command and its folder", err)
		}
		t := &stdio{options: options, to: to, process: process, writing: make(chan struct{}, 1)}
		t.user = &terminalUser{terminal: command.Terminal, server: options.Log.Server, to: to, stderr: &t.stderr}
		go func() {
			defer crash.Guard()
			process.Relay(t.user)
		}()
		stdoutDone, stderrDone := make(chan struct{}), make(chan struct{})
		go t.readStdout(stdoutDone)
		go t.readStderr(stderrDone)
		go func() {
			defer crash.Guard()
			to.End(t.waitExit(ctx, stdoutDone, stderrDone))
		}()
		return t, nil
	}
}

func (t *stdio) readStdout(done chan<- struct{}) {
	defer crash.Guard()
	defer close(done)
	noise := func(line string) {
		line = wirelog.Clip(line, 2*wirelog.MaxText)
		t.options.Deviations.Add(deviation.StdoutNoise, "", "stdout has text that is not a message:", line)
		t.keepLine("stdout", line)
	}
	splitter := &frame.Splitter{Handler: inbox{to: t.to, noise: noise}, Limit: t.options.MaxMessage, Lines: true}
	_ = frame.Copy(t.process.Stdout, func(chunk string) bool { // waitExit reports the end.
		t.process.Replied()
		t.user.refused.Store(false)
		splitter.Write(chunk)
		return true
	})
	splitter.Flush()
}

// readStderr keeps only the start of a very long line.
func (t *stdio) readStderr(done chan<- struct{}) {
	defer crash.Guard()
	defer close(done)
	reader := bufio.NewReaderSize(io.TeeReader(t.process.Stderr, &t.stderr), 16<<10)
	for continued := false; ; {
		line, more, err := reader.ReadLine()
		if err != nil {
			t.stderr.end.Store(nil) // An unfinished line has been passed on.
			return
		}
		if len(line) > 0 && !continued {
			t.keepLine("", string(line))
		}
		continued = more
	}
}

// keepLine logs a line that is not a message, and remembers it for the error if the server ends.
func (t *stdio) keepLine(stream, line string) {
	t.options.Log.Write(wirelog.Entry{Kind: wirelog.Stderr, Method: stream, Text: line})
	t.output.add(line)
}

// waitExit says how the process ended, once all that it wrote has been read.
func (t *stdio) waitExit(ctx context.Context, stdoutDone, stderrDone <-chan struct{}) error {
	select {
	case <-t.process.Exited:
	case <-stdoutDone:
	}
	what := "closed its output"
	if t.process.Wait(drainLimit) {
		what = "ended (" + t.process.Status() + ")"
	}
	go t.process.Stop() // Its descendants may take a while.
	deadline := time.Now().Add(drainLimit)
	signal.Wait(ctx, stdoutDone, drainLimit)
	t.output.awaitEnd(ctx, stderrDone, deadline)
	if t.user.refused.Load() {
		return errUnanswered
	}
	return fmt.Errorf("the server %s%s", what, DescribeOutput(t.quoteOutput(time.Time{})))
}

// quoteOutput repeats what the process has printed since a time.
func (t *stdio) quoteOutput(since time.Time) string {
	// A line with no end is still being read while any descendant has the pipe.
	lines := t.output.since(since)
	if unfinished := lastLine(t.stderr.String()); unfinished != "" {
		lines = append(lines, unfinished)
	}
	var text strings.Builder
	for _, line := range linesToQuote(lines) {
		text.WriteString("\n  " + t.options.Log.Excerpt(line, 500))
	}
	return text.String()
}

// Send writes the whole message even after the end of ctx, or the next one would be joined to its half.
func (t *stdio) Send(ctx context.Context, message Outgoing) error {
	select {
	case t.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-t.writing }()
	if message.ID != 0 {
		t.process.Requested()
	}
	if _, err := t.process.Stdin.Write(append(message.Body, '\n')); err != nil {
		go t.process.Stop() // waitExit has more to tell than a broken pipe.
	}
	return nil
}

func (t *stdio) Stream(context.Context) Stream { return Stream{} }

func (t *stdio) Observe(since time.Time) Observation {
	notListening := signal.IsClosed(t.process.Exited) || t.process.HasUnreadInput()
	return Observation{NotListening: notListening, Output: t.quoteOutput(since)}
}

func (t *stdio) Close() { t.process.Close() }
