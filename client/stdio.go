package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/transport/child"
	"github.com/mcpview/mcpview/client/transport/frame"
)

const (
	lastWordsLines = 10
	// drainLimit is how long the output of a dead process is waited for.
	drainLimit = 500 * time.Millisecond
)

// stdioTransport speaks to a child process.
type stdioTransport struct {
	sharedChannel
	session *session
	process *child.Process
	user    *terminalUser
	stderr  streamEnd
	// turn lets one message be written at a time.
	turn chan struct{}

	mu        sync.Mutex
	lastWords []string
}

func (c *Conn) openStdio() (*session, error) {
	c.stopping.Wait() // two copies of a server would save over each other
	if c.ctx.Err() != nil {
		return nil, ErrClosed
	}
	process, err := child.Start(child.Options{
		Command: c.target.Command, Env: c.target.Env, Dir: c.target.Dir,
		Terminal: c.target.Terminal != nil, Kill: c.target.Kill,
	})
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("cannot start %s: command not found; install it or give its full path", c.target.Command[0])
	} else if err != nil {
		return nil, fmt.Errorf("cannot start the server: %w; check the command and its folder", err)
	}
	s := c.newSession(Stdio)
	t := &stdioTransport{session: s, process: process, turn: make(chan struct{}, 1)}
	t.user = &terminalUser{terminal: c.target.Terminal, server: c.Name(), stderr: &t.stderr}
	t.user.stopClock = func(ctx context.Context) (context.Context, func()) { return s.beginQuestion(ctx, "/dev/tty") }
	s.transport = t
	go func() {
		defer crash.Guard()
		process.Relay(t.user)
	}()
	outDone, errDone := make(chan struct{}), make(chan struct{})
	go t.readMessages(outDone)
	go t.readStderr(errDone)
	go t.waitExit(outDone, errDone)
	return s, nil
}

func (t *stdioTransport) readMessages(done chan<- struct{}) {
	defer crash.Guard()
	defer close(done)
	conn := t.session.conn
	splitter := inbox{session: t.session, noise: func(line string) {
		line = clip(line, 2*MaxLogText)
		conn.deviate(stdoutNoise, "", "stdout has text that is not a message:", line)
		t.said("stdout", line)
	}}.splitter()
	splitter.Lines = true
	_ = frame.Copy(t.process.Stdout, func(chunk string) bool { // waitExit reports the end
		t.process.Replied()
		t.user.refused.Store(false)
		splitter.Write(chunk)
		return true
	})
	splitter.Flush()
}

func (t *stdioTransport) readStderr(done chan<- struct{}) {
	defer crash.Guard()
	defer close(done)
	reader := bufio.NewReaderSize(io.TeeReader(t.process.Stderr, &t.stderr), 16<<10)
	for continued := false; ; {
		line, more, err := reader.ReadLine()
		if err != nil {
			t.stderr.end.Store(nil) // an unfinished line has been passed on
			return
		}
		if len(line) > 0 && !continued {
			t.said("", string(line))
		}
		continued = more
	}
}

func (t *stdioTransport) said(stream, line string) {
	t.session.conn.log(LogEntry{Kind: LogStderr, Method: stream, Text: line})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastWords = append(t.lastWords[max(0, len(t.lastWords)+1-lastWordsLines):], line)
}

// waitExit ends the session when the process ends, once all that it wrote has been read.
func (t *stdioTransport) waitExit(outDone, errDone <-chan struct{}) {
	select {
	case <-t.process.Exited:
	case <-outDone:
	}
	what := "closed its output"
	if t.process.Wait(drainLimit) {
		what = "ended (" + t.process.Status() + ")"
	}
	go t.process.Stop() // its descendants may take a while
	deadline := time.Now().Add(drainLimit)
	waitFor(t.session.ctx, outDone, drainLimit)
	waitFor(t.session.ctx, errDone, time.Until(deadline))
	if t.user.refused.Load() {
		t.session.end(errUnanswered)
		return
	}
	t.session.end(fmt.Errorf("the server %s%s", what, t.quote()))
}

func (t *stdioTransport) quote() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := t.lastWords
	// A line with no end is still being read while any descendant has the pipe.
	if unfinished := lastLine(t.stderr.String()); unfinished != "" {
		lines = append(slices.Clone(lines[max(0, len(lines)+1-lastWordsLines):]), unfinished)
	}
	if len(lines) == 0 {
		return " and printed nothing; check that the command starts an MCP server on stdio"
	}
	var text strings.Builder
	text.WriteString("; it last printed:")
	for _, line := range lines {
		text.WriteString("\n  " + t.session.conn.excerpt(line, 500))
	}
	return text.String()
}

// send writes the whole message even after the end of ctx, or the next one would be joined to its half.
func (t *stdioTransport) send(ctx context.Context, out outgoing) error {
	select {
	case t.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-t.turn }()
	if out.call != nil {
		t.process.Requested()
	}
	if _, err := t.process.Stdin.Write(append(out.body, '\n')); err != nil {
		go t.process.Stop() // waitExit has more to tell than a broken pipe
	}
	return nil
}

// starting is also true of a command that has exited, which must not be probed either.
func (t *stdioTransport) starting() bool {
	return isClosed(t.process.Exited) || t.process.HasUnreadInput()
}

func (t *stdioTransport) close() { t.process.Close() }

// streamEnd keeps the end of what one goroutine writes to it, for others to read.
type streamEnd struct{ end atomic.Pointer[string] }

func (s *streamEnd) Write(chunk []byte) (int, error) {
	const kept = 4096
	text := s.String() + string(chunk)
	s.end.Store(new(text[max(0, len(text)-kept):]))
	return len(chunk), nil
}

func (s *streamEnd) String() string {
	if end := s.end.Load(); end != nil {
		return *end
	}
	return ""
}

// lastLine is what follows the last line break.
func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
