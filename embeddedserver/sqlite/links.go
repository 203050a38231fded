package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/resource"
)

type foreignKey struct {
	parent string
	// from are the table's columns and to the parent's. There are none of those if they are its primary key.
	from, to []string
}

// links leaves out a foreign key whose parent is missing or cannot be read.
func (db *database) links(conn *connection, t *table) (links []resource.RowLink, err error) {
	var keys []foreignKey
	const sql = `SELECT seq, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq`
	err = conn.query(sql, []any{t.name}, func(row *sqlite3.Stmt) error {
		if row.ColumnInt(0) == 0 {
			keys = append(keys, foreignKey{parent: row.ColumnText(1)})
		}
		key := &keys[len(keys)-1]
		key.from = append(key.from, row.ColumnText(2))
		if row.ColumnType(3) != sqlite3.NULL {
			key.to = append(key.to, row.ColumnText(3))
		}
		return nil
	})
	for _, key := range keys {
		entry, found := conn.byName[foldName(key.parent)]
		if !found {
			continue
		}
		parent, loadErr := entry.load(conn)
		if loadErr != nil {
			continue
		}
		if suffix := key.template(parent); suffix != "" {
			links = append(links, resource.RowLink{Columns: key.from, URITemplate: db.tableURI(parent.name) + suffix})
		}
	}
	return links, err
}

// template follows the parent's URI. It names a row by its primary key, or filters by other columns.
func (k foreignKey) template(parent *table) string {
	var variables, filters []string
	for i := range k.from {
		variables = append(variables, fmt.Sprintf("{%d}", i))
	}
	isKey := slices.EqualFunc(k.to, parent.key, func(a, b string) bool { return foldName(a) == foldName(b) })
	if (k.to == nil || isKey) && len(k.from) == len(parent.key) {
		return "/" + strings.Join(variables, ",")
	}
	for i, name := range k.to {
		if parent.column(name) == nil {
			return ""
		}
		filters = append(filters, filterName(name)+"="+variables[i])
	}
	if filters == nil {
		return ""
	}
	return "?" + strings.Join(filters, "&")
}
