package sqlite

import (
	"slices"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/embeddedserver/internal/dbfile"
)

// bookmark is the key of the row at an offset of a table. OFFSET steps over every row before a page, so reading all
// pages that way takes quadratic time. With a bookmark, each page steps over only the page before it.
// The zero value is the start of the table.
type bookmark struct {
	version dbfile.Version
	filters string // the query that chose the rows
	offset  int64
	key     []any
}

// bookmarks holds the start of the page that was last read of each table.
type bookmarks struct {
	mu      sync.Mutex
	byTable map[string]bookmark
}

// before returns a bookmark that is valid for the rows in this version, and not past their offset.
func (b *bookmarks) before(wanted address, version dbfile.Version) bookmark {
	b.mu.Lock()
	defer b.mu.Unlock()
	mark, filters := b.byTable[wanted.table], wanted.filterQuery()
	if mark.version == version && !version.Provisional && mark.filters == filters && mark.offset <= wanted.offset {
		return mark
	}
	return bookmark{filters: filters}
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

// selectFrom returns a query for the rows that meet the conditions, in key order, from a bookmark on.
func (t *table) selectFrom(mark bookmark, where conditions, columns string, limit, offset int64) (string, []any) {
	if mark.key != nil {
		where = where.and(t.compareKey(">="), mark.key...)
	}
	sql := "SELECT " + columns + " FROM " + t.source() + where.sql
	if t.key != nil {
		sql += " ORDER BY " + t.keyList()
	}
	return sql + " LIMIT ? OFFSET ?", slices.Concat(where.arguments, []any{limit, offset - mark.offset})
}

func (t *table) keyList() string { return strings.Join(t.quotedKey(), ", ") }

func (t *table) compareKey(operator string) string {
	return "(" + t.keyList() + ") " + operator + " (?" + strings.Repeat(", ?", len(t.key)-1) + ")"
}

func (t *table) takesBookmarks() bool { return t.key != nil && t.scanIndex == "" }

// advance returns the bookmark of the row at offset, or from itself if that row cannot have one.
func (t *table) advance(conn *connection, from bookmark, where conditions, offset int64) (bookmark, error) {
	if !t.takesBookmarks() || offset == from.offset {
		return from, nil
	}
	mark := bookmark{version: conn.version, filters: from.filters, offset: offset}
	sql, arguments := t.selectFrom(from, where, t.keyList(), 1, offset)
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
