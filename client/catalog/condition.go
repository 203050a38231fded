package catalog

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/resource"
)

// measure is a number that rows can be sorted and filtered by.
type measure struct {
	of      func(*resource.Resource) (value float64, known bool)
	units   map[string]float64
	example string
}

var measures = map[string]measure{
	"size": {
		func(r *resource.Resource) (float64, bool) { return float64(r.Size), r.Size >= 0 },
		map[string]float64{
			"": 1, "b": 1, "k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9,
			"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
		},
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
func parseCondition(word string) (test predicate, isCondition bool, err error) {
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
		part := strings.Trim(value, "*") // as in mime:image/*
		return func(_ *Root, _ Kind, entry *resource.Resource) bool {
			return strings.Contains(strings.ToLower(entry.MIMEType), part)
		}, true, nil
	}
	for _, role := range []resource.Audience{resource.ForUser, resource.ForAssistant} {
		if strings.HasPrefix(role.String(), value) {
			return func(_ *Root, kind Kind, entry *resource.Resource) bool {
				return kind == Resource && entry.Audience.Includes(role)
			}, true, nil
		}
	}
	return nil, true, fmt.Errorf("no audience %q: try audience:user or audience:assistant", value)
}

func (m measure) compare(relation, value string) (predicate, error) {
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
	// accepted says whether a value below, at and above the limit passes.
	accepted := [3]bool{
		strings.Contains(relation, "<"), strings.ContainsAny(relation, "=:"), strings.Contains(relation, ">"),
	}
	return func(_ *Root, _ Kind, entry *resource.Resource) bool {
		value, known := m.of(entry)
		return known && accepted[cmp.Compare(value, limit)+1]
	}, nil
}
