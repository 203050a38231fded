package workspace

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
)

// Selection chooses resources. The zero value chooses all.
type Selection struct {
	// Patterns are listed URIs, or else globs over URIs. A resource must match one of them, if there are any.
	Patterns []string
	// Where must hold too.
	Where catalog.Where
}

// Match is a resource that a Selection chose.
type Match struct {
	Conn     *client.Conn
	Resource *resource.Resource
	// named is set if a pattern was its URI, and not if a glob matched it.
	named bool
}

// listing is the pages of one server. An error does not have to be the last thing that it yields.
type listing = iter.Seq2[[]resource.Resource, error]

// Resources yields the chosen resources as they arrive: once each, server by server, in listing order. The children
// that only a server's directories list come after its other resources.
//
// It goes on after an error. A pattern that matches nothing is a *NoMatchError. A page is valid until the next one.
func (w *Workspace) Resources(ctx context.Context, selection Selection) iter.Seq2[[]Match, error] {
	return choose(ctx, w.Conns(), selection, allResources)
}

// Templates is Resources for resource templates, each described as a resource.
func (w *Workspace) Templates(ctx context.Context, selection Selection) iter.Seq2[[]Match, error] {
	return choose(ctx, w.Conns(), selection, allTemplates)
}

// lister lists one server. It may end early once isEnough reports true.
type lister func(ctx context.Context, conn *client.Conn, isEnough func() bool) listing

func allTemplates(ctx context.Context, conn *client.Conn, _ func() bool) listing {
	return func(yield func([]resource.Resource, error) bool) {
		for templates, err := range conn.Templates(ctx) {
			page := make([]resource.Resource, len(templates))
			for i, template := range templates {
				page[i] = template.AsResource()
			}
			if !yield(page, err) {
				return
			}
		}
	}
}

func choose(ctx context.Context, conns []*client.Conn, selection Selection, list lister) iter.Seq2[[]Match, error] {
	return func(yield func([]Match, error) bool) {
		patterns, complete := newPatternSet(selection.Patterns), true
		keep := func(candidates []Match) []Match {
			fails := func(match Match) bool { return !selection.Where.Holds(match.Resource) }
			return slices.DeleteFunc(patterns.keep(candidates), fails)
		}
		var pending []Match
		for _, conn := range conns {
			// With several servers, a URI that one has listed may be in another's directories too.
			isEnough := func() bool { return len(conns) == 1 && patterns.allListed() }
			for page, err := range list(ctx, conn, isEnough) {
				pending = slices.Grow(pending, len(page))
				for i := range page {
					pending = append(pending, Match{conn, &page[i], patterns.markListed(page[i].URI)})
				}
				var ready []Match
				if !patterns.undecided() {
					ready, pending = keep(pending), pending[:0]
				}
				if errors.Is(err, resource.ErrIncomplete) && patterns.allListed() {
					err = nil
				}
				complete = complete && err == nil
				if !yield(ready, err) || ctx.Err() != nil && err != nil {
					return
				}
			}
		}
		if !yield(keep(pending), ctx.Err()) || !complete || ctx.Err() != nil {
			return
		}
		for _, p := range patterns.unmatched() {
			if !yield(nil, &NoMatchError{Servers: Names(conns), Pattern: p.text, NotGlob: p.globErr}) {
				return
			}
		}
	}
}

// Items is Resources for a context. It leaves out directories, which have no content, unless a pattern names one.
// A URI that is not listed, such as one made from a template, counts if it can be read. With an error it still
// returns what it found.
func (w *Workspace) Items(ctx context.Context, selection Selection) ([]bundle.Item, error) {
	items, failures := w.items(ctx, w.Conns(), selection)
	return items, errors.Join(failures...)
}

func (w *Workspace) items(ctx context.Context, conns []*client.Conn, selection Selection) ([]bundle.Item, []error) {
	var items []bundle.Item
	var failures []error
	for page, err := range choose(ctx, conns, selection, allResources) {
		for _, match := range page {
			if match.named || !match.Resource.IsDirectory() {
				items = append(items, bundle.Item{Conn: match.Conn, Resource: *match.Resource, InBulk: !match.named})
			}
		}
		if miss, ok := errors.AsType[*NoMatchError](err); ok && mayBeUnlistedURI(miss.Pattern) {
			if read := w.readFirst(ctx, conns, miss.Pattern); read.Err == nil {
				if selection.Where.Holds(read.describe()) {
					item := bundle.Item{Conn: read.Conn, Resource: unlisted(read.URI), Fixed: read.Reading}
					items = append(items, item)
				}
				continue
			}
		}
		if err != nil {
			failures = append(failures, err)
		}
	}
	return items, failures
}

// unlisted describes a resource of which only the URI is known.
func unlisted(uri string) resource.Resource {
	return resource.Resource{URI: uri, Size: resource.UnknownSize}
}

// DescribeWithheld says in one line which credential files the servers kept out of their latest listings, so that an
// empty result is not taken for an empty folder. Given patterns, it names only what they match. For none it is "".
func DescribeWithheld(conns []*client.Conn, patterns ...string) string {
	set := newPatternSet(patterns)
	var candidates []Match
	for _, conn := range conns {
		for _, uri := range conn.Withheld() {
			candidates = append(candidates, Match{conn, &resource.Resource{URI: uri}, set.markListed(uri)})
		}
	}
	var uris []string
	for _, match := range set.keep(candidates) {
		uris = append(uris, match.Resource.URI)
	}
	return bundle.DescribeWithheld(uris)
}

// Distinct removes the items that are the same as an earlier one.
func Distinct(items []bundle.Item) []bundle.Item {
	seen := make(map[bundle.ItemID]bool, len(items))
	return slices.DeleteFunc(items, func(item bundle.Item) bool {
		isRepeated := seen[item.ID()]
		seen[item.ID()] = true
		return isRepeated
	})
}
