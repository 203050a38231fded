//go:build unix

package terminal

import (
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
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
	return pty.StartWithAttrs(command, size, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: descriptor})
}

func hangUp(process *os.Process) {
	_ = process.Signal(syscall.SIGHUP)
	_ = process.Signal(syscall.SIGCONT)
}
