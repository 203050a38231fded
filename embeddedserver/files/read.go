package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

var errWithheld = fmt.Errorf("%w: it is ignored, excluded or a credential file", resource.ErrWithheld)

// Read returns a file's bytes, or its metadata. It asks the disk, never the index.
func (p *Provider) Read(_ context.Context, uri string) (embeddedserver.Content, error) {
	at, err := p.locate(uri)
	if err != nil {
		return embeddedserver.Content{}, err
	}
	found, err := at.read(p.options.MaxFile, &p.lastReads)
	if at.metadata {
		found.MetadataOf = contentPrefix + strings.TrimPrefix(uri, metadataPrefix)
	}
	found.Meta.Polling = at.root.isPolled(at.rel)
	return found, classify(err)
}

func (at location) read(limit int64, lastReads *lastReads) (embeddedserver.Content, error) {
	var none embeddedserver.Content
	real, err := at.root.resolve(at.rel)
	if err != nil {
		return none, err
	}
	confined, name, err := at.root.confine(real)
	if err != nil {
		return none, err
	}
	defer confined.Close()
	info, err := confined.Stat(name)
	if err != nil {
		return none, err
	}
	details := describe(at, info)
	if at.metadata {
		data, err := json.Marshal(details, jsontext.WithIndent("  "))
		return embeddedserver.Content{Data: append(data, '\n'), MIMEType: "application/json"}, err
	}
	var found embeddedserver.Content
	if info.Size() >= largeFile {
		found, err = lastReads.of(at.root.pathOf(real)).read(confined, name, info, limit)
	} else {
		found.Data, err = readRegular(confined, name, info, limit)
	}
	if err != nil {
		return none, err
	}
	found.MIMEType, found.Binary = typeOfContent(details.Name, sampleOf(found))
	found.Meta = resource.Meta{File: details, Updated: details.LastModified}
	if details.CreationTime != nil {
		found.Meta.Created = *details.CreationTime
	}
	return found, nil
}

// confine opens the folder that a read of rel must not leave, and returns the file's name in it.
// It is opened for each read, so that it follows a root that is replaced.
func (p *policy) confine(rel string) (confined *os.Root, name string, err error) {
	folder, name := p.realPath(), filepath.Join(".", filepath.FromSlash(rel))
	if p.only != nil && p.isLink(rel) {
		target, err := filepath.EvalSymlinks(p.pathOf(rel))
		if err != nil {
			return nil, "", err
		}
		folder, name = filepath.Dir(target), filepath.Base(target)
	}
	confined, err = os.OpenRoot(folder)
	return confined, name, err
}

// resolve follows links. Both the name and what it leads to must be served.
func (p *policy) resolve(rel string) (string, error) {
	path := p.pathOf(rel)
	info, statErr := os.Stat(path)
	isFolder := statErr == nil && info.IsDir()
	if !p.serves(rel, isFolder) {
		return "", errWithheld
	}
	if statErr != nil {
		// The error must not tell whether a file exists outside the root, or in a withheld folder.
		if parent, _ := split(rel); rel != "" {
			if _, err := p.resolve(parent); errors.Is(err, errOutside) || errors.Is(err, errWithheld) {
				return "", err
			}
		}
		return "", statErr
	}
	if p.only != nil {
		return rel, nil // a link that was named may lead anywhere
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	real, inside := relative(p.realPath(), target)
	switch {
	case !inside:
		return "", errOutside
	case real != rel && !p.serves(real, isFolder):
		return "", errWithheld
	}
	return real, nil
}

func (p *policy) isLink(rel string) bool {
	info, err := os.Lstat(p.pathOf(rel))
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// openRegular also returns the size that the file has once it is open.
func openRegular(confined *os.Root, name string, info fs.FileInfo, limit int64) (*os.File, int, error) {
	if err := checkReadable(info, limit); err != nil {
		return nil, 0, err
	}
	// A pipe that has taken the file's place since then must not block the open.
	file, err := confined.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err = file.Stat()
	if err == nil {
		err = checkReadable(info, limit)
	}
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, int(info.Size()), nil
}

func readRegular(confined *os.Root, name string, info fs.FileInfo, limit int64) ([]byte, error) {
	file, expected, err := openRegular(confined, name, info, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(file, limit+1))
	if size > limit {
		return nil, tooLarge(size, limit)
	}
	return data.Bytes(), err
}

func checkReadable(info fs.FileInfo, limit int64) error {
	switch {
	case info.IsDir():
		return fmt.Errorf("%w: it is a folder, which has only metadata (%sPATH)",
			resource.ErrNotAFile, metadataPrefix)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%w: it is a pipe, a socket or a device", resource.ErrNotAFile)
	case info.Size() > limit:
		return tooLarge(info.Size(), limit)
	}
	return nil
}

func tooLarge(size, limit int64) error {
	return fmt.Errorf("%w: it has %s bytes and the limit is %s",
		resource.ErrFileTooLarge, content.Number(size), content.Number(limit))
}

// classify turns the system's errors into the server's.
func classify(err error) error {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		return embeddedserver.NotFound("there is no such file")
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w by the operating system", resource.ErrDenied)
	case ok:
		return fmt.Errorf("I/O error: %w", pathErr.Err)
	}
	return err
}
