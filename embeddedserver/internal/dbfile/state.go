package dbfile

import (
	"encoding/binary"
	"errors"
	"hash/maphash"
	"io/fs"
	"os"
	"time"

	"github.com/djherbis/times"
)

const (
	headerSize = 100
	// lockOffset is the first of the bytes that a writer locks while it may write to the main file.
	lockOffset = 1<<30 + 2
	// timeResolution is the longest that two writes can be apart and leave a file with the same time. It is FAT's.
	timeResolution = 2 * time.Second
)

// files are a database's open files. The WAL and the journal are nil if they do not exist.
type files struct{ main, wal, journal *os.File }

func (f files) close() {
	for _, file := range []*os.File{f.main, f.wal, f.journal} {
		if file != nil {
			file.Close()
		}
	}
}

// state is what can be learnt about a database's files with a few small reads.
type state struct {
	comparableState
	info   fs.FileInfo
	locked bool
	// recent means that another write to the main file might not change its times.
	recent bool
}

type comparableState struct {
	main      fileStamp
	header    [headerSize]byte
	walHeader walHeader
	// inTransaction means that the journal is in force: its writer is at work, or crashed.
	inTransaction bool
	journalID     journalID
	// journalHash covers the start of a journal that is not in force. One that is kept differs after each commit.
	journalHash uint64
	// lockedWithoutJournal means that a writer may be changing the main file without leaving a trace.
	lockedWithoutJournal bool
}

// fileStamp changes when a file is written, as far as the file system's clock can tell.
type fileStamp struct{ size, modified, changed int64 }

func stampOf(info fs.FileInfo) fileStamp {
	stamp := fileStamp{size: info.Size(), modified: info.ModTime().UnixNano()}
	stamp.changed = stamp.modified
	if all := times.Get(info); all.HasChangeTime() { // a restored file may be given its old modification time
		stamp.changed = all.ChangeTime().UnixNano()
	}
	return stamp
}

func statFile(file *os.File) (fileStamp, error) {
	info, err := file.Stat()
	if err != nil {
		return fileStamp{}, err
	}
	return stampOf(info), nil
}

func (f fileStamp) recent() bool { return time.Since(time.Unix(0, f.changed)).Abs() < timeResolution }

// openFiles opens a database's files and reads their state. The caller closes them, even after an error.
func openFiles(path string) (f files, s state, err error) {
	f.main, err = openShared(path)
	if err != nil {
		return f, s, err
	}
	// The header is read before and after the rest, so that no commit can slip between the steps unseen.
	var before [headerSize]byte
	if err := readPadded(f.main, before[:], 0); err != nil {
		return f, s, err
	}
	s.locked = isLocked(f.main)
	var journalErr, walErr error
	f.journal, journalErr = openIfExists(path + "-journal")
	if f.journal != nil {
		journalErr = s.readJournal(f.journal)
	}
	f.wal, walErr = openIfExists(path + "-wal")
	if f.wal != nil {
		walErr = readPadded(f.wal, s.walHeader[:], 0)
	}
	headerErr := readPadded(f.main, s.header[:], 0)
	s.info, err = f.main.Stat()
	if err := errors.Join(journalErr, walErr, headerErr, err); err != nil {
		return f, s, err
	}
	s.main = stampOf(s.info)
	s.recent = s.main.recent()
	s.lockedWithoutJournal = s.locked && f.journal == nil
	if s.header != before && !s.inTransaction && !s.walHeader.valid() {
		return f, s, ErrChanging
	}
	return f, s, nil
}

func openIfExists(path string) (*os.File, error) {
	file, err := openShared(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return file, err
}

func (s *state) readJournal(journal *os.File) error {
	var start [8 << 10]byte
	if err := readPadded(journal, start[:], 0); err != nil {
		return err
	}
	id, valid := parseJournalHeader(start[:])
	if valid && !committedElsewhere(journal) {
		s.inTransaction, s.journalID = true, id
	} else {
		s.journalHash = maphash.Bytes(hashSeed, start[:])
	}
	return nil
}

func (s *state) inWALMode() bool { return s.header[19] == 2 }

func (s *state) pageSize() int64 {
	size := int64(binary.BigEndian.Uint16(s.header[16:]))
	if !validPageSize(size) { // 1 stands for the largest size, and SQLite reports any other value itself
		return 65536
	}
	return size
}
