package document

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// Archive reads the members of a zip file, up to a limit on what they unpack to together.
type Archive struct {
	ctx         context.Context
	members     map[string]*zip.File
	done, limit uint64
}

// OpenArchive reads a zip file's list of members. Their names match in any letter case.
func OpenArchive(ctx context.Context, file *File) (*Archive, error) {
	size := len(file.Part.Data)
	reader, err := zip.NewReader(strings.NewReader(file.Part.Data), int64(size))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errDamaged
	}
	limit := min(max(MaxText, maxRatio*uint64(size)), MaxUnpacked)
	archive := &Archive{ctx: ctx, members: map[string]*zip.File{}, limit: limit}
	for _, member := range reader.File {
		archive.members[memberKey(member.Name)] = member
	}
	return archive, nil
}

func memberKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Has reports whether there is a member of a name.
func (a *Archive) Has(name string) bool { return a.members[memberKey(name)] != nil }

// Open reads a member until the context ends. The error for a missing one is fs.ErrNotExist.
func (a *Archive) Open(name string) (io.Reader, error) {
	member := a.members[memberKey(name)]
	if member == nil {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	// Package zip fails a member that is longer than it says, so the size can be believed.
	if member.UncompressedSize64 > a.limit-a.done {
		return nil, &tooLargeError{int(a.limit)}
	}
	a.done += member.UncompressedSize64
	reader, err := member.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return cancellableReader{a.ctx, reader}, nil
}

type cancellableReader struct {
	ctx  context.Context
	from io.Reader
}

func (r cancellableReader) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.from.Read(buffer)
}
