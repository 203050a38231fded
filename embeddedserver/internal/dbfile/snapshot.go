// Package dbfile reads the committed state of a SQLite database without disturbing those who write to it.
//
// Any lock, even a shared one, can make a writer fail or keep it from checkpointing. So this package takes none,
// writes nothing, and closes every file after each read. It lays the WAL's committed pages, or the original pages
// in a rollback journal, over the main file. Afterwards it checks that no writer changed what was read, and starts
// again if one did. The formats are described at https://sqlite.org/fileformat.html and /walformat.html.
package dbfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/maphash"
	"io"
	"os"
	"path/filepath"
)

// Snapshot is one committed state of a database, as the bytes of a file that has no journal and no WAL.
type Snapshot struct {
	db    *Database
	path  string // with links resolved: the journal and the WAL lie beside the real file
	files files
	start state

	pageSize, size int64
	// At most one of these is set. entries is the number of its frames or records that belong to this snapshot.
	wal     *walIndex
	journal *journalIndex
	entries int
	// checkpointed means that the main file holds all that the WAL does.
	checkpointed bool

	// copies are pages that were read in advance and have been checked.
	copies map[uint32][]byte
	// unchecked are the hashes of the pages that were read since the last check.
	unchecked map[uint32]uint64
	// used are all the pages that the reader asked for.
	used    map[uint32]struct{}
	scratch []byte
}

var hashSeed = maphash.MakeSeed()

func (db *Database) open() (*Snapshot, error) {
	path, err := filepath.EvalSymlinks(db.path)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{db: db, path: path, unchecked: map[uint32]uint64{}, used: map[uint32]struct{}{}}
	err = s.load()
	if err != nil {
		s.files.close()
		return nil, err
	}
	return s, nil
}

func (s *Snapshot) load() (err error) {
	s.files, s.start, err = openFiles(s.path)
	if err != nil {
		return err
	}
	s.pageSize, s.size = s.start.pageSize(), s.start.main.size
	switch {
	case s.size == 0: // SQLite ignores the WAL and the journal of an empty file
		return nil
	case s.start.inTransaction:
		s.journal = s.db.journalIndex(s.start.journalID)
		s.entries, err = s.journal.update(s.files.journal)
		s.pageSize, s.size = s.journal.pageSize, s.journal.originalSize
	case s.start.walHeader.valid():
		err = s.loadWAL()
	case s.start.lockedWithoutJournal && !s.start.inWALMode():
		// The writer may keep its journal in memory, or have none. Then nothing tells what is committed.
		err = ErrLocked
	}
	return err
}

func (s *Snapshot) loadWAL() (err error) {
	s.wal = s.db.walIndex(s.start.walHeader, s.files.wal)
	var size int64
	s.entries, size, err = s.wal.update(s.files.wal)
	if err != nil {
		return err
	}
	progress, known := s.checkpointProgress()
	s.checkpointed = s.entries == 0 || (known && progress.copied >= s.entries)
	if !s.checkpointed {
		s.pageSize, s.size = s.wal.pageSize, size
		return nil
	}
	main, err := statFile(s.files.main) // the checkpoint may have ended just now
	s.size = main.size
	return err
}

// checkpointProgress is unknown while the main file is locked: a writer in exclusive mode does not publish it.
func (s *Snapshot) checkpointProgress() (progress checkpointProgress, known bool) {
	if isLocked(s.files.main) {
		return progress, false
	}
	return readCheckpointProgress(s.path+"-shm", s.start.walHeader)
}

// Size is the size of the database in bytes.
func (s *Snapshot) Size() (int64, error) { return s.size, nil }

// ReadAt implements io.ReaderAt. It is not safe for concurrent use.
func (s *Snapshot) ReadAt(into []byte, offset int64) (n int, err error) {
	for n < len(into) {
		if offset >= s.size {
			return n, io.EOF
		}
		page, err := s.page(uint32(offset/s.pageSize) + 1)
		if err != nil {
			return n, err
		}
		copied := copy(into[n:], page[offset%s.pageSize:])
		n += copied
		offset += int64(copied)
	}
	return n, nil
}

func (s *Snapshot) page(number uint32) ([]byte, error) {
	s.used[number] = struct{}{}
	if page, ok := s.copies[number]; ok {
		return page, nil
	}
	if s.scratch == nil {
		s.scratch = make([]byte, s.pageSize)
	}
	file, offset := s.locate(number)
	if err := readPadded(file, s.scratch, offset); err != nil {
		return nil, err
	}
	hash := maphash.Bytes(hashSeed, s.scratch)
	if earlier, ok := s.unchecked[number]; ok && earlier != hash {
		hash = 0 // it changed between two reads, so it must match nothing
	}
	s.unchecked[number] = hash
	return s.scratch, nil
}

// locate finds the committed content of a page.
func (s *Snapshot) locate(number uint32) (file *os.File, offset int64) {
	if s.journal != nil {
		if offset, ok := s.journal.find(number, s.entries); ok {
			return s.files.journal, offset
		}
	}
	if s.wal != nil && !s.checkpointed {
		if offset, ok := s.wal.find(number, s.entries); ok {
			return s.files.wal, offset
		}
	}
	return s.files.main, int64(number-1) * s.pageSize
}

// copyPages reads pages into buffer and checks them. The numbers are sorted. It is as quick as can be, with one
// read for each run of pages, because it has to fit between two commits.
func (s *Snapshot) copyPages(numbers []uint32, buffer []byte) error {
	size := int(s.pageSize)
	err := s.eachRun(numbers, len(numbers), func(file *os.File, offset int64, from, to int) error {
		return readPadded(file, buffer[from*size:to*size], offset)
	})
	if err != nil {
		return err
	}
	const pagesAtOnce = 32
	unchanged := func() error {
		again := make([]byte, pagesAtOnce*size)
		return s.eachRun(numbers, pagesAtOnce, func(file *os.File, offset int64, from, to int) error {
			run := again[:(to-from)*size]
			if readPadded(file, run, offset) != nil || !bytes.Equal(run, buffer[from*size:to*size]) {
				return ErrChanging
			}
			return nil
		})
	}
	if err := s.check(numbers, unchanged); err != nil {
		return err
	}
	s.copies = make(map[uint32][]byte, len(numbers))
	for i, number := range numbers {
		s.copies[number] = buffer[i*size : (i+1)*size]
	}
	return nil
}

// eachRun calls visit for each numbers[from:to] whose pages lie one after another in one file.
func (s *Snapshot) eachRun(numbers []uint32, longest int, visit func(*os.File, int64, int, int) error) error {
	for from, to := 0, 0; from < len(numbers); from = to {
		file, offset := s.locate(numbers[from])
		for to = from + 1; to < min(len(numbers), from+longest); to++ {
			nextFile, nextOffset := s.locate(numbers[to])
			if nextFile != file || nextOffset != offset+int64(to-from)*s.pageSize {
				break
			}
		}
		if err := visit(file, offset, from, to); err != nil {
			return err
		}
	}
	return nil
}

// readPadded fills what lies past the end of the file with zeros, as SQLite does.
func readPadded(file *os.File, into []byte, offset int64) error {
	n, err := file.ReadAt(into, offset)
	if errors.Is(err, io.EOF) {
		clear(into[n:])
		return nil
	}
	return err
}

func uint32At(data []byte, offset int) uint32 { return binary.BigEndian.Uint32(data[offset:]) }

func validPageSize(size int64) bool { return size >= 512 && size <= 65536 && size&(size-1) == 0 }
