package sqlite

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"
)

// The library has neither FTS3 nor FTS4. Both keep their text in an ordinary table, so the module in this file
// reads that. It cannot do MATCH. The layout is described at https://sqlite.org/fts3.html#shadow_tables.

//nolint:staticcheck // What replaces CreateModule needs Go 1.27.
func registerFTS4(conn *sqlite3.Conn) error {
	return cmp.Or(sqlite3.CreateModule(conn, "fts3", connectFTS4, connectFTS4),
		sqlite3.CreateModule(conn, "fts4", connectFTS4, connectFTS4))
}

type fts4Table struct {
	conn *sqlite3.Conn
	// selectSQL gives the columns and then the rowid.
	selectSQL string
	// stepping is set while a row is fetched, to catch a table whose content is itself.
	stepping bool
}

var firstName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(` + quotedSQL + `|[^\s=(]*)`)
})

// cutName splits an argument after its first name, which may be quoted.
func cutName(argument string) (name, rest string) {
	argument = strings.TrimSpace(argument)
	name = firstName().FindString(argument)
	rest = strings.TrimSpace(argument[len(name):])
	if len(name) >= 2 && strings.ContainsAny(name[:1], "'\"`[") {
		quote := name[len(name)-1:]
		name = strings.ReplaceAll(name[1:len(name)-1], quote+quote, quote)
	}
	return name, rest
}

func connectFTS4(conn *sqlite3.Conn, module, _, name string, arguments ...string) (*fts4Table, error) {
	var columns []string
	options := map[string]string{}
	for _, argument := range arguments {
		first, rest := cutName(argument)
		value, isOption := strings.CutPrefix(rest, "=")
		switch {
		case strings.EqualFold(first, "tokenize") && rest != "":
		case isOption && strings.EqualFold(module, "fts4"):
			options[foldName(first)], _ = cutName(value)
		default:
			columns = append(columns, first)
		}
	}
	source, external := options["content"]
	switch {
	case external && source == "":
		return nil, errors.New("it is a search index that keeps no text")
	case options["compress"] != "":
		return nil, errors.New("its text is compressed by a function that only its application has")
	case !external:
		source = name + "_content"
	}
	source = sqlite3.QuoteIdentifier(source)
	if columns == nil && external {
		all, _, err := conn.Prepare("SELECT * FROM " + source)
		if err != nil {
			return nil, err
		}
		defer all.Close()
		for i := range all.ColumnCount() {
			columns = append(columns, all.ColumnName(i))
		}
	} else if columns == nil {
		columns = []string{"content"}
	}
	var declared, stored []string
	for i, column := range columns {
		declared = append(declared, sqlite3.QuoteIdentifier(column))
		if !external {
			column = fmt.Sprintf("c%d%s", i, column)
		}
		stored = append(stored, "source."+sqlite3.QuoteIdentifier(column))
	}
	if !slices.ContainsFunc(columns, func(column string) bool { return strings.EqualFold(column, "docid") }) {
		declared = append(declared, "docid HIDDEN")
	}
	t := &fts4Table{conn: conn}
	t.selectSQL = "SELECT " + strings.Join(stored, ", ") + ", rowid FROM " + source + " AS source"
	return t, cmp.Or(conn.DeclareVTab("CREATE TABLE x("+strings.Join(declared, ", ")+")"),
		conn.VTabConfig(sqlite3.VTAB_INNOCUOUS))
}

// BestIndex passes on a comparison of the rowid, so that a row or a page is found without a scan.
func (t *fts4Table) BestIndex(plan *sqlite3.IndexInfo) error {
	const rowid = -1
	plan.OrderByConsumed = len(plan.OrderBy) == 1 && plan.OrderBy[0] == sqlite3.IndexOrderBy{Column: rowid}
	plan.EstimatedCost = 1e6
	for i, constraint := range plan.Constraint {
		switch {
		case !constraint.Usable || constraint.Column != rowid:
			continue
		case constraint.Op == sqlite3.INDEX_CONSTRAINT_EQ:
			plan.IdxStr, plan.EstimatedCost = " WHERE rowid = ?", 1
		case constraint.Op == sqlite3.INDEX_CONSTRAINT_GE:
			plan.IdxStr, plan.EstimatedCost = " WHERE rowid >= ?", 1e5
		default:
			continue
		}
		plan.ConstraintUsage[i].ArgvIndex = 1
		break
	}
	return nil
}

func (t *fts4Table) Open() (sqlite3.VTabCursor, error) { return &fts4Cursor{table: t}, nil }

type fts4Cursor struct {
	table *fts4Table
	rows  *sqlite3.Stmt
	onRow bool
}

func (c *fts4Cursor) Filter(_ int, where string, values ...sqlite3.Value) (err error) {
	_ = c.Close() // its error has been reported by Next
	c.rows, _, err = c.table.conn.Prepare(c.table.selectSQL + where + " ORDER BY rowid")
	if err == nil && len(values) > 0 {
		err = c.rows.BindValue(1, values[0])
	}
	if err != nil {
		return err
	}
	return c.Next()
}

func (c *fts4Cursor) Next() error {
	if c.table.stepping {
		return errors.New("it takes its text from itself")
	}
	c.table.stepping = true
	c.onRow = c.rows.Step()
	c.table.stepping = false
	return c.rows.Err()
}

func (c *fts4Cursor) EOF() bool { return !c.onRow }

func (c *fts4Cursor) Column(result sqlite3.Context, i int) error {
	result.ResultValue(c.rows.ColumnValue(i))
	return nil
}

func (c *fts4Cursor) RowID() (int64, error) { return c.rows.ColumnInt64(c.rows.ColumnCount() - 1), nil }

func (c *fts4Cursor) Close() error { return c.rows.Close() }
