package files

import (
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/djherbis/times"

	"github.com/mcpview/mcpview/embeddedserver"
)

// fileMetadata is the document at file://metadata/{path}. A link is described by its target.
type fileMetadata struct {
	Name           string  `json:"name"`
	Path           string  `json:"path"`
	Size           int64   `json:"size"`
	LastModified   string  `json:"lastModified"`
	CreationTime   *string `json:"creationTime"`
	IsDirectory    bool    `json:"isDirectory"`
	IsRegularFile  bool    `json:"isRegularFile"`
	IsSymbolicLink bool    `json:"isSymbolicLink"`
	IsHidden       bool    `json:"isHidden"`
	IsReadable     bool    `json:"isReadable"`
	IsWritable     bool    `json:"isWritable"`
	IsExecutable   bool    `json:"isExecutable"`
}

func describe(at location, info fs.FileInfo) (details fileMetadata, created time.Time) {
	shown := printable(filepath.Join(at.root.path, filepath.FromSlash(at.rel)))
	details = fileMetadata{
		Name: filepath.Base(shown), Path: shown, LastModified: embeddedserver.Timestamp(info.ModTime()),
		IsDirectory: info.IsDir(), IsRegularFile: info.Mode().IsRegular(), IsSymbolicLink: at.root.isLink(at.rel),
	}
	if !details.IsDirectory {
		details.Size = info.Size()
	}
	path := at.root.pathOf(at.rel)
	if stamps, err := times.Stat(path); err == nil && stamps.HasBirthTime() && stamps.BirthTime().Unix() > 0 {
		created = stamps.BirthTime()
		details.CreationTime = new(embeddedserver.Timestamp(created))
	}
	details.addAccess(path, info)
	return details, created
}

// printable makes a file's name fit for JSON. Its URI keeps the exact bytes.
func printable(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }
