package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/ordered"
	"github.com/mcpview/mcpview/client/workspace"
)

// listing is all that one side lists.
type listing struct {
	definitions Definitions
	// entries are in the order of their ids.
	entries []entry
	// isWhole is set if no resource can be missing from entries.
	isWhole bool
	err     error
}

// entry is a listed resource. Its id is the URI that it has, or would have, on the new side.
type entry struct {
	id string
	*resource.Resource
}

func compareIDs(e entry, id string) int { return strings.Compare(e.id, id) }

func (l *listing) find(id string) *resource.Resource {
	if at, found := slices.BinarySearchFunc(l.entries, id, compareIDs); found {
		return l.entries[at].Resource
	}
	return nil
}

func (s *sides) list(ctx context.Context, of *side) *listing {
	l := &listing{isWhole: true}
	if !s.areOurs() {
		l.definitions, l.err = ReadDefinitions(ctx, of.conn)
	}
	for page, err := range workspace.ListServer(ctx, of.conn) {
		for i := range page {
			l.entries = append(l.entries, entry{s.respell(page[i].URI, of, s.new), &page[i]})
		}
		if err != nil {
			l.isWhole, l.err = false, errors.Join(l.err, err)
			l.definitions.incomplete = append(l.definitions.incomplete, Skill)
		}
	}
	l.definitions.Skills = of.conn.ListedSkills()
	slices.SortFunc(l.entries, func(a, b entry) int { return compareIDs(a, b.id) })
	return l
}

// pair is a resource on both sides. Either entry is nil if that side does not list it.
type pair struct {
	id       string
	old, new *resource.Resource
	// oldID is set for a renaming.
	oldID string
}

// pairs matches the listings. It leaves out, and counts, what may only seem to be on one side.
func (r *run) pairs() (pairs []pair, unsure int) {
	olds, news := r.oldListing.entries, r.newListing.entries
	pairs = make([]pair, 0, max(len(olds), len(news)))
	for len(olds)+len(news) > 0 {
		var next pair
		if len(olds) > 0 && (len(news) == 0 || olds[0].id <= news[0].id) {
			next, olds = pair{id: olds[0].id, old: olds[0].Resource}, olds[1:]
		}
		if len(news) > 0 && (next.old == nil || next.id == news[0].id) {
			next.id, next.new, news = news[0].id, news[0].Resource, news[1:]
		}
		if next.old == nil && !r.oldListing.isWhole || next.new == nil && !r.newListing.isWhole {
			unsure++
		} else {
			pairs = append(pairs, next)
		}
	}
	return pairs, unsure
}

// finding is the outcome for one pair. It is nil if the sides are the same.
type finding struct {
	pair
	// The Change is Same if nothing is known to differ, which only an error leaves a finding for.
	Difference Difference
	print      fingerprint
	err        error
}

// compareResources reports whether yield wants more.
func (r *run) compareResources(ctx context.Context, yield func(Difference, error) bool) bool {
	report := func(f *finding) bool {
		return (f.err == nil || yield(Difference{}, f.err)) &&
			(f.Difference.Change == catalog.Same || yield(f.Difference, nil))
	}
	pairs, unsure := r.pairs()
	var added, removed []*finding
	for f := range r.examineAll(ctx, pairs) {
		switch {
		case f.Difference.Change == catalog.Added:
			added = append(added, f)
		case f.Difference.Change == catalog.Removed:
			removed = append(removed, f)
		case !report(f):
			return false
		}
	}
	if ctx.Err() != nil {
		return true
	}
	renamed, added, removed := r.takeRenames(added, removed)
	for f := range r.examineAll(ctx, renamed) {
		if !report(f) {
			return false
		}
	}
	for _, f := range slices.Concat(added, removed) {
		if !report(f) {
			return false
		}
	}
	const notCompared = "not compared, since a listing is incomplete: %s that only one side lists"
	return unsure == 0 || yield(Difference{}, fmt.Errorf(notCompared, content.Count(unsure, "resource")))
}

func (r *run) takeRenames(added, removed []*finding) (renamed []pair, stillAdded, stillRemoved []*finding) {
	prints := func(findings []*finding) (all []fingerprint) {
		for _, f := range findings {
			all = append(all, f.print)
		}
		return all
	}
	indexes, origins := findRenames(prints(removed), prints(added)), map[string]string{}
	for to, f := range added {
		from, wasRenamed := indexes[to]
		if !wasRenamed {
			stillAdded = append(stillAdded, f)
			continue
		}
		renamed = append(renamed, pair{id: f.id, old: removed[from].old, new: f.new, oldID: removed[from].id})
		origins[f.id], removed[from] = removed[from].id, nil
	}
	r.origins = origins
	r.publish()
	return renamed, stillAdded, slices.DeleteFunc(removed, func(f *finding) bool { return f == nil })
}

