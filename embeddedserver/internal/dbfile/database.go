package dbfile

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"time"
)

// The reasons for which Read gives up.
var (
	ErrLocked   = errors.New("is locked by a process that keeps no journal file; try again when it has committed")
	ErrChanging = errors.New("changes faster than this much of it can be read; ask for less, or try again")
)

// maxCopy is the most bytes that a read copies in advance.
const maxCopy = 128 << 20

// Database is the path of a SQLite file, with what has been learnt about its WAL and journal.
// It holds no open file, and is safe for concurrent use.
type Database struct {
	path string

	mu      sync.Mutex
	wal     *walIndex
	journal *journalIndex
}

// New does no I/O. Links in the path are followed anew for each read.
func New(path string) *Database { return &Database{path: path} }

// Version returns the current version, at the cost of a few small reads.
func (db *Database) Version() (Version, error) {
	s, err := db.open()
	if err != nil {
		return Version{}, err
	}
	defer s.files.close()
	return s.Version(), nil
}

// Read calls read until it has seen one committed state, and returns the result of that last call. Earlier calls may
// see any mixture of bytes. If writers are still in the way after maxWait, it returns ErrLocked or ErrChanging.
func (db *Database) Read(ctx context.Context, maxWait time.Duration, read func(*Snapshot) error) error {
	const minCalls = 3 // one slow call must not use up all of maxWait
	r := retries{pages: map[uint32]struct{}{}}
	for started := time.Now(); ; r.attempts++ {
		calls := r.calls
		err := r.attempt(db, read)
		if !errors.Is(err, ErrChanging) && !errors.Is(err, ErrLocked) {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if calls < r.calls && r.calls < minCalls {
			started = time.Now()
		}
		waited := time.Since(started)
		if waited > maxWait {
			return err
		}
		// At first a gap between commits is likely to come at once. A lock that has lasted is likely to last.
		if errors.Is(err, ErrLocked) {
			time.Sleep(min(waited/5, 5*time.Millisecond))
		} else {
			time.Sleep(waited / 500)
		}
	}
}

// retries keeps a busy writer from starving a read. A query takes longer than the time between two commits, but
// copying its pages does not. So each attempt first copies the pages that the ones before it used.
type retries struct {
	attempts, calls int
	pages           map[uint32]struct{}
	sorted          []uint32
	lastPage        uint32 // of the database at the last call
	buffer          []byte
}

func (r *retries) attempt(db *Database, read func(*Snapshot) error) error {
	s, err := db.open()
	if err != nil {
		return err
	}
	defer s.files.close()
	lastPage := uint32(s.size / s.pageSize)
	if numbers := r.pagesToCopy(lastPage, int(maxCopy/s.pageSize)); len(numbers) > 0 {
		size := len(numbers) * int(s.pageSize)
		r.buffer = slices.Grow(r.buffer[:0], size)[:size]
		if err := s.copyPages(numbers, r.buffer); err != nil {
			return err
		}
	}
	readErr := read(s)
	if err := s.checkReads(); err != nil {
		maps.Copy(r.pages, s.used)
		r.sorted, r.lastPage = slices.Sorted(maps.Keys(r.pages)), lastPage
		r.calls++
		return err
	}
	return readErr
}

// pagesToCopy returns at most limit sorted page numbers.
func (r *retries) pagesToCopy(lastPage uint32, limit int) []uint32 {
	numbers := slices.Clip(r.sorted)
	if r.calls >= 2 && len(numbers) > 0 {
		// The rows are moving to other pages. Those are likely to be new ones, but free ones are reused too.
		from := max(r.lastPage, numbers[len(numbers)-1]) + 1
		if r.attempts%4 == 0 && int(lastPage) <= limit {
			numbers, from = nil, 1
		}
		for page := from; page <= lastPage && len(numbers) <= limit; page++ {
			numbers = append(numbers, page)
		}
	}
	return numbers[:min(len(numbers), limit)]
}

func (db *Database) walIndex(header walHeader, file *os.File) *walIndex {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.wal == nil || db.wal.header != header || !db.wal.describes(file) {
		db.wal = newWALIndex(header)
	}
	return db.wal
}

func (db *Database) journalIndex(id journalID) *journalIndex {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.journal == nil || db.journal.id != id {
		db.journal = newJournalIndex(id)
	}
	return db.journal
}
