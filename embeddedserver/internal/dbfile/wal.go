package dbfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"os"
	"sync"
)

const (
	walHeaderSize   = 32
	frameHeaderSize = 24
	walMagic        = 0x377f0682 // with the lowest bit set if checksums are big-endian
)

// walHeader starts a WAL. Its salt changes each time that a writer starts to fill the file from the beginning.
type walHeader [walHeaderSize]byte

func (h walHeader) pageSize() int64 { return int64(uint32At(h[:], 8)) }

func (h walHeader) salt() []byte { return h[16:24] }

func (h walHeader) valid() bool {
	return uint32At(h[:], 0)&^1 == walMagic && validPageSize(h.pageSize()) &&
		h.addToChecksum(checksum{}, h[:24]) == checksumAt(h[:], 24)
}

// checksum runs through a WAL: that of a frame covers all the frames before it.
type checksum [2]uint32

func checksumAt(data []byte, offset int) checksum {
	return checksum{uint32At(data, offset), uint32At(data, offset+4)}
}

func (h walHeader) addToChecksum(sum checksum, data []byte) checksum {
	bigEndian := h[3]&1 == 1
	first, second := sum[0], sum[1]
	for ; len(data) >= 8; data = data[8:] {
		a, b := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:])
		if bigEndian {
			a, b = bits.ReverseBytes32(a), bits.ReverseBytes32(b)
		}
		first += a + second
		second += b + first
	}
	return checksum{first, second}
}

// walIndex knows which page is in each committed frame of a WAL. It is kept between reads, so each frame is
// checked once. Frames are numbered from 1.
type walIndex struct {
	header   walHeader
	pageSize int64

	mu       sync.Mutex
	pages    []uint32       // the page of each frame
	previous []int          // for each frame, the one before it with the same page, or 0
	latest   map[uint32]int // the last frame of each page
	sum      checksum       // of the last frame
	size     int64          // of the database after the last frame
	// scanned is the file as it was at the last update, if a later write is sure to change that.
	scanned fileStamp
}

func newWALIndex(header walHeader) *walIndex {
	return &walIndex{
		header: header, pageSize: header.pageSize(), latest: map[uint32]int{}, sum: checksumAt(header[:], 24),
	}
}

func (w *walIndex) frameOffset(frame int) int64 {
	return walHeaderSize + int64(frame-1)*(frameHeaderSize+w.pageSize)
}

// describes reports whether the file still has the indexed frames. An older copy of it has the same header.
func (w *walIndex) describes(file *os.File) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pages) == 0 {
		return true
	}
	var header [frameHeaderSize]byte
	return readPadded(file, header[:], w.frameOffset(len(w.pages))) == nil && checksumAt(header[:], 16) == w.sum
}

// update reads the commits that were added since the last call. It returns the number of all committed frames,
// and the size of the database after them.
func (w *walIndex) update(file *os.File) (frames int, size int64, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	stamp, err := statFile(file)
	if err != nil || stamp == w.scanned {
		return len(w.pages), w.size, err
	}
	recent := stamp.recent()
	last, err := w.findLastCommit(file, stamp.size)
	if err == nil && last > len(w.pages) {
		err = w.readFrames(file, last)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) { // a checkpoint has truncated the file
		err = ErrChanging
	}
	if err == nil && !recent {
		w.scanned = stamp
	}
	return len(w.pages), w.size, err
}

// findLastCommit reads headers alone, so that the frames of a large open transaction cost little.
func (w *walIndex) findLastCommit(file *os.File, fileSize int64) (last int, err error) {
	var header [frameHeaderSize]byte
	for frame := len(w.pages) + 1; w.frameOffset(frame+1) <= fileSize; frame++ {
		if _, err := file.ReadAt(header[:], w.frameOffset(frame)); err != nil {
			return 0, err
		}
		if !bytes.Equal(header[8:16], w.header.salt()) {
			break
		}
		if uint32At(header[:], 4) != 0 {
			last = frame
		}
	}
	return last, nil
}

// readFrames indexes whole transactions, up to the frame last or to a frame with a wrong checksum.
func (w *walIndex) readFrames(file *os.File, last int) error {
	start := w.frameOffset(len(w.pages) + 1)
	length := w.frameOffset(last+1) - start
	reader := bufio.NewReaderSize(io.NewSectionReader(file, start, length), int(min(length, 256<<10)))
	frame := make([]byte, frameHeaderSize+w.pageSize)
	sum := w.sum
	var uncommitted []uint32
	for range last - len(w.pages) {
		if _, err := io.ReadFull(reader, frame); err != nil {
			return err
		}
		sum = w.header.addToChecksum(w.header.addToChecksum(sum, frame[:8]), frame[frameHeaderSize:])
		if sum != checksumAt(frame, 16) {
			return nil
		}
		uncommitted = append(uncommitted, uint32At(frame, 0))
		pagesAfterCommit := uint32At(frame, 4)
		if pagesAfterCommit == 0 {
			continue
		}
		for _, page := range uncommitted {
			w.pages, w.previous = append(w.pages, page), append(w.previous, w.latest[page])
			w.latest[page] = len(w.pages)
		}
		uncommitted = uncommitted[:0]
		w.sum, w.size = sum, int64(pagesAfterCommit)*w.pageSize
	}
	return nil
}

// find returns the offset of a page's last content among the first frames.
func (w *walIndex) find(page uint32, frames int) (offset int64, ok bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	frame := w.latest[page]
	for frame > frames {
		frame = w.previous[frame-1]
	}
	return w.frameOffset(frame) + frameHeaderSize, frame > 0
}

func (w *walIndex) pagesAfter(frames int) []uint32 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.pages[frames:]
}

// checkpointProgress counts the frames that checkpoints have copied to the main file, and have begun to copy.
type checkpointProgress struct{ copied, attempted int }

// readCheckpointProgress reads the writers' shared memory file, if there is one for this WAL.
func readCheckpointProgress(path string, header walHeader) (progress checkpointProgress, known bool) {
	const saltOffset, copiedOffset, attemptedOffset = 32, 96, 128
	file, err := openShared(path)
	if err != nil {
		return progress, false
	}
	defer file.Close()
	// The salt is read last, because a writer changes it before it resets the counts.
	var copied, attempted [4]byte
	var salt [8]byte
	_, copiedErr := file.ReadAt(copied[:], copiedOffset)
	_, attemptedErr := file.ReadAt(attempted[:], attemptedOffset)
	_, saltErr := file.ReadAt(salt[:], saltOffset)
	progress.copied = int(binary.NativeEndian.Uint32(copied[:]))
	progress.attempted = int(binary.NativeEndian.Uint32(attempted[:]))
	return progress, errors.Join(copiedErr, attemptedErr, saltErr) == nil && bytes.Equal(salt[:], header.salt())
}
