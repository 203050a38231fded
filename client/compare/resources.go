package compare

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// finding is the outcome for one pair. It is nil if the sides are the same.
type finding struct {
	pair
	// The Change is Same if nothing is known to differ.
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
	printOf := func(f *finding) fingerprint { return f.print }
	indexes, origins := findRenames(mapAll(removed, printOf), mapAll(added, printOf)), map[string]string{}
	for to, f := range added {
		from, wasRenamed := indexes[to]
		if !wasRenamed {
			stillAdded = append(stillAdded, f)
			continue
		}
		renamed = append(renamed, pair{old: removed[from].old, new: f.new})
		origins[f.key()], removed[from] = removed[from].key(), nil
	}
	r.origins = origins
	r.publish()
	return renamed, stillAdded, slices.DeleteFunc(removed, func(f *finding) bool { return f == nil })
}

// These keep a remote server busy, and bound the contents that are in memory together.
const (
	batchesAtOnce = 8
	largeResource = 16 << 20
)

// examineAll yields the findings in the order of the pairs.
func (r *run) examineAll(ctx context.Context, pairs []pair) iter.Seq[*finding] {
	// Handing each small local file to a goroutine would take longer than comparing it.
	isLocal := r.oldConn.Target().Embedded != nil && r.newConn.Target().Embedded != nil
	batches := ordered.Batches(slices.Values(pairs), func(p pair) int64 {
		if !isLocal {
			return -1
		}
		return p.size()
	})
	examineBatch := func(ctx context.Context, batch []pair) []*finding {
		if batch[0].size() > largeResource {
			r.examiningLarge.Lock()
			defer r.examiningLarge.Unlock()
		}
		findings := make([]*finding, len(batch))
		ahead := r.readTogether(ctx, batch)
		for i, p := range batch {
			findings[i] = r.examineOnce(ctx, p, ahead[i])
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

// examine compares one resource. If brief is set, the finding says only what kind of change it is.
func (s *sides) examine(ctx context.Context, p pair, ahead firstPages, options Options, brief bool) *finding {
	if p.isUnsure {
		var err error
		p, err = s.settle(ctx, p)
		if err != nil {
			return &finding{pair: p, err: err}
		}
	}
	contents := contentComparison{sides: s, pair: p, raw: options.Raw, brief: brief}
	d := &contents.difference
	d.addFields(s.compareEntries(p)...)
	err := contents.compare(ctx, ahead)
	switch {
	case p.old.Resource == nil:
		d.Change, d.id = catalog.Added, p.new.source
	case p.new.Resource == nil:
		listed := *p.old.Resource
		listed.URI = s.uriOn(s.new, p.old.key)
		d.Change, d.Breaking, d.id, d.removed = catalog.Removed, true, listed.URI, &listed
	case p.isRenamed():
		d.Change, d.Breaking, d.id, d.OldName = catalog.Renamed, true, p.new.source, s.name(p.old.key)
	case contents.differs || !d.isEmpty():
		d.Change, d.id = catalog.Changed, p.new.source
	case err == nil:
		return nil
	}
	d.Kind, d.Name = Resource, s.name(p.key())
	contents.print.name = resource.FileName(p.key())
	return &finding{pair: p, Difference: *d, print: contents.print, err: err}
}

// compareEntries compares what the listings say. Sizes and times follow from the content, or change without it.
func (s *sides) compareEntries(p pair) []Field {
	if p.new.Resource == nil || s.areOurs() {
		return nil
	}
	old := cmp.Or(p.old.Resource, &resource.Resource{Name: p.new.Name, MIMEType: p.new.MIMEType})
	a, b := describeEntry(old), describeEntry(p.new.Resource)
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
