package dbfile

import (
	"hash/maphash"
	"maps"
	"os"
	"slices"
)

// checkReads checks the pages that ReadAt took from the files.
func (s *Snapshot) checkReads() error {
	if len(s.unchecked) == 0 && s.copies != nil {
		return nil
	}
	numbers := slices.Sorted(maps.Keys(s.unchecked))
	return s.check(numbers, func() error {
		for _, number := range numbers {
			file, offset := s.locate(number)
			if readPadded(file, s.scratch, offset) != nil || maphash.Bytes(hashSeed, s.scratch) != s.unchecked[number] {
				return ErrChanging
			}
		}
		return nil
	})
}

// check returns ErrChanging unless the pages that were just read belong to the snapshot. Their numbers are sorted.
// readAgain compares them with the files, and is called only if there is no better evidence.
func (s *Snapshot) check(numbers []uint32, readAgain func() error) error {
	// The indexes are updated first. The state that is read next then shows whether they were still valid.
	overwritten, err := s.overwrittenPages()
	if err != nil {
		return err
	}
	files, now, err := openFiles(s.path)
	files.close()
	if err != nil || !os.SameFile(now.info, s.start.info) {
		return ErrChanging
	}
	for _, number := range overwritten {
		_, wasRead := slices.BinarySearch(numbers, number)
		if file, _ := s.locate(number); wasRead && file == s.files.main {
			return ErrChanging
		}
	}
	var same bool
	switch {
	case s.journal != nil: // still the same transaction
		same = now.inTransaction && now.journalID == s.start.journalID
	case s.wal != nil: // the WAL has not started again
		same = now.walHeader == s.start.walHeader && !now.inTransaction
		same = same && (!s.checkpointed || now.main == s.start.main)
	default:
		same = now.comparableState == s.start.comparableState
		if same && s.start.recent {
			return readAgain()
		}
	}
	if !same {
		return ErrChanging
	}
	return nil
}

// overwrittenPages are those that a writer may have changed in the main file since the snapshot was opened.
// A writer always puts a page into the journal or the WAL before it does that.
func (s *Snapshot) overwrittenPages() ([]uint32, error) {
	switch {
	case s.journal != nil:
		_, err := s.journal.update(s.files.journal)
		return s.journal.pagesAfter(s.entries), err
	case s.wal != nil:
		if progress, known := s.checkpointProgress(); known && progress.attempted <= s.entries {
			return nil, nil
		}
		_, _, err := s.wal.update(s.files.wal)
		return s.wal.pagesAfter(s.entries), err
	}
	return nil, nil
}

// Version identifies a committed state. After a commit it differs. It may also differ without one.
type Version struct {
	main      fileStamp
	header    [headerSize]byte
	journalID journalID
	walHeader walHeader
	walFrames int
	// Provisional means that a commit just now could have left the version as it is.
	// The field is cleared a moment later, so the version does differ in the end.
	Provisional bool
}

// Version identifies the snapshot's state.
func (s *Snapshot) Version() Version {
	switch {
	case s.journal != nil: // the main file changes all the time, but what is committed does not
		return Version{journalID: s.start.journalID}
	case s.wal != nil:
		return Version{main: s.start.main, walHeader: s.start.walHeader, walFrames: s.entries}
	}
	// The header counts commits, except in WAL mode and while a writer keeps its lock.
	uncounted := s.start.inWALMode() || s.start.locked
	return Version{main: s.start.main, header: s.start.header, Provisional: uncounted && s.start.recent}
}
