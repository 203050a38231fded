//go:build unix && !linux

package child

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const getTermios = unix.TIOCGETA

func newSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func executable() (string, error) { return os.Executable() }

func enlargePipe(*os.File) {}

// unread relies on macOS, which gives what is in a pipe as the size of either end.
func unread(pipe *os.File) int64 {
	info, err := pipe.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func descendantsOutside(_, _ int) []*os.Process { return nil }

func isRunning(process *os.Process) bool { return process.Signal(syscall.Signal(0)) == nil }

func hasOnlyZombies(int) bool { return false }

func (*terminal) isBeingRead() bool { return false }
