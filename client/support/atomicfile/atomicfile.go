// Package atomicfile replaces files so that a crash or a full disk leaves the old one whole.
package atomicfile

import (
	"io/fs"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// Write replaces the file at path, whose folder must exist. A symbolic link,
// as dotfile managers make, stays a link and its target is replaced.
func Write(path string, data []byte, perm fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return atomicwriter.WriteFile(path, data, perm)
}
