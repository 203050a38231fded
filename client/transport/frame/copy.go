package frame

import (
	"io"
	"sync"

	"github.com/mcpview/mcpview/client/support/bulk"
)

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// Copy passes what r gives to write, until r ends or write returns false. The
// end of r is not an error.
func Copy(r io.Reader, write func(chunk string) bool) error {
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	var chunks chunkMaker
	for {
		n, err := r.Read(buffer[:])
		if n > 0 && !write(chunks.copyOf(buffer[:n])) || err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// chunkMaker copies what was read. The chunks of a very long line share large blocks, which are cheaper to fill.
type chunkMaker struct {
	// sinceLineEnd counts the bytes since a chunk last ended a line.
	sinceLineEnd int
	block        []byte
}

func (c *chunkMaker) copyOf(data []byte) string {
	c.sinceLineEnd += len(data)
	if data[len(data)-1] == '\n' {
		*c = chunkMaker{}
	}
	if c.sinceLineEnd < bulk.Large {
		return string(data)
	}
	if cap(c.block) < len(data) {
		c.block = bulk.Make(bulk.Large)
	}
	c.block = append(c.block, data...)
	chunk := bulk.String(c.block)
	c.block = c.block[len(c.block):]
	return chunk
}
