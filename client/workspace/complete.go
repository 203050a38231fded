package workspace

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// Complete lists the short names, or else the URIs, that go on from what was typed, as far as the next slash. It
// gives what it has when ctx ends.
func (w *Workspace) Complete(ctx context.Context, typed string) []string {
	var matches []Match
	for page := range w.Resources(ctx, Selection{LeftOut: func(*LeftOutError) {}}) {
		matches = append(matches, page...)
	}
	offers := map[string]bool{}
	for _, match := range matches {
		name := match.Item().Name
		if !strings.HasPrefix(name, typed) && typed != "" {
			name = match.Resource.URI
		}
		rest, goesOn := strings.CutPrefix(name, typed)
		if !goesOn {
			continue
		}
		if slash := strings.IndexByte(rest, '/'); slash >= 0 {
			rest = rest[:len(rest)-len(strings.TrimLeft(rest[slash:], "/"))]
		}
		offers[typed+rest] = true
	}
	return slices.Sorted(maps.Keys(offers))
}
