package atomicfile

import (
	"os"
	"path/filepath"
)

// renameInFolder takes two paths in the same folder. Unlike os.Rename, it can replace a file that a reader who
// allows that still has open, such as a snapshot that is being browsed.
func renameInFolder(from, to string) error {
	folder, err := os.OpenRoot(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Rename(filepath.Base(from), filepath.Base(to))
}
