//go:build unix

package terminal

import (
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Supported reports whether this system has pseudo-terminals.
const Supported = true

func startInPty(command *exec.Cmd, size *pty.Winsize) (*os.File, error) {
	// The controlling terminal is named by one of the program's descriptors that will be it.
	descriptor := 2
	if command.Stdin == nil {
		descriptor = 0
	} else if command.Stdout == nil {
		descriptor = 1
	}
	attributes := &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: descriptor}
	blocking, err := pty.StartWithAttrs(command, size, attributes)
	if err != nil {
		return nil, err
	}
	defer blocking.Close()
	// Only a file that is made from a non-blocking descriptor closes while it is being read.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	err = unix.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), blocking.Name()), err
}

func hangUp(process *os.Process) {
	_ = process.Signal(syscall.SIGHUP)
	_ = process.Signal(syscall.SIGCONT)
}
