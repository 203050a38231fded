package tokensum

import (
	"github.com/mcpview/mcpview/client/catalog"
)

// bytesPerToken is the guess by which a resource is sorted until it is counted, so that rows seldom move.
const bytesPerToken = 4

// Tree is a layout with the tokens of each row, and the largest first in each folder. It never changes.
type Tree struct {
	*catalog.Layout
	Total Sum
	// sums has the rows in the order that they were given in, and origins leads there from the Layout's.
	sums    []Sum
	origins []int32
	// own has the count of each resource that also has rows beneath it.
	own map[int32]Sum
}

// NewTree adds up what count says of each row of layout that has content.
func NewTree(layout *catalog.Layout, count func(i int) Sum) *Tree {
	t := &Tree{sums: make([]Sum, len(layout.Rows)), own: map[int32]Sum{}}
	weights := make([]int, len(layout.Rows))
	for i := len(layout.Rows) - 1; i >= 0; i-- { // A row comes before all that is beneath it.
		row := &layout.Rows[i]
		if row.HasContent() {
			own := count(i)
			t.sums[i], t.Total = t.sums[i].Plus(own), t.Total.Plus(own)
			weights[i] += own.Tokens + int(own.Uncounted)*int(max(row.Entry.Size, 0)/bytesPerToken)
			if row.Group != nil {
				t.own[int32(i)] = own
			}
		}
		if row.Parent >= 0 {
			t.sums[row.Parent] = t.sums[row.Parent].Plus(t.sums[i])
			weights[row.Parent] += weights[i]
		}
	}
	t.Layout, t.origins = layout.HeaviestFirst(func(i int) int { return weights[i] })
	return t
}

// Sum is the tokens of row i and of all beneath it.
func (t *Tree) Sum(i int) Sum { return t.sums[t.origins[i]] }

// Own is the tokens of row i alone.
func (t *Tree) Own(i int) Sum {
	if t.Rows[i].Group != nil {
		return t.own[t.origins[i]]
	}
	return t.Sum(i)
}

// Share is the length of row i's bar, from 0 to 1: its tokens against those of the largest row beside it.
func (t *Tree) Share(i int) float64 {
	first := int(t.Rows[i].Parent) + 1
	return t.Sum(i).Share(t.Sum(first))
}
