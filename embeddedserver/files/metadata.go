package files

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/djherbis/times"

	"github.com/mcpview/mcpview/client/resource"
)

// describe makes the document at file://metadata/{path}.
func describe(at location, info fs.FileInfo) *resource.FileInfo {
	shown := printable(filepath.Join(at.root.path, filepath.FromSlash(at.rel)))
	details := &resource.FileInfo{
		Name: filepath.Base(shown), Path: shown, LastModified: resource.NewTimestamp(info.ModTime()),
		IsDirectory: info.IsDir(), IsRegularFile: info.Mode().IsRegular(), IsSymbolicLink: at.root.isLink(at.rel),
	}
	if !details.IsDirectory {
		details.Size = info.Size()
	}
	path := at.root.pathOf(at.rel)
	if stamps, err := times.Stat(path); err == nil && stamps.HasBirthTime() && stamps.BirthTime().Unix() > 0 {
		details.CreationTime = new(resource.NewTimestamp(stamps.BirthTime()))
	}
	addAccess(details, path, info)
	return details
}

// printable makes a file's name fit for JSON. Its URI keeps the exact bytes.
func printable(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }
