package sqlite

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// shadowSuffixes end the names of the tables in which a virtual table keeps its data, by module.
var shadowSuffixes = map[string]string{
	"fts3":      "content segments segdir stat",
	"fts4":      "content segments segdir stat docsize",
	"fts5":      "content data idx config docsize",
	"rtree":     "node rowid parent",
	"rtree_i32": "node rowid parent",
}

var (
	modulePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)^CREATE VIRTUAL TABLE .*?\bUSING\s+\W?(\w+)`)
	})
	contentOption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bcontent\s*=`) })
)

// module is empty unless the table is a virtual one.
func (e tableEntry) module() string {
	if match := modulePattern().FindStringSubmatch(e.statement); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

// userTables leaves out the inner tables of each virtual table that can be read. They repeat it, or are binary.
func userTables(conn *connection) ([]tableEntry, error) {
	tables, err := listTables(conn)
	isShadow := map[string]bool{}
	for _, entry := range tables {
		suffixes := shadowSuffixes[entry.module()]
		if suffixes == "" {
			continue
		}
		if _, err := entry.loadReadable(conn); err != nil {
			continue
		}
		for suffix := range strings.FieldsSeq(suffixes) {
			// With the content option, a table of that name is the user's own.
			if suffix != "content" || !contentOption().MatchString(entry.statement) {
				isShadow[entry.name+"_"+suffix] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(tables), func(e tableEntry) bool { return isShadow[e.name] }), err
}
