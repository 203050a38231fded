package child

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const getTermios = unix.TCGETS

func newSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

// executable is a path to this program that holds even after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// enlargePipe lets a large reply cross a pipe in fewer reads. If it fails, the default size still works.
func enlargePipe(pipe *os.File) {
	control(pipe, func(fd int) { _, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, 1<<20) })
}

func unread(file *os.File) (size uint32) {
	control(file, func(fd int) { size, _ = unix.IoctlGetUint32(fd, unix.TIOCINQ) })
	return size
}

// isBeingRead reports whether a process waits in a read of the terminal. Linux
// lets in one reader at a time, so a read of no bytes is then refused.
func (t *terminal) isBeingRead() bool {
	if unread(t.device) > 0 {
		return false
	}
	fd, err := unix.Open(t.device.Name(), unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	_, err = unix.Read(fd, nil)
	return errors.Is(err, unix.EAGAIN)
}

// hasEnded is true of a zombie too. An orphan stays one where nothing reaps it, as in many containers.
func hasEnded(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	return err != nil || bytes.HasPrefix(afterName, []byte(" Z"))
}

func isRunning(process *os.Process) bool { return !hasEnded(process.Pid) }

func hasOnlyZombies(group int) bool {
	entries, err := os.ReadDir("/proc")
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			return false
		}
		its, _ := syscall.Getpgid(pid) // much cheaper than reading the state of every process
		return its == group && !hasEnded(pid)
	})
}

// descendantsOutside are the descendants of parent that are outside group.
func descendantsOutside(parent, group int) (found []*os.Process) {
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
			found = append(found, descendantsOutside(pid, group)...)
		}
	}
	return found
}
