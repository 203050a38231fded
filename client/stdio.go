package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/crash"
	"github.com/mcpview/mcpview/client/internal/child"
	"github.com/mcpview/mcpview/client/internal/frame"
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
	// turn lets one message be written at a time.
	turn chan struct{}

	mu        sync.Mutex
	lastWords []string
}

func (c *Conn) openStdio() (*session, error) {
	process, err := child.Start(c.target.Command, c.target.Env, c.target.Dir)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("cannot start %s: command not found; install it or give its full path", c.target.Command[0])
	} else if err != nil {
		return nil, fmt.Errorf("cannot start the server: %w; check the command and its folder", err)
	}
	s := c.newSession(Stdio)
	t := &stdioTransport{session: s, process: process, turn: make(chan struct{}, 1)}
	s.transport = t
	outDone, errDone := make(chan struct{}), make(chan struct{})
	go t.readMessages(outDone)
	go t.readStderr(errDone)
	go t.mourn(outDone, errDone)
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
	_ = frame.Copy(t.process.Stdout, func(chunk string) bool { // mourn reports the end
		splitter.Write(chunk)
		return true
	})
	splitter.Flush()
}

func (t *stdioTransport) readStderr(done chan<- struct{}) {
	defer crash.Guard()
	defer close(done)
	reader := bufio.NewReaderSize(t.process.Stderr, 16<<10)
	for continued := false; ; {
		line, more, err := reader.ReadLine()
		if err != nil {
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

// mourn ends the session when the process ends, once all that it wrote has been read.
func (t *stdioTransport) mourn(outDone, errDone <-chan struct{}) {
	select {
	case <-t.process.Exited:
	case <-outDone:
	}
	what := "closed its output"
	if t.process.Wait(drainLimit) {
		what = "ended (" + t.process.Status() + ")"
	}
	t.process.Stop()
	waitFor(t.session.ctx, outDone, drainLimit)
	waitFor(t.session.ctx, errDone, drainLimit)
	t.session.end(fmt.Errorf("the server %s%s", what, t.quote()))
}

func (t *stdioTransport) quote() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.lastWords) == 0 {
		return " and printed nothing; check that the command starts an MCP server on stdio"
	}
	var text strings.Builder
	text.WriteString("; it last printed:")
	for _, line := range t.lastWords {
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
	if _, err := t.process.Stdin.Write(append(out.body, '\n')); err != nil {
		t.process.Stop() // mourn has more to tell than a broken pipe
	}
	return nil
}

func (t *stdioTransport) starting() bool { return t.process.HasUnreadInput() }

func (t *stdioTransport) close() { t.process.Close() }
