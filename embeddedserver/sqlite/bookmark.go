package sqlite

import (
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/embeddedserver/internal/snapshot"
)

// bookmark is the key of the row at an offset of a table. OFFSET steps over every row before a page, so reading all
// pages that way takes quadratic time. With a bookmark, each page steps over only the page before it.
// The zero value is the start of the table.
type bookmark struct {
	version snapshot.Version
	offset  int64
	key     []any
}

// bookmarks holds the start of the page that was last read of each table.
type bookmarks struct {
	mu      sync.Mutex
	byTable map[string]bookmark
}

// before returns a bookmark that is valid in this version and not past offset.
func (b *bookmarks) before(table string, version snapshot.Version, offset int64) bookmark {
	b.mu.Lock()
	defer b.mu.Unlock()
	if mark := b.byTable[table]; mark.version == version && !version.Provisional && mark.offset <= offset {
		return mark
	}
	return bookmark{}
}

func (b *bookmarks) save(table string, mark bookmark) {
	if mark.key == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byTable == nil {
		b.byTable = map[string]bookmark{}
	}
	b.byTable[table] = mark
}

// selectFrom returns a query for the rows in key order, from a bookmark on.
func (t *table) selectFrom(mark bookmark, columns string, limit, offset int64) (sql string, arguments []any) {
	sql = "SELECT " + columns + " FROM " + sqlite3.QuoteIdentifier(t.name)
	if mark.key != nil {
		sql += " WHERE " + t.compareKey(">=")
	}
	if t.key != nil {
		sql += " ORDER BY " + t.keyList()
	}
	return sql + " LIMIT ? OFFSET ?", append(append(arguments, mark.key...), limit, offset-mark.offset)
}

func (t *table) keyList() string { return strings.Join(t.quotedKey(), ", ") }

func (t *table) compareKey(operator string) string {
	return "(" + t.keyList() + ") " + operator + " (?" + strings.Repeat(", ?", len(t.key)-1) + ")"
}

// advance returns the bookmark of the row at offset, or from itself if that row cannot have one.
func (t *table) advance(conn connection, from bookmark, offset int64) (bookmark, error) {
	if t.key == nil || offset == from.offset {
		return from, nil
	}
	mark := bookmark{version: conn.version, offset: offset}
	sql, arguments := t.selectFrom(from, t.keyList(), 1, offset)
	err := conn.query(sql, arguments, func(row *sqlite3.Stmt) error {
		mark.key = make([]any, len(t.key))
		return row.Columns(mark.key...)
	})
	if err != nil || mark.key == nil {
		return from, err
	}
	// A key may hold NULL, or equal another under its column's collation. Then it does not name one row.
	var matches int
	sql = "SELECT 1 FROM " + sqlite3.QuoteIdentifier(t.name) + " WHERE " + t.compareKey("=") + " LIMIT 2"
	err = conn.query(sql, mark.key, func(*sqlite3.Stmt) error {
		matches++
		return nil
	})
	if matches != 1 {
		return from, err
	}
	return mark, err
}
