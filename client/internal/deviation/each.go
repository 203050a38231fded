package deviation

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// occurrence is a fault in one resource, or in none.
type occurrence struct {
	key
	uri string
}

// RecordEach makes the list keep a deviation for each resource, without bound. That is for a check, which is short.
func (l *List) RecordEach() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.each != nil {
		return
	}
	l.each = map[occurrence]resource.Deviation{}
	for key, i := range l.index {
		first := l.entries[i]
		l.each[occurrence{key, first.URI}] = key.kind.deviation(first.URI, first.Detail)
	}
}

// RecordsEach reports whether RecordEach has been called.
func (l *List) RecordsEach() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.each != nil
}

// Each returns what RecordEach has kept, in no order. Every Count is 1, since how often a fault shows is chance.
func (l *List) Each() []resource.Deviation {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Collect(maps.Values(l.each))
}

func (l *List) addToEach(kind *Kind, uri, aspect string, words []string) {
	if _, known := l.each[occurrence{key{kind, aspect}, uri}]; !known {
		l.each[occurrence{key{kind, strings.Clone(aspect)}, strings.Clone(uri)}] =
			kind.deviation(uri, l.detail(aspect, words))
	}
}
