package sqlite

import (
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/embeddedserver/internal/dbfile"
)

// A view has no key for a bookmark, so each of its pages runs its query from the start. For a client that goes from
// page to page, one run therefore reads as many rows again as it has stepped over, and those pages wait here.

// maxAheadBytes is where a run stops reading further pages.
const maxAheadBytes = 8 << 20

// page is some rows as JSON, with their schema. more is set if rows follow.
type page struct {
	data   []byte
	schema jsontext.Value
	more   bool
}

// laterPages follow the page that was last read of a table. There may be none.
type laterPages struct {
	version dbfile.Version
	// after is the address of the page that was read.
	after address
	pages []page
}

func (a address) follows(before address) bool {
	return a.offset == before.offset+before.limit && a.limit == before.limit && a.filterQuery() == before.filterQuery()
}

// pagesAhead has the laterPages of each table. They are dropped soon, since a view may depend on the time.
type pagesAhead struct {
	mu      sync.Mutex
	byTable map[string]*laterPages
}

// find returns the pages from the wanted one on, and whether that follows the one that was last read.
func (a *pagesAhead) find(wanted address, version dbfile.Version) (pages []page, isNext bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	later := a.byTable[wanted.table]
	if later == nil || later.version != version || version.Provisional || !wanted.follows(later.after) {
		return nil, false
	}
	return later.pages, true
}

// keep is given what follows a page that has been read.
func (a *pagesAhead) keep(read address, version dbfile.Version, pages []page) {
	later := &laterPages{version: version, after: read}
	later.pages = append(later.pages, pages...) // A copy does not keep the page that was read in memory.
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byTable == nil {
		a.byTable = map[string]*laterPages{}
	}
	a.byTable[read.table] = later
	if len(pages) == 0 {
		return
	}
	time.AfterFunc(idleTime, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		later.pages = nil
	})
}

// pagesFrom returns the wanted page, and those after it that have been read with it.
func (db *database) pagesFrom(
	conn *connection, t *table, from bookmark, where conditions, wanted address,
) ([]page, error) {
	count := int64(1)
	if !t.takesBookmarks() {
		pages, isNext := db.ahead.find(wanted, conn.version)
		if len(pages) > 0 {
			return pages, nil
		}
		if isNext {
			count = max(wanted.offset/wanted.limit, 1)
		}
	}
	return t.readPages(conn, from, where, wanted, count)
}
