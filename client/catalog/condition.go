package catalog

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/resource"
)

// condition tests a row's metadata.
type condition struct {
	holds   func(*Row) bool
	negated bool
}

// measure is a number that rows can be sorted and filtered by.
type measure struct {
	of      func(*resource.Resource) (value float64, known bool)
	units   map[string]float64
	example string
}

var measures = map[string]measure{
	"size": {
		func(r *resource.Resource) (float64, bool) { return float64(r.Size), r.Size >= 0 },
		map[string]float64{"": 1, "b": 1, "k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9},
		"size>10k",
	},
	"age": {
		func(r *resource.Resource) (float64, bool) {
			return time.Since(r.Modified()).Seconds(), r.ModifiedNanos != 0
		},
		map[string]float64{"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "y": 365 * 86400},
		"age<2h",
	},
	"priority": {
		func(r *resource.Resource) (float64, bool) { return float64(r.Priority), r.HasPriority },
		map[string]float64{"": 1},
		"priority>=0.5",
	},
}

// parseCondition reads words such as size>10k and mime:json. While the value is missing, test is nil.
func parseCondition(word string) (test func(*Row) bool, isCondition bool, err error) {
	at := strings.IndexAny(word, "<>=:")
	if at < 0 {
		return nil, false, nil
	}
	word = strings.ToLower(word[:at]) + word[at:]
	at = strings.IndexAny(word, "<>=:")
	name, value := word[:at], strings.TrimLeft(word[at:], "<>=:")
	relation := word[at : len(word)-len(value)]
	value = strings.ToLower(value)
	m, isMeasure := measures[name]
	switch {
	case !isMeasure && name != "mime" && name != "audience", strings.HasPrefix(value, "/"):
		return nil, false, nil
	case value == "":
		return nil, true, nil
	case isMeasure:
		test, err = m.compare(relation, value)
		return test, true, err
	case name == "mime":
		return func(r *Row) bool { return strings.Contains(strings.ToLower(r.Entry.MIMEType), value) }, true, nil
	}
	for _, role := range []resource.Audience{resource.ForUser, resource.ForAssistant} {
		if strings.HasPrefix(role.String(), value) {
			return func(r *Row) bool { return r.Kind == Resource && r.Entry.Audience.Includes(role) }, true, nil
		}
	}
	return nil, true, fmt.Errorf("no audience %q: try audience:user or audience:assistant", value)
}

func (m measure) compare(relation, value string) (func(*Row) bool, error) {
	unit := strings.TrimLeft(value, "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(value, unit), 64)
	scale, known := m.units[unit]
	if err != nil || !known {
		return nil, fmt.Errorf("cannot read %q: try %s", value, m.example)
	}
	limit := number * scale
	if limit < 1 {
		limit = float64(float32(limit)) // as priorities are stored
	}
	accepted := [3]bool{strings.Contains(relation, "<"), strings.ContainsAny(relation, "=:"), strings.Contains(relation, ">")}
	return func(r *Row) bool {
		value, known := m.of(r.Entry)
		return known && accepted[cmp.Compare(value, limit)+1]
	}, nil
}

// Order is how a flat list is sorted.
type Order uint8

// The orders. ByName is the tree's own, or best match first under a filter.
const (
	ByName Order = iota
	BySize
	ByTime
	ByPriority
	ByAudience
	ByType
)

var orders = []struct {
	name    string
	compare func(a, b *resource.Resource) int
}{
	ByName: {"name", nil},
	BySize: {"size", func(a, b *resource.Resource) int { return cmp.Compare(b.Size, a.Size) }},
	ByTime: {"time", func(a, b *resource.Resource) int { return cmp.Compare(b.ModifiedNanos, a.ModifiedNanos) }},
	ByPriority: {"priority", func(a, b *resource.Resource) int {
		return cmp.Or(unsetLast(a.HasPriority, b.HasPriority), cmp.Compare(b.Priority, a.Priority))
	}},
	ByAudience: {"audience", func(a, b *resource.Resource) int { return cmp.Compare(b.Audience, a.Audience) }},
	ByType: {"type", func(a, b *resource.Resource) int {
		return cmp.Or(unsetLast(a.MIMEType != "", b.MIMEType != ""), strings.Compare(a.MIMEType, b.MIMEType))
	}},
}

func unsetLast(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (o Order) String() string { return orders[o].name }

// Next is the order after this one, round and round.
func (o Order) Next() Order { return (o + 1) % Order(len(orders)) }
