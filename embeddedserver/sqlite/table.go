package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/support/natural"
	"github.com/mcpview/mcpview/embeddedserver"
)

// table is a table or view. Its names come from the database and are the only text that is put into SQL.
type table struct {
	name    string
	isView  bool
	columns []column
	key     []string // the primary key's columns, or the rowid; none for a view
}

type column struct {
	name, declared string
	notNull        bool
	// seen has a bit for each storage class that was read from it. SQLite lets any column hold any.
	seen uint8
}

func listTables(conn connection) (tables []*table, err error) {
	const sql = `SELECT name, type = 'view' FROM sqlite_schema WHERE type IN ('table', 'view')
		AND name NOT LIKE 'sqlite\_%' ESCAPE '\'`
	err = conn.query(sql, nil, func(row *sqlite3.Stmt) error {
		tables = append(tables, &table{name: row.ColumnText(0), isView: row.ColumnBool(1)})
		return nil
	})
	slices.SortFunc(tables, func(a, b *table) int { return natural.Compare(a.name, b.name) })
	return tables, err
}

func findTable(conn connection, name string) (*table, error) {
	tables, err := listTables(conn)
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		if t.name == name {
			return t, t.loadColumns(conn)
		}
	}
	return nil, embeddedserver.NotFound("the database has no such table")
}

func (t *table) loadColumns(conn connection) error {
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
		taken := slices.ContainsFunc(t.columns, func(c column) bool { return strings.EqualFold(c.name, rowid) })
		if t.key == nil && !t.isView && !taken {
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

type jsonSchema struct {
	Title           string                 `json:"title,omitzero"`
	Type            typeList               `json:"type,omitzero"`
	ContentEncoding string                 `json:"contentEncoding,omitzero"`
	Items           *jsonSchema            `json:"items,omitzero"`
	Properties      map[string]*jsonSchema `json:"properties,omitzero"`
	Required        []string               `json:"required,omitzero"`
}

func (t *table) rowSchema() jsontext.Value { return t.objectSchema().encode() }

func (t *table) pageSchema() jsontext.Value {
	return (&jsonSchema{Type: []string{"array"}, Items: t.objectSchema()}).encode()
}

func (t *table) objectSchema() *jsonSchema {
	object := &jsonSchema{Title: t.name, Type: []string{"object"}, Properties: map[string]*jsonSchema{}}
	for _, c := range t.columns {
		object.Properties[c.name], object.Required = c.schema(t.isView), append(object.Required, c.name)
	}
	return object
}

var jsonTypes = [...]string{
	sqlite3.INTEGER: "integer", sqlite3.FLOAT: "number", sqlite3.TEXT: "string", sqlite3.BLOB: "string",
	sqlite3.NULL: "",
}

// schema follows SQLite's rules of type affinity, and also allows the types that were read.
func (c column) schema(inView bool) *jsonSchema {
	declares := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(c.declared, word) })
	}
	s := &jsonSchema{}
	switch {
	case declares("INT"):
		s.Type = []string{"integer"}
	case declares("CHAR", "CLOB", "TEXT"):
		s.Type = []string{"string"}
	case c.declared == "" || c.declared == "ANY" || (inView && declares("BLOB")):
		// A view reports BLOB for a column without a type.
		return s
	case declares("BLOB"):
		s.Type, s.ContentEncoding = []string{"string"}, "base64"
	case declares("REAL", "FLOA", "DOUB"): //nolint:misspell // SQLite looks for these letters
		s.Type = []string{"number"}
	default: // dates and decimals are stored either way
		s.Type = []string{"number", "string"}
	}
	for class, name := range jsonTypes {
		covered := slices.Contains(s.Type, name) || name == "integer" && slices.Contains(s.Type, "number")
		if c.seen&(1<<class) != 0 && name != "" && !covered {
			s.Type = append(s.Type, name)
		}
	}
	if !c.notNull {
		s.Type = append(s.Type, "null")
	}
	return s
}

func (s *jsonSchema) encode() jsontext.Value {
	oneOrList := json.MarshalToFunc(func(out *jsontext.Encoder, types typeList) error {
		if len(types) == 1 {
			return out.WriteToken(jsontext.String(types[0]))
		}
		return json.MarshalEncode(out, []string(types))
	})
	// A value that holds only strings cannot fail to encode.
	encoded, _ := json.Marshal(s, json.Deterministic(true), json.WithMarshalers(oneOrList),
		jsontext.AllowInvalidUTF8(true))
	return encoded
}

// typeList is written as a plain string when it has one member, as schemas usually are.
type typeList []string
