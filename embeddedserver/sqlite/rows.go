package sqlite

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/embeddedserver"
)

// maxPageBytes is the size of the largest page or row, as JSON.
const maxPageBytes = 128 << 20

var (
	errPageTooLarge = fmt.Errorf("%w: the rows come to more than 128 MiB; ask for fewer with ?limit=N",
		resource.ErrFileTooLarge)
	errValueTooLarge = fmt.Errorf("%w: a row holds more than 128 MiB; ?limit=N&offset=N reads the rows around it",
		resource.ErrFileTooLarge)
)

// errEnoughPages ends a query early.
var errEnoughPages = errors.New("enough pages have been read")

// readPages reads the wanted page, and up to count in all. It writes one row a line, so that grep and diff speak of
// whole rows.
func (t *table) readPages(conn *connection, from bookmark, where conditions, wanted address, count int64) (
	pages []page, err error,
) {
	sql, arguments := t.selectFrom(from, where, "*", count*wanted.limit+1, wanted.offset)
	if err := t.checkSearches(conn, sql); err != nil {
		return nil, err
	}
	data, rows, bytes := []byte("["), int64(0), 0
	endPage := func(more bool) {
		if rows > 0 {
			data[len(data)-1] = '\n'
		}
		pages = append(pages, page{data: append(data, "]\n"...), schema: t.pageSchema(), more: more})
		data, rows, bytes = []byte("["), 0, bytes+len(data)
		for i := range t.columns {
			t.columns[i].seen = 0
		}
	}
	err = conn.query(sql, arguments, func(row *sqlite3.Stmt) (err error) {
		if rows == wanted.limit {
			endPage(true)
			if int64(len(pages)) == count || bytes >= maxAheadBytes {
				return errEnoughPages
			}
		}
		data, err = t.appendRow(append(data, "\n  "...), row)
		if err != nil {
			return err
		}
		data = append(data, ',')
		rows++
		return nil
	})
	switch {
	case err == nil:
		endPage(false)
	case rows == wanted.limit && (errors.Is(err, sqlite3.TOOBIG) || errors.Is(err, errOutOfMemory)):
		endPage(true) // the row that is too large belongs to the next page
	case len(pages) == 0:
		return nil, err
	}
	return pages, nil // A later page that failed does so again when it is asked for.
}

func (t *table) readRow(conn *connection, id string) (data []byte, err error) {
	if t.key == nil {
		return nil, fmt.Errorf("%w: a view has no primary key; use ?limit=1&offset=N", resource.ErrInvalidURI)
	}
	parts, complete := keyParts(id, len(t.key))
	if !complete {
		return nil, fmt.Errorf("%w: the key is %s", resource.ErrInvalidURI, strings.Join(t.key, ","))
	}
	var where conditions
	for i, part := range parts {
		where = where.and(t.operand(t.key[i])+" IN (?, ?, ?)", possibleValues(part)...)
	}
	sql := "SELECT * FROM " + t.source() + where.sql + " LIMIT 1"
	err = conn.query(sql, where.arguments, func(row *sqlite3.Stmt) (err error) {
		data, err = t.appendRow(nil, row)
		return err
	})
	if err == nil && data == nil {
		err = embeddedserver.NotFound("no row has that key")
	}
	return append(data, '\n'), err
}

// possibleValues are a URI's text as text, as a number and as a blob: a column may hold any of them.
func possibleValues(text string) []any {
	values := []any{text, nil, nil}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(n, 10) == text {
		values[1] = n
	} else if f, err := strconv.ParseFloat(text, 64); err == nil && string(jsontext.AppendFloat(nil, f, 64)) == text {
		values[1] = f
	}
	if blob, err := base64.StdEncoding.DecodeString(text); err == nil {
		values[2] = blob
	}
	return values
}

// ids returns the first keys that start with typed: one more than a completion may hold.
func (t *table) ids(conn *connection, typed string) (ids []string, err error) {
	if t.key == nil {
		return nil, nil
	}
	key := t.quotedKey()
	id := "CAST(" + strings.Join(key, " || ',' || ") + " AS TEXT)"
	sql := fmt.Sprintf(`SELECT %s FROM %s WHERE typeof(%s) != 'blob' AND instr(lower(%[1]s), lower(?)) = 1
		ORDER BY %[4]s LIMIT 101`, id, sqlite3.QuoteIdentifier(t.name), key[0], t.keyList())
	err = conn.query(sql, []any{typed}, func(row *sqlite3.Stmt) error {
		ids = append(ids, row.ColumnText(0))
		return nil
	})
	return ids, err
}

func (t *table) quotedKey() []string {
	quoted := make([]string, len(t.key))
	for i, name := range t.key {
		quoted[i] = sqlite3.QuoteIdentifier(name)
	}
	return quoted
}

func (t *table) appendRow(data []byte, row *sqlite3.Stmt) ([]byte, error) {
	start := len(data)
	data = append(data, '{')
	for i := range row.ColumnCount() {
		if i > 0 {
			data = append(data, ", "...)
		}
		if i < len(t.columns) {
			t.columns[i].seen |= 1 << row.ColumnType(i)
		}
		size := encodedSize(row, i)
		switch {
		case len(data)-start+size > maxPageBytes:
			return nil, errValueTooLarge
		case len(data)+size > maxPageBytes:
			return nil, errPageTooLarge
		case len(data)+size > cap(data): // append alone grows a large slice in many small steps
			data = slices.Grow(data, max(size+1024, min(len(data), maxPageBytes-len(data))))
		}
		data = append(appendString(data, []byte(row.ColumnName(i))), ": "...)
		data = appendValue(data, row, i)
	}
	return append(data, '}'), row.Err()
}

// encodedSize is about the size of a value as JSON. It lets a value be refused before it is encoded.
func encodedSize(row *sqlite3.Stmt, i int) int {
	switch row.ColumnType(i) {
	case sqlite3.BLOB:
		return base64.StdEncoding.EncodedLen(len(row.ColumnRawBlob(i)))
	case sqlite3.TEXT:
		text := row.ColumnRawText(i)
		size := len(text)
		if size < 4<<10 { // escapes add little
			return size
		}
		for _, b := range text {
			if b == '"' || b == '\\' || b == '\n' || b == '\r' || b == '\t' {
				size++
			} else if b < ' ' {
				size += len(`u0000`)
			}
		}
		return size
	}
	return 0
}

func appendValue(data []byte, row *sqlite3.Stmt, i int) []byte {
	switch row.ColumnType(i) {
	case sqlite3.INTEGER:
		return strconv.AppendInt(data, row.ColumnInt64(i), 10)
	case sqlite3.FLOAT:
		number := row.ColumnFloat(i)
		if math.IsInf(number, 0) { // as SQLite's own JSON functions write it
			return append(strconv.AppendFloat(data, math.Copysign(9, number), 'f', 0, 64), "e999"...)
		}
		return jsontext.AppendFloat(data, number, 64)
	case sqlite3.TEXT:
		return appendString(data, row.ColumnRawText(i))
	case sqlite3.BLOB:
		return append(base64.StdEncoding.AppendEncode(append(data, '"'), row.ColumnRawBlob(i)), '"')
	}
	return append(data, "null"...)
}

func appendString(data, text []byte) []byte {
	data, _ = jsontext.AppendQuote(data, text) // it complains of invalid UTF-8, and writes U+FFFD
	return data
}
