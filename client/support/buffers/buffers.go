// Package buffers lets a search read one file after another into the same memory. Fresh memory for each would cost
// as much as the reading itself.
package buffers

import "sync"

// maxKept is the size of the largest buffer that is used again.
const maxKept = 4 << 20

var unused sync.Pool

// Get returns size bytes with any content. Calling release is optional. After it, nothing may refer to them.
func Get(size int) (data []byte, release func()) {
	if size > maxKept {
		return make([]byte, size), func() {}
	}
	buffer, _ := unused.Get().(*[]byte)
	if buffer == nil || cap(*buffer) < size {
		buffer = new(make([]byte, size))
	}
	return (*buffer)[:size], func() { unused.Put(buffer) }
}
