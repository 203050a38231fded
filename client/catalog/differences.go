package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// Change says how something differs from an older server.
type Change uint8

// The changes. A folder has the one that all its items share, or else Changed if any of them differs.
const (
	Same Change = iota
	Added
	Changed
	Renamed
	Removed
)

func (c Change) String() string {
	return [...]string{"same", "added", "changed", "renamed", "removed"}[c]
}

// MarshalText spells the change in JSON.
func (c Change) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// Differences says how one server differs from an older one. It must not change once a Catalog has it.
type Differences struct {
	// Changes has the items that differ. Its keys have no Server.
	Changes map[Key]Change

	// These are what only the older server has. They get rows too.
	Resources []*resource.Resource
	Templates []resource.Template
	Tools     []resource.Tool
	Prompts   []resource.Prompt
}

// SetDifferences marks what differs in a server's rows. Nil takes the marks away.
func (c *Catalog) SetDifferences(name string, differences *Differences) {
	c.changeServer(name, func(server *attached) {
		server.Differences = Differences{}
		if differences != nil {
			server.Differences = *differences
		}
	})
}

// HasDifferences reports whether any server differs from an older one.
func (l *Layout) HasDifferences() bool {
	return slices.ContainsFunc(l.sources, func(s Source) bool { return len(s.Differences.Changes) > 0 })
}

// Change says how the row differs from the older server.
func (r *Row) Change() Change { return Change(r.flags >> changeShift) }

func (r *Row) setChange(change Change) {
	r.flags = r.flags&(1<<changeShift-1) | flags(change)<<changeShift
}

// markItem gives a new row its change. What the server lists is not Removed, even if the differences are behind.
func (b *layoutBuilder) markItem(row *Row) {
	change := b.changes[Key{Kind: row.Kind, ID: row.Entry.URI}]
	if change != Removed || row.Unlisted() {
		row.setChange(change)
	}
}

// markGroup sums up the changes of the rows that follow a group's row. A resource with children keeps its own.
func (b *layoutBuilder) markGroup(at int) {
	group, beneath := &b.Rows[at], b.Rows[at+1:]
	if len(b.changes) == 0 || len(beneath) == 0 || group.Entry != nil {
		return
	}
	shared := beneath[0].Change()
	for i := range beneath {
		if beneath[i].Change() != shared {
			shared = Changed
			break
		}
	}
	group.setChange(shared)
}

// changeCondition is a word of a Query such as diff:added. It accepts a change if its bit is set.
type changeCondition uint8

func (c changeCondition) accepts(change Change) bool { return c&(1<<change) != 0 }

// anyChange is the word for a change of any kind.
const anyChange = "any"

// parseChangeCondition reads what follows "diff:". The start of a word is enough, and none is the same as "any".
func parseChangeCondition(value string, negated bool) (changeCondition, error) {
	var accepted changeCondition
	for change := Same; change <= Removed; change++ {
		isNamed := value != "" && strings.HasPrefix(change.String(), value)
		if isNamed || change != Same && strings.HasPrefix(anyChange, value) {
			accepted |= 1 << change
		}
	}
	if accepted == 0 {
		const examples = "diff:any, diff:added, diff:changed, diff:renamed or diff:removed"
		return 0, fmt.Errorf("no change %q: try %s", value, examples)
	}
	if negated {
		return ^accepted, nil
	}
	return accepted, nil
}
