//go:build unix

package files

import (
	"io/fs"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/mcpview/mcpview/client/resource"
)

func addAccess(m *resource.FileInfo, path string, _ fs.FileInfo) {
	m.IsHidden = strings.HasPrefix(m.Name, ".")
	m.IsReadable = unix.Access(path, unix.R_OK) == nil
	m.IsWritable = unix.Access(path, unix.W_OK) == nil
	m.IsExecutable = unix.Access(path, unix.X_OK) == nil
}
