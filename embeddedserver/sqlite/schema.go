package sqlite

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/embeddedserver"
)

const schemaMIMEType = "application/sql"

const (
	// countBytes is how much of the file is read to count the rows of all tables.
	countBytes = 64 << 20
	// minCountBytes may be read of each table, however little of countBytes is left.
	minCountBytes = 128 << 10
	// countWait is how long counting is tried while a writer is in the way.
	countWait = 200 * time.Millisecond
)

// quotedSQL matches a string or a quoted name.
const quotedSQL = `(?:'[^']*')+|(?:"[^"]*")+|(?:` + "`[^`]*`" + `)+|\[[^\]]*\]`

func (db *database) readSchema(ctx context.Context) (found embeddedserver.Content, err error) {
	found.MIMEType = schemaMIMEType
	budget := int64(countBytes)
	write := func(conn *connection) (err error) {
		found.Data, err = schemaText(conn, budget)
		return err
	}
	if db.read(ctx, countWait, write) == nil {
		return found, nil
	}
	budget = 0 // the less is read, the likelier it fits between two commits
	err = db.use(ctx, write)
	return found, err
}

// schemaText writes each table with its row count, and then its indexes and triggers.
func schemaText(conn *connection, budget int64) ([]byte, error) {
	tables, err := userTables(conn)
	if err != nil {
		return nil, err
	}
	attached := map[string][]string{}
	const sql = `SELECT tbl_name, sql FROM sqlite_schema WHERE type IN ('index', 'trigger') AND sql IS NOT NULL`
	err = conn.query(sql, nil, func(row *sqlite3.Stmt) error {
		name := foldName(row.ColumnText(0))
		attached[name] = append(attached[name], row.ColumnText(1))
		return nil
	})
	text := []byte("-- SQLite\n")
	for _, entry := range tables {
		var note string
		t, problem := entry.loadReadable(conn)
		if problem == nil && !t.isView { // a view may take any time
			note, problem = t.countRows(conn, &budget)
		}
		if problem != nil {
			note = "cannot be read: " + whyUnreadable(problem)
		}
		text = append(text, compactSQL(entry.statement)+";"...)
		if note != "" {
			text = append(text, " -- "+note...)
		}
		text = append(text, '\n')
		for _, statement := range attached[foldName(entry.name)] {
			text = append(text, compactSQL(statement)+";\n"...)
		}
	}
	return text, err
}

// countRows reads at most half of the budget, and takes what it has read off it.
func (t *table) countRows(conn *connection, budget *int64) (note string, err error) {
	var rows int64
	scan := func(row *sqlite3.Stmt) error {
		rows = row.ColumnInt64(0)
		return nil
	}
	name := sqlite3.QuoteIdentifier(t.name)
	allowance := max(*budget/2, minCountBytes)
	conn.file.allowance = allowance
	err = conn.query("SELECT count(*) FROM "+name, nil, scan)
	left := conn.file.allowance
	conn.file.allowance = math.MaxInt64
	*budget -= allowance - left
	if left >= 0 {
		return content.Count(rows, "row"), err
	}
	// The first and the last rowid are quick to find. A virtual table may have to be scanned for them.
	span := fmt.Sprintf("SELECT (SELECT max(_rowid_) FROM %s) - (SELECT min(_rowid_) FROM %[1]s) + 1", name)
	if t.module() == "" && t.column("_rowid_") == nil && conn.query(span, nil, scan) == nil {
		// Rowids such as times lie far apart, and then say nothing. A row takes some bytes of the file.
		if size, _ := conn.file.Size(); rows > 0 && rows < size/8 {
			return "at most " + content.Count(rows, "row"), nil
		}
	}
	return "too many rows to count quickly", nil
}

var spacePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(quotedSQL + `|--[^\n]*\s*|(?s:/\*.*?\*/)|\(\s+|\s+[,)]|\s+`)
})

// compactSQL takes the layout out of a statement. Comments stay, since they say what columns mean.
func compactSQL(statement string) string {
	return spacePattern().ReplaceAllStringFunc(statement, func(match string) string {
		trimmed := strings.TrimSpace(match)
		switch {
		case trimmed == "":
			return " "
		case strings.HasPrefix(match, "--"):
			return trimmed + "\n"
		}
		return trimmed
	})
}
