//go:build unix

package child

import (
	"os"
	"syscall"
)

// family is a process group, and the descendants that have left it.
type family struct {
	leader int
	strays []*os.Process
}

func adopt(process *os.Process) family { return family{leader: process.Pid} }

// count notes the descendants while their parents still live to name them.
func (f *family) count() { f.strays = strays(f.leader, f.leader) }

func (f *family) terminate() { f.signal(syscall.SIGTERM) }

func (f *family) kill() {
	f.signal(syscall.SIGKILL)
	for _, stray := range f.strays {
		_ = stray.Release()
	}
}

// signal ignores errors: they mean that the process is already gone.
func (f *family) signal(signal syscall.Signal) {
	_ = syscall.Kill(-f.leader, signal)
	for _, stray := range f.strays {
		_ = stray.Signal(signal)
	}
}
