package catalog

import (
	"cmp"
	"slices"
)

// beneath returns the rows directly beneath row i, or with -1 those at the top.
func (l *Layout) beneath(i int) []int32 {
	end := len(l.Rows)
	if i >= 0 {
		end = int(l.Rows[i].Group.End)
	}
	var children []int32
	for child := i + 1; child < end; child++ {
		children = append(children, int32(child))
		if group := l.Rows[child].Group; group != nil {
			child = int(group.End) - 1
		}
	}
	return children
}

// HeaviestFirst returns the same tree with the rows of each folder in order of weight. Rows of equal weight keep
// their order. origins has, for each new row, its index in l.
func (l *Layout) HeaviestFirst(weight func(i int) int) (sorted *Layout, origins []int32) {
	copied := *l
	sorted, origins = &copied, make([]int32, 0, len(l.Rows))
	sorted.Rows = make([]Row, 0, len(l.Rows))
	rank := int32(0)
	var addBeneath func(origin int, parent int32)
	addBeneath = func(origin int, parent int32) {
		children := l.beneath(origin)
		sortByWeight(children, weight)
		for _, child := range children {
			row, at := l.Rows[child], int32(len(sorted.Rows))
			row.Parent, row.Rank = parent, rank
			if row.Entry != nil {
				rank++
			}
			sorted.Rows, origins = append(sorted.Rows, row), append(origins, child)
			if row.Group != nil {
				addBeneath(int(child), at)
				group := *row.Group
				group.End = int32(len(sorted.Rows))
				sorted.Rows[at].Group = &group
			}
		}
	}
	addBeneath(-1, -1)
	sorted.index()
	return sorted, origins
}

// HeaviestFirst returns the same list in order of weight, which is asked of rows of its Layout.
func (l *List) HeaviestFirst(weight func(i int) int) *List {
	sorted := *l
	sorted.Rows, sorted.places = slices.Clone(l.Rows), make([]int32, len(l.places))
	sortByWeight(sorted.Rows, weight)
	for place, i := range sorted.Rows {
		sorted.places[i] = int32(place + 1)
	}
	return &sorted
}

func sortByWeight(rows []int32, weight func(i int) int) {
	slices.SortFunc(rows, func(a, b int32) int {
		return cmp.Or(cmp.Compare(weight(int(b)), weight(int(a))), cmp.Compare(a, b))
	})
}
