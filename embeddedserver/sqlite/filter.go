package sqlite

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// conditions is a WHERE clause, or empty, with the values that are bound to it.
type conditions struct {
	sql       string
	arguments []any
}

func (c conditions) and(sql string, arguments ...any) conditions {
	word := " AND "
	if c.sql == "" {
		word = " WHERE "
	}
	return conditions{c.sql + word + sql, slices.Concat(c.arguments, arguments)}
}

// filter chooses the rows in which each column has one of its values. A value is written as a page shows it.
func (t *table) filter(filters url.Values) (where conditions, err error) {
	for _, name := range slices.Sorted(maps.Keys(filters)) {
		c := t.column(name)
		if c == nil {
			return where, fmt.Errorf("%w: %s has no column %q; it has %s", resource.ErrInvalidURI, t.name, name,
				strings.Join(t.columnNames(), ", "))
		}
		var values []any
		for _, text := range filters[name] {
			values = append(values, possibleValues(text)...)
		}
		sql := t.operand(c.name) + " IN (?" + strings.Repeat(", ?", len(values)-1) + ")"
		if slices.Contains(filters[name], "null") {
			sql = "(" + sql + " OR " + t.operand(c.name) + " IS NULL)"
		}
		where = where.and(sql, values...)
	}
	return where, nil
}
