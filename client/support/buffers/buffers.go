// Package buffers lets a search read one file after another into the same memory. Fresh memory for each would cost
// as much as the reading itself.
package buffers

import (
	"math/bits"
	"sync"
)

// maxKept is the size of the largest buffer that is used again.
const (
	maxKeptBits = 22
	maxKept     = 1<<maxKeptBits - 1
)

// unused has a pool for each length of a size in bits, so that small files do not hold large buffers.
var unused [maxKeptBits + 1]sync.Pool

// Get returns size bytes with any content. Calling release is optional. After it, nothing may refer to them.
func Get(size int) (data []byte, release func()) {
	if size > maxKept {
		return make([]byte, size), func() {}
	}
	pool := &unused[bits.Len(uint(size))]
	buffer, _ := pool.Get().(*[]byte)
	if buffer == nil || cap(*buffer) < size {
		buffer = new(make([]byte, size))
	}
	return (*buffer)[:size], func() { pool.Put(buffer) }
}
