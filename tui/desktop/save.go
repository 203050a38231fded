package desktop

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/atomicfile"
)

// FileName suggests a name for a part. Whatever its URI, the name is a plain
// one: no folder, no dot-file, no option, no device, nothing that a shell reads.
func FileName(part resource.Part) string {
	const longest = 100
	uri, _, _ := strings.Cut(part.URI, "?")
	// A colon is escaped so that it does not start a segment: all of "urn:isbn:1" is the name.
	segment := resource.FileName(strings.ReplaceAll(strings.TrimRight(uri, "/"), ":", "%3A"))
	name := []rune(strings.Trim(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-", r) {
			return r
		}
		return '_'
	}, path.Base(segment)), "._-"))
	for len(string(name)) > longest {
		name = name[max(1, len(name)-longest):]
	}
	file := cmp.Or(strings.TrimLeft(string(name), "._-"), "resource")
	if !filepath.IsLocal(file) {
		file = "_" + file
	}
	if path.Ext(file) == "" && !strings.HasPrefix(uri, "file:") {
		file += content.ExtensionOfType(part.MIMEType)
	}
	return file
}

// Save writes data whole or not at all, and returns the file's full path.
// Without overwrite, an existing file is fs.ErrExist.
func Save(name, data string, overwrite bool) (string, error) {
	name, err := AbsolutePath(name)
	if err != nil {
		return "", err
	}
	mode := fs.FileMode(0o600)
	if existing, err := os.Stat(name); err == nil {
		mode = existing.Mode().Perm()
		if !overwrite {
			return "", fs.ErrExist
		}
	}
	return name, atomicfile.Write(name, []byte(data), mode)
}

// AbsolutePath is the path that a user means by a typed name, which may start with ~/.
func AbsolutePath(name string) (string, error) {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		name = filepath.Join(home, rest)
	}
	return filepath.Abs(name)
}
