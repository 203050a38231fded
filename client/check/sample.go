package check

import (
	"slices"

	"github.com/mcpview/mcpview/client"
)

// sample picks resources evenly from a listing of unknown length, the same ones each time.
type sample struct {
	all bool
	// kept has every 2^halvings-th resource.
	kept              []client.Resource
	offered, halvings int
	largest           client.Resource
}

func (s *sample) offer(resource client.Resource) {
	if s.offered%(1<<s.halvings) == 0 {
		s.kept = append(s.kept, resource)
	}
	if s.offered++; resource.Size > s.largest.Size {
		s.largest = resource
	}
	if !s.all && len(s.kept) == 2*Sample {
		s.kept = spread(s.kept, Sample)
		s.halvings++
	}
}

// resources includes the one that is listed as the largest.
func (s *sample) resources() []client.Resource {
	if s.all {
		return s.kept
	}
	chosen := spread(s.kept, min(len(s.kept), Sample))
	if s.largest.Size > 0 && !slices.Contains(chosen, s.largest) {
		chosen[len(chosen)/2] = s.largest
	}
	return chosen
}

func spread(resources []client.Resource, n int) []client.Resource {
	chosen := make([]client.Resource, n)
	for i := range chosen {
		chosen[i] = resources[i*len(resources)/n]
	}
	return chosen
}
