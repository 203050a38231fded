package catalog

import (
	"cmp"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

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

// Next is the order after this one. After the last comes the first.
func (o Order) Next() Order { return (o + 1) % Order(len(orders)) }
