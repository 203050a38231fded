package tokensum_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/tokensum"
)

func TestASumIsSpeltWithWhatItLacks(t *testing.T) {
	for want, sum := range map[string]tokensum.Sum{
		" ":              {},
		"0 0":            {Counted: 1},
		"999,999 1.0M":   {Tokens: 999_999, Counted: 1},
		"~1,234 ~1.2k":   {Tokens: 1234, Counted: 1, Estimated: true},
		"≥340,000 ≥340k": {Tokens: 340_000, Counted: 1, Failed: 1, Estimated: true},
		"? ?":            {Uncounted: 1, Failed: 1},
		"✗ ✗":            {Failed: 1},
	} {
		if got := sum.Exact() + " " + sum.Short(); got != want {
			t.Errorf("%+v is %q, not %q", sum, got, want)
		}
	}
}

func TestAnyTreeIsSummedAndSortedAndStaysATree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	listing, tokens := catalog.NewTree(), map[string]int{}
	for range 300 {
		uri := "x://r"
		for range 1 + random.IntN(4) { // Many are both a resource and a folder.
			uri += fmt.Sprint("/", random.IntN(4))
		}
		tokens[uri] = random.IntN(1000)
		listing.Put(&resource.Resource{URI: uri})
	}
	layout := catalog.NewLayout(catalog.Source{Name: "s", Tree: listing})
	tree := tokensum.NewTree(layout, func(i int) tokensum.Sum {
		return tokensum.Sum{Tokens: tokens[layout.Key(i).ID], Counted: 1}
	})
	last := map[int32]int{}
	for i, row := range tree.Rows {
		key, want := tree.Key(i), 0
		for uri, count := range tokens {
			if strings.HasPrefix(uri+"/", strings.TrimSuffix(key.ID, "/")+"/") {
				want += count
			}
		}
		if tree.Sum(i).Tokens != want || tree.Own(i).Tokens != tokens[key.ID] {
			t.Errorf("%s has %+v, of which %+v are its own; want %d", key.ID, tree.Sum(i), tree.Own(i), want)
		}
		if above, found := last[row.Parent]; found && above < want {
			t.Errorf("%s is larger than the row before it", key.ID)
		}
		last[row.Parent] = want
		if at, _ := tree.Find(key); at != i || row.Parent >= 0 && int(tree.Rows[row.Parent].Group.End) <= i {
			t.Errorf("%s is out of place", key.ID)
		}
	}
}
