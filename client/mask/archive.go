package mask

import (
	"archive/tar"
	"archive/zip"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// An archive that is deeper or unpacks to more is not looked through.
const maxNesting, maxUnpacked = 4, 256 << 20

// IsCleanArchive reports whether data is a zip, gzip, bzip2 or tar file in all of which Part would mask nothing, and
// hide would change nothing. It is for content that Part has withheld as a WholeFile.
func IsCleanArchive(ctx context.Context, name, data string, hide func(string) string) bool {
	search := archiveSearch{ctx: ctx, hide: hide, left: maxUnpacked}
	return search.isClean(name, data, 0)
}

type archiveSearch struct {
	ctx  context.Context
	hide func(string) string
	// left is how many more bytes may be unpacked.
	left int64
}

func (s *archiveSearch) isClean(name, data string, depth int) bool {
	packed := strings.NewReader(data)
	switch {
	case depth > maxNesting || s.ctx.Err() != nil:
		return false
	case strings.HasPrefix(data, "PK\x03\x04"):
		return s.isZipClean(packed, depth)
	case strings.HasPrefix(data, "\x1f\x8b"):
		unpacked, err := gzip.NewReader(packed)
		return err == nil && s.isMemberClean(strings.TrimSuffix(name, ".gz"), unpacked, 0, depth)
	case strings.HasPrefix(data, "BZh"):
		return s.isMemberClean(strings.TrimSuffix(name, ".bz2"), bzip2.NewReader(packed), 0, depth)
	case isTar(data):
		return s.isTarClean(tar.NewReader(packed), depth)
	}
	part := resource.Part{URI: name, MIMEType: content.Sniff(data), Data: data, Blob: true}
	_, changed := Part(s.ctx, name, part, &resource.Meta{})
	return !changed && s.hide(data) == data
}

// isMemberClean takes the size that the archive states, or 0. A member that has another size fails to be read.
func (s *archiveSearch) isMemberClean(name string, member io.Reader, stated int64, depth int) bool {
	if stated < 0 || stated > s.left { // A few bytes of a sparse file can stand for gigabytes.
		return false
	}
	var data strings.Builder
	data.Grow(int(stated))
	size, err := io.Copy(&data, io.LimitReader(member, s.left+1))
	s.left -= size
	return err == nil && s.left >= 0 && s.isClean(name, data.String(), depth+1)
}

func (s *archiveSearch) isZipClean(packed *strings.Reader, depth int) bool {
	archive, err := zip.NewReader(packed, packed.Size())
	if err != nil {
		return false
	}
	for _, file := range archive.File {
		member, err := file.Open()
		if err != nil {
			return false
		}
		isClean := s.isMemberClean(file.Name, member, int64(file.UncompressedSize64), depth)
		member.Close()
		if !isClean {
			return false
		}
	}
	return true
}

func (s *archiveSearch) isTarClean(archive *tar.Reader, depth int) bool {
	for {
		header, err := archive.Next()
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		size := header.Size
		if !header.FileInfo().Mode().IsRegular() || header.Typeflag == tar.TypeLink {
			size = 0 // It may state one, but has no content.
		}
		if !s.isMemberClean(header.Name, archive, size, depth) {
			return false
		}
	}
}

func isTar(data string) bool {
	const magicAt = 257
	return len(data) > magicAt && strings.HasPrefix(data[magicAt:], "ustar")
}
