//go:build unix

package dbfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// openShared opens a file for reading. It does not wait if a named pipe has taken the file's place.
func openShared(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
}

// isLocked asks whether a writer has the exclusive lock, without taking any.
func isLocked(file *os.File) bool {
	lock := unix.Flock_t{Type: unix.F_RDLCK, Start: lockOffset, Len: 1}
	return unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK
}
