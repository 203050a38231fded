package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"sync"
	"unsafe"
	"weak"

	"github.com/mcpview/mcpview/embeddedserver"
)

// A log that is followed is read again after every line. So a large file is read into a buffer with room to spare, and
// the next read appends to that buffer if the file still starts with what it holds. Every byte is compared, so a change
// in the middle, a truncation or a rotation gets a new buffer. Bytes that were handed out never change.

const (
	// largeFile is the size from which a file is read in this way.
	largeFile = 1 << 20
	// compareChunk fits in a processor's cache.
	compareChunk = 256 << 10
)

// lastReads has the last read of each large file, by its path.
type lastReads struct {
	mu     sync.Mutex
	byPath map[string]*lastRead
}

type lastRead struct {
	mu sync.Mutex
	// start is weak, so that the buffer lasts only as long as a client holds a reading of it.
	start          weak.Pointer[byte]
	size, capacity int
	summarizer     embeddedserver.Summarizer
}

// of also forgets the reads whose buffers are gone.
func (all *lastReads) of(path string) *lastRead {
	all.mu.Lock()
	defer all.mu.Unlock()
	if last := all.byPath[path]; last != nil {
		return last
	}
	maps.DeleteFunc(all.byPath, func(_ string, last *lastRead) bool { return last.isUnused() })
	if all.byPath == nil {
		all.byPath = map[string]*lastRead{}
	}
	all.byPath[path] = &lastRead{}
	return all.byPath[path]
}

func (l *lastRead) isUnused() bool {
	if !l.mu.TryLock() {
		return false
	}
	defer l.mu.Unlock()
	return l.start.Value() == nil
}

// read is readRegular for a large file. What is written after the file is opened is left for the next read.
func (l *lastRead) read(confined *os.Root, name string, info fs.FileInfo, limit int64) (embeddedserver.Content, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	file, size, err := openRegular(confined, name, info, limit)
	if err != nil {
		return embeddedserver.Content{}, err
	}
	defer file.Close()
	data := l.buffer()
	if len(data) == 0 || size < len(data) || !startsWith(file, data) {
		data, l.summarizer = nil, embeddedserver.Summarizer{}
	}
	if size > cap(data) {
		data = append(make([]byte, 0, size+size/8), data...)
	}
	added, err := file.ReadAt(data[len(data):size], int64(len(data)))
	if err != nil && !errors.Is(err, io.EOF) {
		l.start = weak.Pointer[byte]{}
		return embeddedserver.Content{}, err
	}
	size = len(data) + added
	l.start, l.size, l.capacity = weak.Make(unsafe.SliceData(data)), size, cap(data)
	data = data[:size:size]
	return embeddedserver.Content{Data: data, Summary: l.summarizer.Summarize(data)}, nil
}

// buffer is nil if there is none.
func (l *lastRead) buffer() []byte {
	start := l.start.Value()
	if start == nil {
		return nil
	}
	return unsafe.Slice(start, l.capacity)[:l.size]
}

// sampleOf is as much of a file as its type depends on. Of one that is known to be text, that is only the start.
func sampleOf(found embeddedserver.Content) []byte {
	if found.Summary == nil || !found.Summary.IsText() {
		return found.Data
	}
	return bytes.ToValidUTF8(found.Data[:min(len(found.Data), 16<<10)], nil) // The cut may split a character.
}

func startsWith(file *os.File, data []byte) bool {
	chunk := make([]byte, compareChunk)
	for offset := 0; offset < len(data); offset += compareChunk {
		want := data[offset:min(offset+compareChunk, len(data))]
		got, _ := file.ReadAt(chunk[:len(want)], int64(offset)) // A failure leaves it short.
		if !bytes.Equal(chunk[:got], want) {
			return false
		}
	}
	return true
}
