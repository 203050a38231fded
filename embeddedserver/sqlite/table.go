package sqlite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/support/natural"
	"github.com/mcpview/mcpview/embeddedserver"
)

// table is a table or view. Its names come from the database and are the only text that is put into SQL.
type table struct {
	tableEntry
	columns []column
	key     []string // the primary key's columns, or the rowid; none for a view
	// unsearchable are the columns that an index orders by an application's own collation.
	unsearchable []string
	// scanIndex is the primary key's index, if the key is among those.
	scanIndex string
}

type column struct {
	name, declared string
	notNull        bool
	// seen has a bit for each storage class that was read from it. SQLite lets any column hold any.
	seen uint8
}

// tableEntry is a table or view as sqlite_schema has it.
type tableEntry struct {
	name, statement string
	isView          bool
}

// listTables returns the tables and views in natural order.
func listTables(conn *connection) ([]tableEntry, error) {
	if conn.byName != nil {
		return conn.tables, nil
	}
	const sql = `SELECT name, sql, type = 'view' FROM sqlite_schema WHERE type IN ('table', 'view')
		AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`
	var tables []tableEntry
	byName := map[string]tableEntry{}
	err := conn.query(sql, nil, func(row *sqlite3.Stmt) error {
		entry := tableEntry{name: row.ColumnText(0), statement: row.ColumnText(1), isView: row.ColumnBool(2)}
		tables, byName[foldName(entry.name)] = append(tables, entry), entry
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(tables, func(a, b tableEntry) int { return natural.Compare(a.name, b.name) })
	conn.tables, conn.byName = tables, byName
	return tables, nil
}

// foldName makes names equal that SQLite takes for the same. It ignores the case of ASCII letters only.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

func findTable(conn *connection, name string) (*table, error) {
	if _, err := listTables(conn); err != nil {
		return nil, err
	}
	entry, found := conn.byName[foldName(name)]
	if !found || entry.name != name {
		return nil, embeddedserver.NotFound("the database has no such table")
	}
	return entry.load(conn)
}

func (e tableEntry) load(conn *connection) (*table, error) {
	t := &table{tableEntry: e}
	if err := t.loadColumns(conn); err != nil {
		return nil, err
	}
	if t.columns == nil {
		return nil, badTableError{errors.New("the statement that defines it is malformed")}
	}
	return t, t.loadCollations(conn)
}

// loadReadable is load that also tries the table, at little cost.
func (e tableEntry) loadReadable(conn *connection) (*table, error) {
	t, err := e.load(conn)
	if err != nil {
		return nil, err
	}
	all := "SELECT * FROM " + t.source()
	if t.isView {
		return t, t.checkSearches(conn, all)
	}
	ignore := func(*sqlite3.Stmt) error { return nil }
	if err := conn.query(all+" LIMIT 0", nil, ignore); err != nil {
		return nil, err
	}
	return t, conn.query("SELECT 1 FROM "+t.source()+" LIMIT 1", nil, ignore)
}

// whyUnreadable puts SQLite's complaint about a table on one line.
// Clients take the words "no such" to mean that the table itself does not exist.
func whyUnreadable(err error) string {
	words := strings.NewReplacer("sqlite3: ", "", "SQL logic error: ", "", "no such ", "missing ")
	return strings.Join(strings.Fields(words.Replace(err.Error())), " ")
}

// column finds a column as SQL does, or returns nil.
func (t *table) column(name string) *column {
	name = foldName(name)
	if i := slices.IndexFunc(t.columns, func(c column) bool { return foldName(c.name) == name }); i >= 0 {
		return &t.columns[i]
	}
	return nil
}

func (t *table) columnNames() []string {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	return names
}

func (t *table) loadColumns(conn *connection) error {
	keyAt := map[int]string{}
	const sql = `SELECT name, type, "notnull", pk FROM pragma_table_xinfo(?) WHERE hidden != 1`
	err := conn.query(sql, []any{t.name}, func(row *sqlite3.Stmt) error {
		c := column{name: row.ColumnText(0), declared: strings.ToUpper(row.ColumnText(1)), notNull: row.ColumnBool(2)}
		if place := row.ColumnInt(3); place > 0 {
			keyAt[place] = c.name
		}
		t.columns = append(t.columns, c)
		return nil
	})
	for place := range len(keyAt) {
		t.key = append(t.key, keyAt[place+1])
	}
	for i, c := range t.columns {
		if len(t.key) == 1 && c.name == t.key[0] && c.declared == "INTEGER" { // it is the rowid
			t.columns[i].notNull = true
		}
	}
	for _, rowid := range []string{"_rowid_", "rowid", "oid"} { // a column may have taken any of these names
		if t.key == nil && !t.isView && t.column(rowid) == nil {
			t.key = []string{rowid}
		}
	}
	return err
}

func (t *table) describe() string {
	kind := "table"
	if t.isView {
		kind = "view"
	}
	return fmt.Sprintf("A %s of %s, %s rows a page", kind, content.Count(len(t.columns), "column"),
		content.Number(defaultLimit))
}
