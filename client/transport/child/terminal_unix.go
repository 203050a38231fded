//go:build unix

package child

import (
	"errors"
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

func openTerminal() (*terminal, error) {
	blocking, device, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer blocking.Close()
	_ = pty.Setsize(blocking, &pty.Winsize{Cols: 80, Rows: 24}) // only a command's layout depends on it
	// A file that is made from a non-blocking descriptor can be closed while it is read.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		return nil, errors.Join(err, device.Close())
	}
	return newTerminal(os.NewFile(uintptr(fd), "terminal"), device), nil
}

// hidesInput reports whether the command has turned the echo off.
func (t *terminal) hidesInput() (hidden bool) {
	control(t.device, func(fd int) {
		settings, err := unix.IoctlGetTermios(fd, getTermios)
		hidden = err == nil && settings.Lflag&unix.ECHO == 0
	})
	return hidden
}

// control calls use unless the file is closed.
func control(file *os.File, use func(fd int)) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { use(int(fd)) })
	}
}