// These keep a remote server busy, and bound the contents that are in memory together.
const (
	batchesAtOnce = 8
	batchSize     = 32
	batchBytes    = 256 << 10
	largeResource = 16 << 20
)

// examineAll yields the findings in the order of the pairs.
func (r *run) examineAll(ctx context.Context, pairs []pair) iter.Seq[*finding] {
	// Handing each small local file to a goroutine would take longer than comparing it.
	isLocal := r.oldConn.Target().Embedded != nil && r.newConn.Target().Embedded != nil
	batches := func(yield func([]pair) bool) {
		for rest := pairs; len(rest) > 0; {
			n, bytes := 1, rest[0].size()
			for ; isLocal && n < min(len(rest), batchSize) && bytes+rest[n].size() < batchBytes; n++ {
				bytes += rest[n].size()
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
	examineBatch := func(ctx context.Context, batch []pair) []*finding {
		if batch[0].size() > largeResource {
			r.examiningLarge.Lock()
			defer r.examiningLarge.Unlock()
		}
		findings := make([]*finding, len(batch))
		for i, p := range batch {
			findings[i] = r.examineOnce(ctx, p)
		}
		return findings
	}
	return func(yield func(*finding) bool) {
		done := 0
		for findings := range ordered.Map(ctx, batchesAtOnce, batches, examineBatch) {
			for _, f := range findings {
				if f != nil && !yield(f) {
					return
				}
			}
			done += len(findings)
			if r.options.Progress != nil {
				r.options.Progress(done, len(pairs))
			}
		}
	}
}

// size is the larger of the listed sizes. Where none is listed, it fills a batch.
func (p pair) size() (size int64) {
	for _, listed := range []*resource.Resource{p.old, p.new} {
		if listed != nil && listed.Size == resource.UnknownSize {
			size = max(size, batchBytes)
		} else if listed != nil {
			size = max(size, listed.Size)
		}
	}
	return size
}

// examine compares one resource. If brief is set, the finding says only what kind of change it is.
func (s *sides) examine(ctx context.Context, p pair, options Options, brief bool) *finding {
	contents := contentComparison{sides: s, pair: p, raw: options.Raw, brief: brief}
	d := &contents.difference
	d.addFields(s.compareEntries(p)...)
	err := contents.compare(ctx)
	switch {
	case p.old == nil:
		d.Change = catalog.Added
	case p.new == nil:
		listed := *p.old
		listed.URI = p.id
		d.Change, d.Breaking, d.removed = catalog.Removed, true, &listed
	case p.oldID != "":
		d.Change, d.Breaking, d.OldName = catalog.Renamed, true, s.name(p.oldID)
	case contents.differs || !d.isEmpty():
		d.Change = catalog.Changed
	case err == nil:
		return nil
	}
	d.Kind, d.id, d.Name = Resource, p.id, s.name(p.id)
	contents.print.name = resource.FileName(p.id)
	return &finding{pair: p, Difference: *d, print: contents.print, err: err}
}

// compareEntries compares what the listings say. Sizes and times follow from the content, or change without it.
func (s *sides) compareEntries(p pair) []Field {
	if p.new == nil || s.areOurs() {
		return nil
	}
	old := cmp.Or(p.old, &resource.Resource{Name: p.new.Name, MIMEType: p.new.MIMEType})
	a, b := describeEntry(old), describeEntry(p.new)
	if a == b {
		return nil
	}
	maskedOld, maskedNew := s.mask.json(a, b)
	if maskedOld == maskedNew {
		return []Field{{Path: "entry", What: onlySecretsDiffer}}
	}
	return compareMembers("", membersOf(maskedOld), membersOf(maskedNew), 0)
}

func describeEntry(listed *resource.Resource) lenient.Value {
	var object lenient.Object
	for _, member := range [][2]string{
		{"name", listed.Name}, {"title", listed.Title}, {"description", listed.Description},
		{"mimeType", listed.MIMEType}, {"audience", listed.Audience.String()},
	} {
		if member[1] != "" {
			object = append(object, lenient.Member{Name: member[0], Value: lenient.Quote(member[1])})
		}
	}
	if listed.HasPriority {
		object = object.With("priority", lenient.Encode(listed.Priority))
	}
	return object.With("ui", appRequests(lenient.Value(listed.Meta()))).Value()
}

// appRequests is the part of a _meta that says what an app's page may do. The rest often changes with each read.
func appRequests(meta lenient.Value) lenient.Value {
	if !strings.Contains(string(meta), `"ui"`) {
		return ""
	}
	return canonical(meta.Get("ui"))
}
