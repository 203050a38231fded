package check

import (
	"slices"

	"github.com/mcpview/mcpview/client/resource"
)

// sample picks resources evenly from a listing of unknown length, the same ones each time.
type sample struct {
	all bool
	// kept has every 2^halvings-th resource.
	kept              []resource.Resource
	offered, halvings int
	largest           resource.Resource
}

func (s *sample) offer(listed resource.Resource) {
	if s.offered%(1<<s.halvings) == 0 {
		s.kept = append(s.kept, listed)
	}
	s.offered++
	if listed.Size > s.largest.Size {
		s.largest = listed
	}
	if !s.all && len(s.kept) == 2*Sample {
		s.kept = spread(s.kept, Sample)
		s.halvings++
	}
}

// resources includes the one that is listed as the largest.
func (s *sample) resources() []resource.Resource {
	if s.all {
		return s.kept
	}
	chosen := spread(s.kept, min(len(s.kept), Sample))
	if s.largest.Size > 0 && !slices.Contains(chosen, s.largest) {
		chosen[len(chosen)/2] = s.largest
	}
	return chosen
}

func spread[T any](all []T, n int) []T {
	chosen := make([]T, n)
	for i := range chosen {
		chosen[i] = all[i*len(all)/n]
	}
	return chosen
}

// distinct joins lists, and keeps the first resource of each URI.
func distinct(lists ...[]resource.Resource) []resource.Resource {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(r resource.Resource) bool {
		isRepeat := seen[r.URI]
		seen[r.URI] = true
		return isRepeat
	})
}
