//go:build !windows

package atomicfile

import "os"

// renameInFolder takes two paths in the same folder.
func renameInFolder(from, to string) error { return os.Rename(from, to) }
