package child

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}

// widen lets a large reply cross a pipe in fewer turns. The default size works too.
func widen(pipe *os.File) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}

func unread(pipe *os.File) (size uint32) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { size, _ = unix.IoctlGetUint32(int(fd), unix.TIOCINQ) })
	}
	return size
}

// strays are the descendants of parent that are outside group.
func strays(parent, group int) (found []*os.Process) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for word := range strings.FieldsSeq(string(children)) {
			pid, err := strconv.Atoi(word)
			if err != nil {
				continue
			}
			if its, err := syscall.Getpgid(pid); err == nil && its != group {
				process, _ := os.FindProcess(pid) // never fails on Unix
				found = append(found, process)
			}
			found = append(found, strays(pid, group)...)
		}
	}
	return found
}
