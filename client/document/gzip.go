package document

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/binary"
	"io"
	"path"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// maxStreamRatio is how many times its packed size a file may be streamed to, if that is more than MaxText.
const maxStreamRatio = 20

// IsGzip reports whether Unpack is the way to read a file.
func IsGzip(file *File) bool { return file.IsBinary("application/gzip") }

// Unpacker gives what a gzip file holds, once: by Stream or by ReadFile.
type Unpacker struct {
	packed   *File
	unpacked *bufio.Reader
}

// Unpack starts to read a gzip file.
func Unpack(ctx context.Context, file *File) (*Unpacker, error) {
	unpacked, err := gzip.NewReader(file.Reader(ctx, file.Part.Data))
	if err != nil {
		return nil, err
	}
	return &Unpacker{packed: file, unpacked: bufio.NewReader(unpacked)}, nil
}

// MediaType is the one that the first bytes of the content suggest.
func (u *Unpacker) MediaType() string {
	start, _ := u.unpacked.Peek(u.unpacked.Size()) // an error comes again when the content is read
	return content.Sniff(string(start))
}

// Stream gives the content without keeping it in memory, and so may go past MaxText.
func (u *Unpacker) Stream() io.Reader {
	return &limitedReader{from: u.unpacked, limit: max(MaxText, maxStreamRatio*len(u.packed.Part.Data))}
}

// ReadFile returns up to limit bytes of the content. If the content is longer, or is damaged
// after its start, it returns both a file with that start and an error.
func (u *Unpacker) ReadFile(limit int) (*File, error) {
	// A gzip file ends with the size of its content.
	packed := u.packed.Part.Data
	size := binary.LittleEndian.Uint32([]byte(packed[len(packed)-4:]))
	var data strings.Builder
	data.Grow(int(min(size, uint32(limit))))
	_, err := io.Copy(&data, &limitedReader{from: u.unpacked, limit: limit})
	if err != nil && data.Len() == 0 {
		return nil, err
	}
	name := strings.TrimSuffix(u.packed.Name, path.Ext(u.packed.Name))
	inner := NewFile(resource.Part{Data: data.String(), Blob: true}, name)
	inner.Progress = u.packed.Progress
	return inner, err
}
