package gateway

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/mcpview/mcpview/client/bundle"
)

const (
	// coarsestTime is the precision of the worst file system's times. Within it, only its bytes show that a file
	// changed.
	coarsestTime = 2 * time.Second
	// writePause is how long a file that ends within a line must rest. Half a line may name more than the whole.
	writePause = 100 * time.Millisecond
)

// SelectionFile is a list of entries that is read again when it changes.
type SelectionFile struct {
	// path is empty for a list that cannot change.
	path    string
	entries []bundle.Entry
	// err is why there are no entries.
	err error

	info   fs.FileInfo
	data   []byte
	readAt time.Time
}

// FixedSelection is a list that cannot be read again, such as that of a pipe.
func FixedSelection(entries []bundle.Entry) *SelectionFile { return &SelectionFile{entries: entries} }

// OpenSelection reads a file for the first time.
func OpenSelection(path string) (*SelectionFile, error) {
	f := &SelectionFile{path: path}
	f.refresh()
	return f, f.err
}

// refresh reports whether the file has changed. One that cannot be read has no entries.
func (f *SelectionFile) refresh() (changed bool) {
	if f.path == "" {
		return false
	}
	info, err := os.Stat(f.path)
	if err == nil && f.isUnchanged(info) {
		return false
	}
	var data []byte
	if err == nil {
		f.info, f.readAt = info, time.Now()
		data, err = readAtRest(f.path, info)
	}
	if err == nil && f.err == nil && f.data != nil && bytes.Equal(data, f.data) {
		return false
	}
	f.data, f.entries = data, nil
	if err == nil {
		f.entries, err = bundle.ReadSelection(bytes.NewReader(data))
	} else {
		f.info = nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err == nil {
		f.err = nil
		return true
	}
	earlier := f.err
	f.entries, f.err = nil, fmt.Errorf("%s: %w", f.path, err)
	return earlier == nil || earlier.Error() != f.err.Error()
}

func (f *SelectionFile) isUnchanged(info fs.FileInfo) bool {
	return f.info != nil && os.SameFile(f.info, info) && info.Size() == f.info.Size() &&
		info.Mode() == f.info.Mode() && info.ModTime().Equal(f.info.ModTime()) &&
		f.readAt.Sub(info.ModTime()).Abs() > coarsestTime
}

func readAtRest(path string, info fs.FileInfo) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	data, err := os.ReadFile(path)
	isFresh := time.Since(info.ModTime()).Abs() < writePause
	for err == nil && isFresh && len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		time.Sleep(writePause)
		before := data
		data, err = os.ReadFile(path)
		isFresh = !bytes.Equal(before, data)
	}
	return data, err
}
