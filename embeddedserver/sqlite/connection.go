package sqlite

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/ext/rtree"

	"github.com/mcpview/mcpview/embeddedserver/internal/dbfile"
)

// connection is a SQLite connection to one committed state of a database at a time.
// SQLite reads a snapshot in place of the file, so it never opens or locks the database itself.
type connection struct {
	*sqlite3.Conn
	version dbfile.Version
	file    *snapshotFile
	// tables and byName are filled by listTables.
	tables []tableEntry
	byName map[string]tableEntry
	// tablesAreChecked is set once the read that filled them has proved to be of one committed state.
	tablesAreChecked bool
	// standIns are the application's own collations, which SQLite has asked for.
	standIns []string
	// outOfMemory means that a query was abandoned halfway, so the connection must not be used again.
	outOfMemory bool
}

func connect(state *dbfile.Snapshot) (*connection, error) {
	file := &snapshotFile{Snapshot: state, allowance: math.MaxInt64, schema: map[extent]uint64{}, recordsSchema: true}
	c, name := &connection{version: state.Version(), file: file}, rand.Text()
	filesToOpen.Store(name, file)
	defer filesToOpen.Delete(name)
	var err error
	c.Conn, err = sqlite3.OpenFlags("file:"+name+"?vfs="+vfsName, sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
	return c, err
}

// moveTo goes on with a later snapshot. It reports false if that has another schema.
func (c *connection) moveTo(state *dbfile.Snapshot) bool {
	c.file.Snapshot = state
	return c.version == state.Version() && !c.version.Provisional || c.startAfresh()
}

// tryAgain is moveTo after a read that a writer spoilt, which may have seen any mixture of bytes.
// Parsing a large schema again would give the writer time to spoil the next one too.
func (c *connection) tryAgain(state *dbfile.Snapshot) bool {
	c.file.Snapshot = state
	if !c.tablesAreChecked {
		c.tables, c.byName = nil, nil
	}
	return !c.outOfMemory && c.startAfresh()
}

// startAfresh makes SQLite forget the pages it has read, and reports whether the schema is still the one it parsed.
func (c *connection) startAfresh() bool {
	c.version = c.file.Version()
	c.file.changes++
	return c.file.hasSameSchema()
}

// setUp makes a new connection understand what applications put into their databases, and loads the schema.
func (c *connection) setUp() error {
	c.Limit(sqlite3.LIMIT_LENGTH, maxPageBytes) // a larger value is refused before it is loaded
	// Most builds of SQLite take "text" for a string if no column has that name.
	_, inQueries := c.Config(sqlite3.DBCONFIG_DQS_DML, true)
	_, inSchema := c.Config(sqlite3.DBCONFIG_DQS_DDL, true)
	// The file's views are someone else's SQL.
	const restrictions = "PRAGMA trusted_schema = off; PRAGMA query_only = on"
	if err := cmp.Or(inQueries, inSchema, c.Exec(restrictions), c.loadSchema()); err != nil {
		return err
	}
	c.file.recordsSchema = false
	return cmp.Or(fts5.Register(c.Conn), rtree.Register(c.Conn), registerFTS4(c.Conn), c.CollationNeeded(c.addStandIn))
}

func (c *connection) loadSchema() error {
	const anyQuery = "SELECT 1 FROM sqlite_schema LIMIT 0"
	err := c.Exec(anyQuery)
	if errors.Is(err, sqlite3.CORRUPT) && strings.Contains(err.Error(), "malformed database schema") {
		// With this setting SQLite skips a statement that it cannot parse. The connection is still read-only.
		return cmp.Or(c.Exec("PRAGMA writable_schema = on"), c.Exec(anyQuery))
	}
	return err
}

// addStandIn compares bytes in place of a collation that only the application has.
func (c *connection) addStandIn(conn *sqlite3.Conn, name string) {
	c.standIns = append(c.standIns, name)
	_ = conn.CreateCollation(name, bytes.Compare) // if it fails, so does the query
}

// recoverOutOfMemory is deferred. The library limits each connection's memory and panics at the limit,
// with an error that it does not export.
func recoverOutOfMemory(err *error) {
	switch failure := recover(); {
	case failure == nil:
	case fmt.Sprint(failure) == "sqlite3: out of memory":
		*err = errOutOfMemory
	default:
		panic(failure)
	}
}

// query calls row for each result. Arguments are strings, int64s, float64s, byte slices or nil.
func (c *connection) query(sql string, arguments []any, row func(*sqlite3.Stmt) error) (err error) {
	defer func() { c.outOfMemory = c.outOfMemory || errors.Is(err, errOutOfMemory) }()
	defer recoverOutOfMemory(&err)
	statement, _, err := c.Prepare(sql)
	if err != nil {
		return err
	}
	defer statement.Close()
	for i, argument := range arguments {
		switch value := argument.(type) {
		case string:
			err = statement.BindText(i+1, value)
		case int64:
			err = statement.BindInt64(i+1, value)
		case float64:
			err = statement.BindFloat(i+1, value)
		case []byte:
			err = statement.BindBlob(i+1, value)
		}
		if err != nil {
			return err
		}
	}
	for statement.Step() {
		if err := row(statement); err != nil {
			return err
		}
	}
	return statement.Err()
}
