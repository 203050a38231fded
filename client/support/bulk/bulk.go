// Package bulk makes the buffers of large messages. Fresh memory costs more than the copy into it, since the system
// hands it over a small page at a time. Where it can, this package asks for large pages.
package bulk

import "unsafe"

// Large is the size from which large pages are asked for.
const Large = 4 << 20

// Make returns an empty buffer with room for size bytes.
func Make(size int) []byte {
	buffer := make([]byte, size)
	if size >= Large {
		preferLargePages(buffer)
	}
	return buffer[:0]
}

// String returns bytes as a string without copying them. They must never be written again.
func String(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Join returns the pieces as one new string.
func Join(pieces []string) string {
	size := 0
	for _, piece := range pieces {
		size += len(piece)
	}
	joined := Make(size)
	for _, piece := range pieces {
		joined = append(joined, piece...)
	}
	return String(joined)
}
