package check

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// sample picks resources from a listing of unknown length. It keeps those whose URIs have the lowest hashes, so the
// choice does not depend on the listing's order, and hardly changes when a resource is added.
type sample struct {
	all     bool
	kept    []hashedResource
	largest resource.Resource
}

type hashedResource struct {
	hash [sha256.Size]byte
	resource.Resource
}

func (s *sample) offer(listed resource.Resource) {
	if listed.Size > s.largest.Size || listed.Size == s.largest.Size && listed.URI < s.largest.URI {
		s.largest = listed
	}
	next := hashedResource{sha256.Sum256([]byte(listed.URI)), listed}
	if s.all {
		s.kept = append(s.kept, next)
		return
	}
	byHash := func(x, y hashedResource) int { return bytes.Compare(x.hash[:], y.hash[:]) }
	if at, _ := slices.BinarySearchFunc(s.kept, next, byHash); at < Sample {
		s.kept = slices.Insert(s.kept[:min(len(s.kept), Sample-1)], at, next)
	}
}

// resources includes the one that is listed as the largest.
func (s *sample) resources() []resource.Resource {
	chosen := make([]resource.Resource, len(s.kept))
	for i, kept := range s.kept {
		chosen[i] = kept.Resource
	}
	if s.largest.Size > 0 && !slices.Contains(chosen, s.largest) {
		chosen[len(chosen)-1] = s.largest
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

// distinct joins lists in the order of their URIs, and keeps the first resource of each.
func distinct(lists ...[]resource.Resource) []resource.Resource {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(x, y resource.Resource) int { return strings.Compare(x.URI, y.URI) })
	return slices.CompactFunc(all, func(x, y resource.Resource) bool { return x.URI == y.URI })
}
