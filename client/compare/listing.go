package compare

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/capture"
	"github.com/mcpview/mcpview/client/mask"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/ordered"
	"github.com/mcpview/mcpview/client/workspace"
)

// listing is all that one side lists.
type listing struct {
	definitions Definitions
	// entries are in the order of their keys.
	entries []entry
	// isWhole is set if no resource can be missing from entries.
	isWhole bool
	err     error
}

// entry is a listed resource. The Resource is nil for one that a side does not have.
type entry struct {
	*resource.Resource
	// key matches it with the other side's, and source is the URI to read.
	key, source string
}

func (l *listing) find(key string) entry {
	compare := func(e entry, key string) int { return strings.Compare(e.key, key) }
	if at, found := slices.BinarySearchFunc(l.entries, key, compare); found {
		return l.entries[at]
	}
	return entry{}
}

func (s *sides) list(ctx context.Context, of *side) *listing {
	l := &listing{isWhole: true}
	if !s.areOurs() { // Those of mcpview's own server say nothing about the files.
		l.definitions, l.err = ReadDefinitions(ctx, of.conn)
	}
	if s.old.root+s.new.root != "" {
		l.definitions.Version = "" // It is that of mcpview.
	}
	var toStore []resource.Resource
	for page, err := range workspace.ListServer(ctx, of.conn) {
		if err != nil {
			l.isWhole, l.err = false, errors.Join(l.err, err)
			l.definitions.incomplete = append(l.definitions.incomplete, Skill)
		}
		if of.form != nil && of.snapshot == nil || s.mask.isDone && !of.isMasked() {
			toStore = append(toStore, page...)
			continue
		}
		for i := range page {
			l.entries = append(l.entries, entry{&page[i], s.key(of, page[i].URI), page[i].URI})
		}
	}
	l.definitions.Skills = of.conn.ListedSkills()
	if of.form != nil {
		l.definitions = storedDefinitions(of.form, l.definitions)
		stored := of.form.Entries(toStore)
		for i := range stored {
			l.entries = append(l.entries, entry{&stored[i].Resource, s.key(of, stored[i].URI), stored[i].Source})
		}
	}
	slices.SortFunc(l.entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	return l
}

func storedDefinitions(form *capture.Form, d Definitions) Definitions {
	d.Offers = resource.Offers{} // A snapshot offers what a replay can do, and not what its server could.
	d.Name, d.Version, d.Instructions = form.Text(d.Name), form.Text(d.Version), form.Text(d.Instructions)
	d.Tools, d.Prompts = mapAll(d.Tools, form.Tool), mapAll(d.Prompts, form.Prompt)
	d.Templates = mapAll(d.Templates, form.Template)
	d.Skills = mapAll(d.Skills, func(skill resource.Skill) resource.Skill {
		skill.URI, skill.Raw = form.URI(skill.URI), mask.JSON(skill.Raw, form.Text)
		return skill
	})
	return d
}

func mapAll[In, Out any](items []In, convert func(In) Out) []Out {
	converted := make([]Out, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// pair is one resource on both sides. The keys of its entries differ if it was renamed.
type pair struct {
	old, new entry
	// isUnsure is set if the side without an entry may have the resource all the same.
	isUnsure bool
}

func (p pair) key() string {
	if p.new.Resource == nil {
		return p.old.key
	}
	return p.new.key
}

func (p pair) isOnBoth() bool  { return p.old.Resource != nil && p.new.Resource != nil }
func (p pair) isRenamed() bool { return p.isOnBoth() && p.old.key != p.new.key }

// size is the larger of the listed sizes. Where none is listed, it fills a batch.
func (p pair) size() (size int64) {
	for _, listed := range []*resource.Resource{p.old.Resource, p.new.Resource} {
		if listed != nil && listed.Size == resource.UnknownSize {
			size = max(size, ordered.BatchBytes)
		} else if listed != nil {
			size = max(size, listed.Size)
		}
	}
	return size
}

// result is both listings, matched.
type result struct {
	*sides
	oldListing, newListing *listing
	// oldCovers and newCovers report whether a side was meant to have a resource of the other, by its source there.
	oldCovers, newCovers func(source string) bool
	// origins has the old key of each renamed resource.
	origins map[string]string
}

// coverage says which resources of the other side a side was meant to have. A snapshot has those that its patterns
// choose, except for the snapshots in a folder.
func coverage(ctx context.Context, of, other *side) (func(source string) bool, error) {
	if of.snapshot == nil {
		return func(string) bool { return true }, nil
	}
	isChosen, err := capture.Covered(ctx, of.snapshot, other.conn)
	return func(source string) bool { return isChosen(source) && !other.form.LeavesOut(source, nil) }, err
}

// verdict says what to do about a pair.
type verdict int

const (
	compareIt verdict = iota
	// outOfScope is for what a snapshot leaves out on purpose.
	outOfScope
	// unknowable is for what an incomplete listing lacks.
	unknowable
)

// judge decides whether a side that does not list a resource lacks it.
func (r *result) judge(p *pair) verdict {
	has, lacks, listing, covers, source := r.old, r.new, r.newListing, r.newCovers, p.old.source
	if p.old.Resource == nil {
		has, lacks, listing, covers, source = r.new, r.old, r.oldListing, r.oldCovers, p.new.source
	}
	switch isLocalFolder := lacks.snapshot == nil && lacks.conn.Target().Embedded != nil; {
	case p.isOnBoth():
	case !covers(source):
		return outOfScope
	case !listing.isWhole && !isLocalFolder:
		return unknowable
	default:
		// A limited snapshot may hold what no listing has, such as a template's result.
		p.isUnsure = !listing.isWhole || has.isLimited() && lacks.snapshot == nil
	}
	return compareIt
}

// pairs matches the listings. It also counts the resources that cannot be matched.
func (r *result) pairs() (pairs []pair, unknown int) {
	olds, news := r.oldListing.entries, r.newListing.entries
	pairs = make([]pair, 0, max(len(olds), len(news)))
	for len(olds)+len(news) > 0 {
		var next pair
		if len(olds) > 0 && (len(news) == 0 || olds[0].key <= news[0].key) {
			next.old, olds = olds[0], olds[1:]
		}
		if len(news) > 0 && (next.old.Resource == nil || next.old.key == news[0].key) {
			next.new, news = news[0], news[1:]
		}
		switch r.judge(&next) {
		case compareIt:
			pairs = append(pairs, next)
		case unknowable:
			unknown++
		}
	}
	return pairs, unknown
}

// settle asks a side for the resource that it does not list, and gives the pair an entry if it is there.
func (s *sides) settle(ctx context.Context, p pair) (pair, error) {
	listed, missing, lacks := p.old, &p.new, s.new
	if p.old.Resource == nil {
		listed, missing, lacks = p.new, &p.old, s.old
	}
	source := s.uriOn(lacks, listed.key)
	_, err := lacks.conn.Read(ctx, source)
	if err == nil {
		*missing = entry{listed.Resource, listed.key, source}
	} else if errors.Is(err, resource.ErrNotFound) {
		return p, nil
	}
	return p, err
}
