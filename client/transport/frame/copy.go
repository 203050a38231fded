package frame

import (
	"io"
	"sync"
)

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// Copy passes what r gives to write, until r ends or write returns false. The
// end of r is not an error.
func Copy(r io.Reader, write func(chunk string) bool) error {
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	for {
		n, err := r.Read(buffer[:])
		if n > 0 && !write(string(buffer[:n])) || err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
