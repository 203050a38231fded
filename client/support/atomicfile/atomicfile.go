// Package atomicfile replaces files so that a crash or a full disk leaves the old one whole.
package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with data. Its error names the path.
func Write(path string, data []byte, perm fs.FileMode) error {
	fill := func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
	if err := WriteAll(File{Path: path, Perm: perm, Fill: fill}); err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	return nil
}

// File is one of the files that WriteAll replaces.
type File struct {
	Path string
	Perm fs.FileMode
	// Fill produces the content.
	Fill func(io.Writer) error
}

// WriteAll replaces files that belong together. It replaces none until all are on the disk, so a full disk leaves no
// mixture of old and new ones. Their folders must exist. A symbolic link, as dotfile managers make, stays a link and
// its target is replaced.
func WriteAll(files ...File) error {
	var temporaries, targets []string
	defer func() {
		for _, temporary := range temporaries {
			os.Remove(temporary)
		}
	}()
	for _, file := range files {
		target, err := filepath.EvalSymlinks(file.Path)
		if err != nil {
			target = file.Path
		}
		if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
			return errors.New("it is not a regular file")
		}
		temporary, err := os.CreateTemp(filepath.Dir(target), ".tmp-"+filepath.Base(target))
		if err != nil {
			return withoutPath(err)
		}
		temporaries, targets = append(temporaries, temporary.Name()), append(targets, target)
		if err := file.writeTo(temporary); err != nil {
			return withoutPath(err)
		}
	}
	for i, target := range targets {
		if err := renameInFolder(temporaries[i], target); err != nil {
			return errors.Unwrap(err)
		}
	}
	return nil
}

// writeTo also closes temporary.
func (f File) writeTo(temporary *os.File) error {
	defer temporary.Close()
	if err := f.Fill(temporary); err != nil {
		return err
	}
	return errors.Join(temporary.Sync(), temporary.Close(), os.Chmod(temporary.Name(), f.Perm))
}

// withoutPath leaves out the name of the temporary file, which means nothing to the user and is new each time.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
