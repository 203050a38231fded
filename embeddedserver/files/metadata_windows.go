package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/mcpview/mcpview/client/resource"
)

func addAccess(m *resource.FileInfo, path string, info fs.FileInfo) {
	attributes, ok := info.Sys().(*syscall.Win32FileAttributeData)
	m.IsHidden = strings.HasPrefix(m.Name, ".") || (ok && attributes.FileAttributes&syscall.FILE_ATTRIBUTE_HIDDEN != 0)
	if file, err := os.Open(path); err == nil {
		m.IsReadable = true
		file.Close()
	}
	m.IsWritable = info.Mode()&0o200 != 0
	extension := strings.ToLower(filepath.Ext(path))
	m.IsExecutable = info.IsDir() || slices.Contains([]string{".exe", ".com", ".bat", ".cmd"}, extension)
}
