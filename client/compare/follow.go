package compare

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/signal"
)

// Progress is what has been found so far. It never changes.
type Progress struct {
	Marks *catalog.Differences
	// Done is set once everything has been compared, and Err is then the first thing that could not be.
	Done  bool
	Err   error
	tally Tally
}

// Summary sums it up in a few words.
func (p Progress) Summary() string {
	switch {
	case p.tally.Differences > 0:
		return p.tally.String()
	case !p.Done:
		return "comparing"
	case p.Err != nil:
		return "not all compared"
	}
	return p.tally.String()
}

// Follow compares the servers, and again whenever the new one changes. It reads again only what may have changed.
func (c *Comparison) Follow(ctx context.Context) iter.Seq[Progress] {
	return func(yield func(Progress) bool) {
		var watching sync.WaitGroup
		defer watching.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		known, changed, isWatching := &findings{byID: map[string]earlier{}}, signal.New(), signal.New()
		for _, watch := range []func(){
			func() { c.watchResources(ctx, known, changed, isWatching) },
			func() { notifyOfListings(c.newConn.FollowTools(ctx), changed) },
			func() { notifyOfListings(c.newConn.FollowPrompts(ctx), changed) },
			func() { notifyOfListings(c.newConn.FollowTemplates(ctx), changed) },
		} {
			watching.Go(func() {
				defer crash.Guard()
				watch()
			})
		}
		select {
		case <-isWatching:
		case <-ctx.Done():
		}
		for isFirst := true; ; isFirst = false {
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
			started := time.Now()
			known.dropStale()
			if !(&run{Comparison: c, known: known}).report(ctx, isFirst, yield) {
				return
			}
			// A pause in proportion to the time taken keeps a busy server from filling a core.
			signal.Sleep(ctx, min(max(time.Since(started), 50*time.Millisecond), 2*time.Second))
		}
	}
}

// watchResources notifies isWatching too, with its first event. What is read before that could change unseen.
func (c *Comparison) watchResources(ctx context.Context, known *findings, changed, isWatching signal.Signal) {
	for event := range c.newConn.Watch(ctx) {
		known.markStale(event.URI)
		changed.Notify()
		isWatching.Notify()
	}
}

func notifyOfListings[T any](pages iter.Seq[resource.Page[T]], changed signal.Signal) {
	for page := range pages {
		if page.Last {
			changed.Notify()
		}
	}
}

// report yields the result of a run, and its parts if inParts is set. It reports whether yield wants more.
func (r *run) report(ctx context.Context, inParts bool, yield func(Progress) bool) bool {
	const interval = 200 * time.Millisecond
	progress, isWanted, next := Progress{Marks: newMarks()}, true, time.Now().Add(interval)
	r.differences(ctx, func(d Difference, err error) bool {
		if err != nil {
			progress.Err = cmp.Or(progress.Err, err)
			return true
		}
		d.Tokens = 0 // Those of contents are not counted, so a sum would mislead.
		progress.tally.Add(d)
		mark(progress.Marks, d)
		if inParts && time.Now().After(next) {
			part, marks := progress, *progress.Marks
			marks.Changes, part.Marks = maps.Clone(marks.Changes), &marks
			isWanted, next = yield(part), time.Now().Add(interval)
		}
		return isWanted
	})
	progress.Done = true
	return isWanted && ctx.Err() == nil && yield(progress)
}

// Marks gives differences the form that the tree takes.
func Marks(differences []Difference) *catalog.Differences {
	marks := newMarks()
	for _, d := range differences {
		mark(marks, d)
	}
	return marks
}

func newMarks() *catalog.Differences {
	return &catalog.Differences{Changes: map[catalog.Key]catalog.Change{}}
}

func mark(marks *catalog.Differences, d Difference) {
	if d.Kind == Server || d.Kind == Skill && d.Change != catalog.Changed { // A skill's row is that of its file.
		return
	}
	marks.Changes[d.Key("")] = d.Change
	switch removed := d.removed.(type) {
	case *resource.Resource:
		marks.Resources = append(marks.Resources, removed)
	case resource.Tool:
		marks.Tools = append(marks.Tools, removed)
	case resource.Prompt:
		marks.Prompts = append(marks.Prompts, removed)
	case resource.Template:
		marks.Templates = append(marks.Templates, removed)
	}
}

// findings is what earlier runs found.
type findings struct {
	// oldListing is kept once it is whole. Only a run uses it, and runs follow one another.
	oldListing *listing

	mu   sync.Mutex
	byID map[string]earlier
	// stale has the ids that have changed since the run began, and "" if any may have.
	stale []string
}

// earlier is what a run found of one resource.
type earlier struct {
	// found is nil if it is the same on both sides.
	found *finding
	// entry is what the new side listed. That can change with no word about the resource itself.
	entry lenient.Value
}

func (f *findings) markStale(id string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stale = append(f.stale, id)
}

func (f *findings) dropStale() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if slices.Contains(f.stale, "") {
		clear(f.byID)
	}
	for _, id := range f.stale {
		delete(f.byID, id)
	}
	f.stale = nil
}

func (r *run) listOld(ctx context.Context) *listing {
	if r.known == nil {
		return r.list(ctx, r.old)
	}
	if r.known.oldListing == nil || r.known.oldListing.err != nil {
		r.known.oldListing = r.list(ctx, r.old)
	}
	return r.known.oldListing
}

// examineOnce examines a pair that has no earlier finding.
func (r *run) examineOnce(ctx context.Context, p pair, ahead firstPages) *finding {
	if r.known == nil {
		return r.examine(ctx, p, ahead, r.options, false)
	}
	found, isKnown := r.earlierFinding(p)
	if isKnown {
		return found
	}
	found = r.examine(ctx, p, ahead, r.options, true)
	r.known.mu.Lock()
	defer r.known.mu.Unlock()
	r.known.byID[r.idOf(p)] = earlier{found, r.newEntry(p)}
	return found
}

// earlierFinding has a result if the resource is still on the same sides and has not changed.
func (r *run) earlierFinding(p pair) (found *finding, isKnown bool) {
	switch {
	case r.known == nil:
		return nil, false
	case p.isRenamed():
		d := Difference{Kind: Resource, Change: catalog.Renamed, Breaking: true, id: p.new.source}
		return &finding{pair: p, Difference: d}, true
	}
	r.known.mu.Lock()
	before, isKnown := r.known.byID[r.idOf(p)]
	r.known.mu.Unlock()
	found = before.found
	stillHolds := p.isOnBoth()
	if found != nil {
		stillHolds = found.err == nil && found.isOnBoth() == p.isOnBoth()
	}
	return found, isKnown && stillHolds && before.entry == r.newEntry(p)
}

// newEntry is what compareEntries takes from the new side.
func (r *run) newEntry(p pair) lenient.Value {
	if p.new.Resource == nil || r.areOurs() {
		return ""
	}
	return describeEntry(p.new.Resource)
}

// idOf is the URI that a pair has, or would have, on the new side.
func (r *run) idOf(p pair) string { return cmp.Or(p.new.source, r.uriOn(r.new, p.old.key)) }
