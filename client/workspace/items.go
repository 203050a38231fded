package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
)

// Items is Resources for a context: each once, in the order of the names. It leaves out directories, which have no
// content, unless a typed URI names one. A name that is not listed, such as one made from a template, counts if it can
// be read. With an error it still returns what it found.
func (w *Workspace) Items(ctx context.Context, selection Selection) ([]bundle.Item, error) {
	c := w.newChoice(ctx, selection)
	c.assign()
	chosen, failures := c.items(ctx, c.choosers)
	return distinct(chosen), errors.Join(append(failures, c.finish(ctx)...)...)
}

// SavedItems is Items for a saved selection.
//
// An entry's server is the one of that name. A name depends on how a server was started, so if none has it, the
// server is the first that has the resource.
func (w *Workspace) SavedItems(ctx context.Context, saved []bundle.Entry) ([]bundle.Item, error) {
	return w.Items(ctx, Selection{Saved: saved, OnlyNamed: true})
}

// chosenItem is an item with the name that chose it.
type chosenItem struct {
	bundle.Item
	name *name
}

// items asks some of the servers. The failures are those of their listings.
func (c *choice) items(ctx context.Context, choosers []*chooser) (items []chosenItem, failures []error) {
	var matches []Match
	for _, s := range choosers {
		for page, err := range s.matches(ctx, allResources) {
			matches = append(matches, page...)
			if err != nil {
				failures = append(failures, err)
			}
		}
	}
	items = make([]chosenItem, 0, len(matches))
	answeredBy := map[*name]*client.Conn{}
	for _, match := range matches {
		n := match.name
		if match.Resource.IsDirectory() && (!match.isSingle || n.entry != nil) {
			continue
		}
		if match.isSingle && (n.entry != nil || c.selection.AsFiles) { // These mean one resource.
			answeredBy[n] = cmp.Or(answeredBy[n], match.Conn)
			if answeredBy[n] != match.Conn {
				continue
			}
		}
		items = append(items, chosenItem{match.Item(), n})
	}
	for _, n := range c.names {
		if !isFound(n, choosers) && ctx.Err() == nil {
			items = append(items, c.unlistedItems(ctx, n, choosers)...)
		}
	}
	byPlace := func(a, b chosenItem) int { return cmp.Compare(a.name.place, b.name.place) }
	if !slices.IsSortedFunc(items, byPlace) {
		slices.SortStableFunc(items, byPlace)
	}
	return items, failures
}

// Item is the match as a context or a search takes it. Its Name is final once the server's listing has ended.
func (m Match) Item() bundle.Item {
	isPinned := m.isSingle
	if m.name.entry != nil {
		isPinned = m.name.entry.Pinned
	}
	return bundle.Item{
		Conn: m.Conn, Resource: *m.Resource, Name: m.chooser.nameOf(m.Resource.URI),
		From: m.from, To: m.to, InBulk: !m.isSingle, Pinned: isPinned, IsByPath: m.chooser.openedAs != "",
	}
}

// unlistedItems tries to read a name that no listing has. It returns at most one item.
func (c *choice) unlistedItems(ctx context.Context, n *name, choosers []*chooser) []chosenItem {
	if !c.selection.AsFiles && n.entry == nil && strings.ContainsAny(n.text, "*[{") {
		return nil
	}
	for _, s := range choosers {
		if !n.asks(s) || s.conn.Status().State != client.Connected {
			continue
		}
		for _, as := range n.spellings([]*client.Conn{s.conn}) {
			for _, uri := range s.guessesFor(as.text) {
				entry := resource.Unlisted(uri)
				match := Match{Conn: s.conn, Resource: &entry, chooser: s, name: n, isSingle: true, lines: as.lines}
				item := chosenItem{match.Item(), n}
				reading, err := s.conn.Read(ctx, uri)
				// A saved URI of a known server stays in the context, which shows why it cannot be read.
				isKept := n.entry != nil && isURI(n.text) && isLast(as, n) &&
					(n.only != nil || len(c.conns) == 1 && n.entry.Server == "")
				if errors.Is(err, resource.ErrInvalidURI) && s.openedAs != "" {
					n.refusal = err // It names the column that a filter got wrong.
				}
				if err != nil && !isKept || as.badRange != nil {
					continue
				}
				s.found[n] = true
				if n.entry == nil {
					item.Fixed = reading
				}
				if !s.where.HoldsIn(&s.root, describe(uri, reading)) {
					return nil
				}
				return []chosenItem{item}
			}
		}
	}
	return nil
}

// isLast reports whether a name has no spelling after this one.
func isLast(as spelling, n *name) bool {
	all := n.spellings(nil)
	return as.text == all[len(all)-1].text
}

// describe gives an unlisted resource the type and size of its content, if it could be read.
func describe(uri string, reading *resource.Reading) *resource.Resource {
	entry := resource.Unlisted(uri)
	if reading != nil && len(reading.Parts) > 0 {
		entry.Size, entry.MIMEType = int64(reading.Size()), reading.Parts[0].MIMEType
	}
	return &entry
}

// distinct keeps the first of the items that are the same.
func distinct(chosen []chosenItem) []bundle.Item {
	items, seen := make([]bundle.Item, 0, len(chosen)), map[bundle.ItemID]bool{}
	for _, item := range chosen {
		if item.InBulk || !seen[item.ID()] { // Folders and globs never repeat anything.
			items = append(items, item.Item)
		}
		if !item.InBulk {
			seen[item.ID()] = true
		}
	}
	return items
}
