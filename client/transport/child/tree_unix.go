//go:build unix

package child

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// processTree is a process group, and the descendants that have left it.
type processTree struct {
	group        int
	outsideGroup []*os.Process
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
	p.tree = &processTree{group: cmd.Process.Pid}
	return func() string {
		_ = cmd.Wait() // the state has the outcome
		return cmd.ProcessState.String()
	}, nil
}

// findDescendants records the descendants now. Once a parent has exited, its children can no longer be traced.
func (t *processTree) findDescendants() { t.outsideGroup = descendantsOutside(t.group, t.group) }

func (t *processTree) running() bool {
	if slices.ContainsFunc(t.outsideGroup, isRunning) {
		return true
	}
	return !errors.Is(syscall.Kill(-t.group, 0), syscall.ESRCH) && !hasOnlyZombies(t.group)
}

func (t *processTree) terminate() {
	t.signal(syscall.SIGTERM)
	t.signal(syscall.SIGCONT) // a stopped process cannot act on it
}

func (t *processTree) kill() { t.signal(syscall.SIGKILL) }

func (t *processTree) release() {
	for _, process := range t.outsideGroup {
		_ = process.Release()
	}
}

// signal ignores errors: they mean that the process is already gone.
func (t *processTree) signal(signal syscall.Signal) {
	_ = syscall.Kill(-t.group, signal)
	for _, process := range t.outsideGroup {
		_ = process.Signal(signal)
	}
}
