package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File is one of the files that WriteAll replaces.
type File struct {
	Path string
	Perm fs.FileMode
	// Fill produces the content.
	Fill func(io.Writer) error
}

// WriteAll replaces files that belong together. It replaces none until all are on the disk, so a full disk leaves no
// mixture of old and new ones.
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
		if err := os.Rename(temporaries[i], target); err != nil {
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
