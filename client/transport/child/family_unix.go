//go:build unix

package child

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// family is a process group, and the descendants that have left it.
type family struct {
	group  int
	strays []*os.Process
}

// start puts the command in a session of its own. In ours it would be stopped
// when it touched the user's terminal, or else compete for the keys.
func (p *Process) start(cmd *exec.Cmd, withTerminal bool) (wait func() string, err error) {
	if withTerminal {
		// If the system has no terminal to spare, only a command that asks something fails.
		if terminal, err := openTerminal(); err == nil {
			return p.startUnderLeader(cmd, terminal)
		}
	}
	cmd.SysProcAttr = newSession()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p.family = &family{group: cmd.Process.Pid}
	return func() string {
		_ = cmd.Wait() // the state has the outcome
		return cmd.ProcessState.String()
	}, nil
}

// findDescendants notes the descendants while their parents still live to name them.
func (f *family) findDescendants() { f.strays = strays(f.group, f.group) }

func (f *family) running() bool {
	if slices.ContainsFunc(f.strays, isRunning) {
		return true
	}
	return !errors.Is(syscall.Kill(-f.group, 0), syscall.ESRCH) && !hasOnlyZombies(f.group)
}

func (f *family) terminate() {
	f.signal(syscall.SIGTERM)
	f.signal(syscall.SIGCONT) // a stopped process cannot act on it
}

func (f *family) kill() { f.signal(syscall.SIGKILL) }

func (f *family) release() {
	for _, stray := range f.strays {
		_ = stray.Release()
	}
}

// signal ignores errors: they mean that the process is already gone.
func (f *family) signal(signal syscall.Signal) {
	_ = syscall.Kill(-f.group, signal)
	for _, stray := range f.strays {
		_ = stray.Signal(signal)
	}
}
