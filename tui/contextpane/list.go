package contextpane

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/bundle"
)

// listOrder is how the list is sorted.
type listOrder int

const (
	outputOrder listOrder = iota
	tokenOrder
	nameOrder
)

var orderNames = [...]string{outputOrder: "", tokenOrder: "by tokens", nameOrder: "by name"}

// listItems works out the rows. A name must have each word of the filter, in either case.
func (m *Model) listItems() {
	words := strings.Fields(strings.ToLower(m.filter))
	m.rows = make([]int, 0, len(m.items))
	tokens := make([]int, len(m.items))
	for place := range m.items {
		item := &m.items[place]
		lacks := func(word string) bool { return !strings.Contains(strings.ToLower(item.ShortName()), word) }
		if !slices.ContainsFunc(words, lacks) {
			m.rows = append(m.rows, place)
		}
		if m.order == tokenOrder && m.built.Documents[item.ID()] != nil {
			tokens[place] = m.built.Documents[item.ID()].Tokens
		}
	}
	switch m.order {
	case tokenOrder:
		slices.SortFunc(m.rows, func(x, y int) int { return cmp.Or(tokens[y]-tokens[x], x-y) })
	case nameOrder:
		slices.SortFunc(m.rows, func(x, y int) int {
			return cmp.Or(strings.Compare(m.items[x].ShortName(), m.items[y].ShortName()), x-y)
		})
	}
	m.itemList.Move(0, len(m.rows))
}

// setFilter keeps the cursor on its item, if that still shows.
func (m *Model) setFilter(filter string) {
	current := m.currentID()
	m.filter, m.itemList.Cursor = filter, 0
	m.listItems()
	m.pointAt(current)
}

// currentID is that of the item under the cursor. It is zero if the list is empty.
func (m *Model) currentID() bundle.ItemID {
	if len(m.rows) == 0 {
		return bundle.ItemID{}
	}
	return m.items[m.rows[m.itemList.Cursor]].ID()
}

// pointAt puts the cursor on an item, if the list shows it.
func (m *Model) pointAt(id bundle.ItemID) {
	if row := slices.IndexFunc(m.rows, func(place int) bool { return m.items[place].ID() == id }); row >= 0 {
		m.itemList.Cursor = row
	}
}

// uniqueEndings finds, for each name that shares its last segment, the shortest ending that is its own.
func uniqueEndings(items []bundle.Item) map[string]string {
	const deepest = 20
	endingsOf, users := map[string][]string{}, map[string]int{}
	for _, item := range items {
		name := item.ShortName()
		if endingsOf[name] != nil {
			continue
		}
		for end := len(name); end >= 0 && len(endingsOf[name]) < deepest; {
			end = strings.LastIndexByte(name[:end], '/')
			endingsOf[name] = append(endingsOf[name], name[end+1:])
			users[name[end+1:]]++
		}
	}
	unique := map[string]string{}
	for name, endings := range endingsOf {
		if at := slices.IndexFunc(endings, func(ending string) bool { return users[ending] == 1 }); at > 0 {
			unique[name] = endings[at]
		}
	}
	return unique
}
