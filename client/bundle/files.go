package bundle

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/support/atomicfile"
)

// PartPath is where a part of a split output goes, counted from 1: context-2.xml for context.xml.
func PartPath(path string, number int) string {
	extension := filepath.Ext(path)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), number, extension)
}

// WrittenFor matches the name of each file that writing to path can make in its folder, temporary ones included.
func WrittenFor(path string, split bool) *regexp.Regexp {
	extension, number := filepath.Ext(path), ""
	if split {
		number = `-\d+`
	}
	name := regexp.QuoteMeta(strings.TrimSuffix(filepath.Base(path), extension)) + number + regexp.QuoteMeta(extension)
	return regexp.MustCompile(`^(?:` + name + `|\.tmp-` + name + `\d+)$`)
}

// WriteFile replaces the file at path atomically. A new one is private to the user, as what it holds may be.
func (p Part) WriteFile(path string) error { return atomicfile.WriteAll(p.asFile(path)) }

func (p Part) asFile(path string) atomicfile.File {
	mode := fs.FileMode(0o600)
	if old, err := os.Stat(path); err == nil {
		mode = old.Mode().Perm()
	}
	return atomicfile.File{Path: path, Perm: mode, Fill: func(out io.Writer) error {
		_, err := io.WriteString(out, p.String())
		return err
	}}
}

// WriteParts writes each part to its PartPath, and removes the further parts of an earlier, longer output.
// The user did not spell those paths out, so it touches no file that is not such a part.
func (b *Bundle) WriteParts(path string) error {
	var files []atomicfile.File
	for i, part := range b.Parts {
		partPath := PartPath(path, i+1)
		if _, err := os.Lstat(partPath); !errors.Is(err, fs.ErrNotExist) && !isSavedPart(partPath) {
			return fmt.Errorf("%s is in the way, and is not a part of a context; choose another name", partPath)
		}
		files = append(files, part.asFile(partPath))
	}
	if err := atomicfile.WriteAll(files...); err != nil {
		return err
	}
	for number := len(b.Parts) + 1; isSavedPart(PartPath(path, number)); number++ {
		if err := os.Remove(PartPath(path, number)); err != nil {
			return err
		}
	}
	return nil
}

// IsSavedContextFile reports whether a file holds a context that this package wrote.
func IsSavedContextFile(path string) bool { return isSavedContext(startOfFile(path)) }

// isSavedPart reports whether a file is a part of a split output, by the note that it starts with in each format.
func isSavedPart(path string) bool {
	start := startOfFile(path)
	hasLabel := func(label string) bool { return strings.Contains(start[:min(len(start), 100)], label) }
	return isSavedContext(start) && slices.ContainsFunc([]string{"<part>", "## Part\n", `note": "part"`}, hasLabel)
}

// startOfFile is empty for what is not a regular file that can be read.
func startOfFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, longestStart))
	return string(start)
}
