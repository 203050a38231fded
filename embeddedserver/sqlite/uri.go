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

type address struct {
	db, table string
	// id is still encoded, so that a comma within a key differs from one between keys.
	id            string
	hasID         bool
	limit, offset int64
}

func parseURI(uri string) (address, error) {
	path, query, _ := strings.Cut(strings.TrimPrefix(uri, root+"/"), "?")
	db, rest, hasTable := strings.Cut(path, "/")
	table, id, hasID := strings.Cut(rest, "/")
	a := address{id: id, hasID: hasID, limit: defaultLimit}
	var dbErr, tableErr error
	a.db, dbErr = url.PathUnescape(db)
	a.table, tableErr = url.PathUnescape(table)
	_, idErr := url.PathUnescape(id)
	parameters, queryErr := url.ParseQuery(query)
	if !hasTable || errors.Join(dbErr, tableErr, idErr, queryErr) != nil || (hasID && query != "") {
		return a, fmt.Errorf("%w: expected %s/DB/TABLE?limit=N&offset=N or %[2]s/DB/TABLE/ID",
			resource.ErrInvalidURI, root)
	}
	for name, values := range parameters {
		text := values[len(values)-1]
		n, err := strconv.ParseInt(text, 10, 64)
		switch {
		case text == "" && (name == "limit" || name == "offset"): // a template's field left empty
		case name == "limit" && err == nil && n >= 1 && n <= maxLimit:
			a.limit = n
		case name == "offset" && err == nil && n >= 0 && n <= math.MaxInt64-maxLimit:
			a.offset = n
		default:
			return a, fmt.Errorf("%w: the parameters are limit (1 to %d) and offset (0 or more), not %s=%s",
				resource.ErrInvalidURI, maxLimit, name, text)
		}
	}
	return a, nil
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
