package dbfile

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// openShared opens a file for reading. Unlike os.Open, os.OpenInRoot lets others delete the file meanwhile.
func openShared(path string) (*os.File, error) {
	return os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
}

// isLocked asks whether a writer has the exclusive lock, without taking any. Windows refuses to read a locked byte.
func isLocked(file *os.File) bool {
	_, err := file.ReadAt(make([]byte, 1), lockOffset)
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
