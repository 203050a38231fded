// Package child runs a command so that it and its descendants can be ended together.
package child

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"time"
)

// How long a process gets to leave after its input closes, and after it is asked to.
const (
	inputGrace  = 50 * time.Millisecond
	signalGrace = 200 * time.Millisecond
)

// Process is a running command. The pipes are ours rather than os/exec's, so
// that its exit is seen even while a descendant holds them open.
type Process struct {
	Stdin, Stdout, Stderr *os.File
	// Exited is closed when the command itself has ended.
	Exited chan struct{}

	cmd    *exec.Cmd
	family family
	stop   sync.Once
}

// Start runs command in dir, with env added to the environment.
func Start(command, env []string, dir string) (*Process, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	cmd.SysProcAttr = attributes()

	theirIn, stdin, inErr := os.Pipe()
	stdout, theirOut, outErr := os.Pipe()
	stderr, theirErr, errErr := os.Pipe()
	defer closeAll(theirIn, theirOut, theirErr)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = theirIn, theirOut, theirErr
	err := errors.Join(inErr, outErr, errErr)
	if err == nil {
		widen(stdout)
		err = cmd.Start()
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	p := &Process{Stdin: stdin, Stdout: stdout, Stderr: stderr, Exited: make(chan struct{}), cmd: cmd, family: adopt(cmd.Process)}
	go func() {
		_ = cmd.Wait() // Status reports the outcome
		close(p.Exited)
	}()
	return p, nil
}

// Status says how the command ended, once Exited is closed.
func (p *Process) Status() string { return p.cmd.ProcessState.String() }

// HasUnreadInput reports whether the command has yet to read what it was sent. Where that cannot be told, it has not.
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

// Stop ends the command and its descendants. What they wrote can still be read.
func (p *Process) Stop() {
	p.stop.Do(func() {
		p.family.count()
		closeAll(p.Stdin)
		if !p.Wait(inputGrace) {
			p.family.terminate()
			p.Wait(signalGrace)
		}
		p.family.kill()
		p.Wait(time.Second)
	})
}

// Close is Stop, and gives up the output too.
func (p *Process) Close() {
	p.Stop()
	closeAll(p.Stdout, p.Stderr)
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
