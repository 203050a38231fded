// Package child runs a command so that it can ask questions on a terminal, and
// so that it and its descendants can be ended together without losing work.
//
// Stop closes the command's input, then asks it to end, and only then kills it, with a wait after each step.
package child

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/launch"
)

// exitTimeout is how long a command and its descendants get to exit after their
// input closes, and again after they are asked to. Many save their state then.
const exitTimeout = 2 * time.Second

// Options say what to run.
type Options struct {
	Command []string
	// Env is added to this process's environment.
	Env []string
	Dir string
	// Terminal gives the command a terminal of its own, where the system has them. See Process.Relay.
	Terminal bool
	// Readable takes the escape sequences and carriage returns out of the terminal's text. Terminal needs it.
	Readable func(text string) string
	// Kill, once closed, makes Stop end the command without waiting.
	Kill <-chan struct{}
}

// Process is a running command. The pipes are ours rather than os/exec's, so
// that its exit is seen even while a descendant holds them open.
type Process struct {
	Stdin, Stdout, Stderr *os.File
	// Exited is closed when the command itself has ended.
	Exited chan struct{}

	status   string
	tree     *processTree
	terminal *terminal // nil if it has none
	kill     <-chan struct{}
	stop     sync.Once
}

// Start runs a command.
func Start(options Options) (*Process, error) {
	cmd, err := launch.CommandWithEnv(context.Background(), options.Command, options.Dir, options.Env)
	if err != nil {
		return nil, err
	}

	theirIn, stdin, inErr := os.Pipe()
	stdout, theirOut, outErr := os.Pipe()
	stderr, theirErr, errErr := os.Pipe()
	defer closeAll(theirIn, theirOut, theirErr)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirIn, theirOut, theirErr
	p := &Process{Stdin: stdin, Stdout: stdout, Stderr: stderr, Exited: make(chan struct{}), kill: options.Kill}
	var wait func() (status string)
	err = errors.Join(inErr, outErr, errErr)
	if err == nil {
		enlargePipe(stdout)
		wait, err = p.start(cmd, options.Terminal)
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	if p.terminal != nil {
		p.terminal.readable = options.Readable
	}
	go func() {
		p.status = wait()
		close(p.Exited)
	}()
	return p, nil
}

// Status says how the command ended, once Exited is closed.
func (p *Process) Status() string { return p.status }

// HasUnreadInput reports whether the command has yet to read what it was sent. It is false where that is unknown.
func (p *Process) HasUnreadInput() bool { return unread(p.Stdin) > 0 }

// Wait reports whether the command ends within limit.
func (p *Process) Wait(limit time.Duration) bool {
	select {
	case <-p.Exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// Stop ends the command and its descendants, and returns as soon as they have
// gone. What they wrote can still be read.
func (p *Process) Stop() {
	p.stop.Do(func() {
		p.tree.findDescendants()
		closeAll(p.Stdin)
		p.terminal.refuseQuestions()
		if !p.waitForTree() {
			p.tree.terminate()
			if !p.waitForTree() {
				p.tree.kill()
				p.Wait(time.Second)
			}
		}
		p.tree.release()
		p.terminal.close()
	})
}

// waitForTree reports whether all the processes end within exitTimeout.
// A wrapper such as npx may exit before the server that it started.
func (p *Process) waitForTree() bool {
	deadline := time.After(exitTimeout)
	exited := p.Exited
	var lookAgain <-chan time.Time
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		select {
		case <-deadline:
			return false
		case <-p.kill:
			return false
		case <-exited:
			exited = nil
		case <-lookAgain:
		}
		if !p.tree.running() {
			return true
		}
		lookAgain = time.After(pause)
	}
}

// Close is Stop, and also closes the output pipes.
func (p *Process) Close() {
	p.Stop()
	closeAll(p.Stdout, p.Stderr)
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
