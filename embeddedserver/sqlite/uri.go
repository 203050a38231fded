package sqlite

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// The number of rows in a page.
const (
	defaultLimit = 1000
	maxLimit     = 100_000
)

const maxFilterValues = 500

type address struct {
	db, table string
	// hasTable is false for the schema.
	hasTable bool
	// id is still encoded, so that a comma within a key differs from one between keys.
	id            string
	hasID         bool
	limit, offset int64
	// filters has the values that are wanted in each column.
	filters url.Values
}

func parseURI(uri string) (address, error) {
	path, query, _ := strings.Cut(strings.TrimPrefix(uri, root+"/"), "?")
	db, rest, hasTable := strings.Cut(path, "/")
	table, id, hasID := strings.Cut(rest, "/")
	a := address{hasTable: hasTable, id: id, hasID: hasID, limit: defaultLimit, filters: url.Values{}}
	var dbErr, tableErr error
	a.db, dbErr = url.PathUnescape(db)
	a.table, tableErr = url.PathUnescape(table)
	_, idErr := url.PathUnescape(id)
	parameters, queryErr := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
	if errors.Join(dbErr, tableErr, idErr, queryErr) != nil || (query != "" && (hasID || !hasTable)) {
		return a, fmt.Errorf("%w: expected %s/DB, %[2]s/DB/TABLE?COLUMN=VALUE&limit=N&offset=N or %[2]s/DB/TABLE/ID",
			resource.ErrInvalidURI, root)
	}
	var filterValues int
	for name, values := range parameters {
		text := values[len(values)-1]
		n, err := strconv.ParseInt(text, 10, 64)
		switch {
		case name != "limit" && name != "offset":
			a.filters[name] = values
			filterValues += len(values)
		case text == "": // a template's field left empty
		case name == "limit" && err == nil && n >= 1 && n <= maxLimit:
			a.limit = n
		case name == "offset" && err == nil && n >= 0 && n <= math.MaxInt64-maxLimit:
			a.offset = n
		default:
			return a, fmt.Errorf("%w: limit is 1 to %d and offset 0 or more, not %s=%s; a column of that name is %s",
				resource.ErrInvalidURI, maxLimit, name, text, filterName(name))
		}
	}
	if filterValues > maxFilterValues {
		return a, fmt.Errorf("%w: there are more than %d values to filter by", resource.ErrInvalidURI, maxFilterValues)
	}
	return a, nil
}

// filterName is how a query names a column. Only the lower-case limit and offset are taken for paging.
func filterName(column string) string {
	if column == "limit" || column == "offset" {
		return strings.ToUpper(column)
	}
	return url.QueryEscape(column)
}

// filterQuery is empty or ends in an ampersand.
func (a address) filterQuery() string {
	if len(a.filters) == 0 {
		return ""
	}
	return a.filters.Encode() + "&"
}

// nextQuery asks for the page that follows.
func (a address) nextQuery() string {
	return fmt.Sprintf("?%slimit=%d&offset=%d", a.filterQuery(), a.limit, a.offset+a.limit)
}

// keyParts decodes an id for a key of n columns. A template encodes the commas between them too.
func keyParts(id string, n int) ([]string, bool) {
	whole, _ := url.PathUnescape(id)
	if n == 1 {
		return []string{whole}, true
	}
	parts := strings.Split(id, ",")
	if len(parts) == 1 {
		parts = strings.Split(whole, ",")
		return parts, len(parts) == n
	}
	for i := range parts {
		parts[i], _ = url.PathUnescape(parts[i])
	}
	return parts, len(parts) == n
}
