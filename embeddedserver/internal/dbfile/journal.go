package dbfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"sync"
)

const journalHeaderSize = 28

var journalMagic = []byte{0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7}

// journalID is the part of a journal's header that stays the same for a transaction. The nonce is random.
type journalID struct{ nonce, originalPages, sectorSize, pageSize uint32 }

func parseJournalHeader(header []byte) (id journalID, valid bool) {
	id = journalID{uint32At(header, 12), uint32At(header, 16), uint32At(header, 20), uint32At(header, 24)}
	return id, bytes.HasPrefix(header, journalMagic) && validPageSize(int64(id.pageSize)) && id.sectorSize >= 32
}

// committedElsewhere reports whether the journal belongs to a transaction over several databases that has committed.
// Such a journal ends with the name of a super-journal, whose deletion is the commit.
func committedElsewhere(journal *os.File) bool {
	const longestName = 4096
	var trailer [16]byte // the name's length, its checksum, and the magic
	stamp, err := statFile(journal)
	end := stamp.size - int64(len(trailer))
	if err != nil || readPadded(journal, trailer[:], end) != nil || !bytes.Equal(trailer[8:], journalMagic) {
		return false
	}
	name := make([]byte, min(uint32At(trailer[:], 0), longestName))
	if len(name) == 0 || readPadded(journal, name, end-int64(len(name))) != nil {
		return false
	}
	_, err = os.Stat(string(name))
	return errors.Is(err, fs.ErrNotExist)
}

// journalIndex knows where a rollback journal keeps the original pages of one transaction.
// A journal is a series of segments, each a header and then records: a page's number, its content and a checksum.
type journalIndex struct {
	id                     journalID
	pageSize, originalSize int64

	mu      sync.Mutex
	pages   []uint32       // the page of each record
	offsets []int64        // where the content of each record is
	records map[uint32]int // the record of each page
	// The reading goes on at offset next, with remaining records left of a segment that has this nonce.
	next      int64
	remaining uint32
	nonce     uint32
}

func newJournalIndex(id journalID) *journalIndex {
	pageSize := int64(id.pageSize)
	return &journalIndex{
		id: id, pageSize: pageSize, originalSize: int64(id.originalPages) * pageSize, records: map[uint32]int{},
	}
}

// update reads the records that were added since the last call, and returns the number of all.
func (j *journalIndex) update(file *os.File) (records int, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	record := make([]byte, 4+j.pageSize+4)
	for more := true; more && err == nil; {
		if j.remaining == 0 {
			more, err = j.readSegmentHeader(file)
		} else {
			more, err = j.readRecord(file, record)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return len(j.pages), err
}

// readSegmentHeader stops at a segment that the writer has not finished. None of its pages is overwritten yet.
func (j *journalIndex) readSegmentHeader(file *os.File) (ok bool, err error) {
	sector := int64(j.id.sectorSize)
	start := (j.next + sector - 1) / sector * sector
	var header [journalHeaderSize]byte
	if _, err := file.ReadAt(header[:], start); err != nil {
		return false, err
	}
	id, valid := parseJournalHeader(header[:])
	count := uint32At(header[:], 8)
	if !valid || count == 0 || (start == 0 && id != j.id) {
		return false, nil
	}
	j.next, j.remaining, j.nonce = start+sector, count, id.nonce
	return true, nil
}

func (j *journalIndex) readRecord(file *os.File, record []byte) (ok bool, err error) {
	if _, err := file.ReadAt(record, j.next); err != nil {
		return false, err
	}
	page, content := uint32At(record, 0), record[4:len(record)-4]
	sum := j.nonce
	for i := len(content) - 200; i > 0; i -= 200 {
		sum += uint32(content[i])
	}
	if page == 0 || sum != uint32At(record, len(record)-4) {
		return false, nil
	}
	if _, known := j.records[page]; !known {
		j.records[page] = len(j.pages)
	}
	j.pages, j.offsets = append(j.pages, page), append(j.offsets, j.next+4)
	j.next += int64(len(record))
	if j.remaining != math.MaxUint32 { // which means: up to the end of the file
		j.remaining--
	}
	return true, nil
}

// find returns the offset of a page's original content, if it is among the first records.
func (j *journalIndex) find(page uint32, records int) (offset int64, ok bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	record, ok := j.records[page]
	if !ok || record >= records {
		return 0, false
	}
	return j.offsets[record], true
}

func (j *journalIndex) pagesAfter(records int) []uint32 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.pages[records:]
}
