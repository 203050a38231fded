package dbfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// In these tests a page is one byte repeated, so a database is spelt as a byte for each page.
const testPageSize, originalPages = 512, 4

func pageOf(fill byte) []byte { return bytes.Repeat([]byte{fill}, testPageSize) }

func appendNumbers(data []byte, numbers ...uint32) []byte {
	for _, number := range numbers {
		data = binary.BigEndian.AppendUint32(data, number)
	}
	return data
}

// readBeside reads a database of zeros that has a WAL or a journal. It stops after 256 pages.
func readBeside(t *testing.T, suffix string, data []byte) (pages []byte) {
	path := filepath.Join(t.TempDir(), "a.db")
	err := os.WriteFile(path, make([]byte, originalPages*testPageSize), 0o600)
	if err := errors.Join(err, os.WriteFile(path+suffix, data, 0o600)); err != nil {
		t.Fatal(err)
	}
	err = New(path).Read(t.Context(), 0, func(s *Snapshot) error {
		all, err := io.ReadAll(io.NewSectionReader(s, 0, min(s.size, 256*testPageSize)))
		pages = nil
		for page := range slices.Chunk(all, testPageSize) {
			pages = append(pages, page[0])
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// FuzzWAL takes three bytes for a frame: its page, its content, and the number of pages if it commits.
// A crash spoils the byte at an offset, or cuts the file there.
func FuzzWAL(f *testing.F) {
	f.Add([]byte{1, 7, 0, 5, 8, 5, 1, 9, 5}, uint16(1200), true, false)
	f.Fuzz(func(t *testing.T, frames []byte, spoilt uint16, isCut, bigEndian bool) {
		var header walHeader
		appendNumbers(header[:0], walMagic, 3007000, testPageSize, 0, 11, 12)
		if bigEndian {
			header[3]++
		}
		sum := header.addToChecksum(checksum{}, header[:24])
		wal := appendNumbers(slices.Clone(header[:24]), sum[:]...)
		var written [257]byte
		want := make([]byte, originalPages)
		for ; len(frames) >= 3; frames = frames[3:] {
			page, fill, size := uint32(frames[0])+1, frames[1], uint32(frames[2])
			start := appendNumbers(nil, page, size)
			sum = header.addToChecksum(header.addToChecksum(sum, start), pageOf(fill))
			wal = slices.Concat(wal, start, header.salt(), appendNumbers(nil, sum[:]...), pageOf(fill))
			written[page] = fill
			if size > 0 && len(wal) <= int(spoilt) {
				want = slices.Clone(written[1 : size+1])
			}
			if len(wal) > int(spoilt) {
				break
			}
		}
		if int(spoilt) < len(wal) {
			wal[spoilt]++
			if isCut {
				wal = wal[:spoilt]
			}
		}
		if got := readBeside(t, "-wal", wal); !bytes.Equal(got, want) {
			t.Fatalf("the pages are %v, want %v", got, want)
		}
	})
}

// FuzzJournal puts any bytes after one good record. They must not undo that record or change the size.
func FuzzJournal(f *testing.F) {
	segment := func(records uint32, fill byte) []byte {
		const nonce, sector = 5, 32
		header := appendNumbers(slices.Clone(journalMagic), records, nonce, originalPages, sector, testPageSize, 0)
		return appendNumbers(append(appendNumbers(header, 2), pageOf(fill)...), nonce+2*uint32(fill))
	}
	f.Add(uint32(1), append(make([]byte, 24), segment(1, 9)...))
	f.Fuzz(func(t *testing.T, records uint32, rest []byte) {
		got := readBeside(t, "-journal", append(segment(max(records, 1), 7), rest...))
		if len(got) != originalPages || got[1] != 7 {
			t.Fatalf("the pages are %v", got)
		}
	})
}
