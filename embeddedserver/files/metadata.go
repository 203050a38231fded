package files

import (
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/djherbis/times"

	"github.com/mcpview/mcpview/embeddedserver"
)

// Metadata is the document at file://metadata/{path}. A link is described by its target.
type Metadata struct {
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

func describe(at location, info fs.FileInfo) (facts Metadata, created time.Time) {
	shown := printable(filepath.Join(at.root.path, filepath.FromSlash(at.rel)))
	facts = Metadata{
		Name: filepath.Base(shown), Path: shown, LastModified: embeddedserver.Timestamp(info.ModTime()),
		IsDirectory: info.IsDir(), IsRegularFile: info.Mode().IsRegular(), IsSymbolicLink: at.root.isLink(at.rel),
	}
	if !facts.IsDirectory {
		facts.Size = info.Size()
	}
	path := at.root.pathOf(at.rel)
	if stamps, err := times.Stat(path); err == nil && stamps.HasBirthTime() && stamps.BirthTime().Unix() > 0 {
		created = stamps.BirthTime()
		facts.CreationTime = new(embeddedserver.Timestamp(created))
	}
	facts.addAccess(path, info)
	return facts, created
}

// printable makes a file's name fit for JSON. Its URI keeps the exact bytes.
func printable(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }
