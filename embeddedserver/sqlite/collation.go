package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
)

// An application may order an index by a collation of its own. Such an index can be read from end to end, but a
// search of it with a stand-in collation would miss rows. This file keeps every query from searching one.

func (t *table) loadCollations(conn *connection) error {
	const sql = `SELECT part.name, list.name, list.origin = 'pk'
		FROM pragma_index_list(?) AS list, pragma_index_xinfo(list.name) AS part
		WHERE part.key AND upper(part.coll) NOT IN ('BINARY', 'NOCASE', 'RTRIM')`
	return conn.query(sql, []any{t.name}, func(row *sqlite3.Stmt) error {
		t.unsearchable = append(t.unsearchable, row.ColumnText(0))
		if row.ColumnBool(2) {
			t.scanIndex = row.ColumnText(1)
		}
		return nil
	})
}

// source is the table in a FROM clause. Any index but scanIndex might find its rows by a search of that one.
func (t *table) source() string {
	if t.scanIndex != "" {
		return sqlite3.QuoteIdentifier(t.name) + " INDEXED BY " + sqlite3.QuoteIdentifier(t.scanIndex)
	}
	return sqlite3.QuoteIdentifier(t.name)
}

// operand is a column in a comparison. The plus sign would keep SQLite from using an index, but also from
// converting the other side to the column's type, so a collation is named instead.
func (t *table) operand(column string) string {
	if slices.Contains(t.unsearchable, column) {
		return sqlite3.QuoteIdentifier(column) + " COLLATE BINARY"
	}
	return sqlite3.QuoteIdentifier(column)
}

// checkSearches refuses a query of a view that would search such an index.
func (t *table) checkSearches(conn *connection, sql string) error {
	if !t.isView {
		return nil
	}
	collationOf := map[int]string{} // by cursor
	return conn.query("EXPLAIN "+sql, nil, func(row *sqlite3.Stmt) error {
		cursor := row.ColumnInt(2)
		switch row.ColumnText(1) {
		case "OpenRead", "ReopenIdx":
			// An index is described as k(2,-NAME,B), with a minus sign for descending order.
			for name := range strings.SplitSeq(strings.TrimSuffix(row.ColumnText(5), ")"), ",") {
				name = strings.TrimPrefix(name, "-")
				if slices.ContainsFunc(conn.standIns, func(s string) bool { return strings.EqualFold(s, name) }) {
					collationOf[cursor] = name
				}
			}
		case "SeekGE", "SeekGT", "SeekLE", "SeekLT", "Found", "NotFound", "IdxGE", "IdxGT", "IdxLE", "IdxLT":
			if name := collationOf[cursor]; name != "" {
				return fmt.Errorf("the view looks rows up by the collation %s, which only its application has; "+
					"its tables can be read", name)
			}
		}
		return nil
	})
}
