package tokens

import (
	"context"
	"slices"
)

// merger does byte-pair encoding, reusing its buffers.
type merger struct {
	*vocabulary
	parts []part
	// tree is a tournament over the parts: a leaf is the rank of a part joined with the next,
	// above its offset, and a parent is the lesser of its children. The root is the next merge.
	tree []uint64
}

// part is a token so far. It is indexed by its offset, and links to its neighbours' offsets.
type part struct{ previous, next int }

const (
	offsetBits = 40
	noMerge    = noRank << offsetBits
)

// merge encodes text, leaving its tokens linked in m.parts, and returns their number.
func (m *merger) merge(text string) int {
	n := len(text)
	m.parts, m.tree = slices.Grow(m.parts[:0], n+1)[:n+1], slices.Grow(m.tree[:0], 2*n)[:2*n]
	parts, tree := m.parts, m.tree
	for i := range parts {
		parts[i] = part{i - 1, i + 1}
	}
	pair := func(i int) uint64 {
		if parts[i].next == n {
			return noMerge
		}
		return uint64(m.rank(text[i:parts[parts[i].next].next]))<<offsetBits | uint64(i)
	}
	set := func(i int, value uint64) {
		for i += n; i > 0 && tree[i] != value; i /= 2 {
			tree[i] = value
			value = min(value, tree[i^1])
		}
	}
	for i := range n {
		tree[n+i] = pair(i)
	}
	for i := n - 1; i > 0; i-- {
		tree[i] = min(tree[2*i], tree[2*i+1])
	}

	count := n
	for ; tree[1] < noMerge; count-- {
		left := int(tree[1] & (1<<offsetBits - 1))
		right := parts[left].next
		parts[left].next = parts[right].next
		parts[parts[left].next].previous = left
		set(right, noMerge)
		set(left, pair(left))
		if before := parts[left].previous; before >= 0 {
			set(before, pair(before))
		}
	}
	return count
}

// mergeLong counts a piece of any length in linear time and constant memory.
//
// A sequence of tokens is the correct encoding of its text if, and only if, each pair of neighbours is the correct
// encoding of the pair's text. So mergeLong encodes a window, keeps the tokens of its first three quarters, and starts
// the next window at the last token kept. If that token comes out the same again, the two sequences can be joined.
// If not, the window was too short.
func (m *merger) mergeLong(ctx context.Context, piece string, window int) (int, error) {
	count, overlap := 0, 0
	for rest := piece; ctx.Err() == nil; {
		tokens := m.merge(rest[:min(window, len(rest))])
		if overlap > 0 && m.parts[0].next != overlap {
			return m.mergeLong(ctx, piece, window*4)
		}
		if len(rest) <= window {
			return count + tokens, nil
		}
		at := 0
		for ; m.parts[at].next < window*3/4; at = m.parts[at].next {
			count++
		}
		if at == 0 {
			return m.mergeLong(ctx, piece, window*4)
		}
		rest, overlap = rest[at:], m.parts[at].next-at
	}
	return 0, ctx.Err()
}
