package files

import (
	"context"
	"os"
	"slices"
	"time"
)

const (
	pollInterval = 250 * time.Millisecond
	// pauseFactor keeps polling to a tenth of a processor, however large the tree.
	pauseFactor = 10
)

// subscription is a client's interest in a file, or in all beneath a folder.
type subscription struct {
	ctx context.Context
	// requested is the rel that the client gave, and rel is the one whose changes it is told of.
	// They differ if it goes through a link to a folder. target is the file that requested last led to.
	requested, rel, target string
	tree                   bool
	state                  fileState
	// file is what requested led to when target was worked out.
	file os.FileInfo
	// seen holds the files that no watch covers.
	seen stamps
}

func (s *subscription) ended() bool { return s.ctx.Err() != nil }

// subscribe indexes the folders that could change rel, which also watches them. It reports whether any is polled.
func (r *root) subscribe(ctx context.Context, requested, rel string, tree bool) (polling bool) {
	r.mu.Lock()
	if !r.live {
		r.live, r.top = true, &node{state: served}
	}
	parentRel, _ := split(rel)
	r.deepestFolder(parentRel, true)
	parent, n := r.indexed(rel)
	if parent != nil && n != nil {
		r.inspectIndexed(parent.rules, rel, n)
	}
	if target, isLink := r.links[rel]; isLink {
		targetFolder, _ := split(target)
		r.deepestFolder(targetFolder, true)
	}
	r.mu.Unlock()

	if tree && n != nil && n.kind == folderKind {
		r.indexTree(ctx, rel)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	s := &subscription{ctx: ctx, requested: requested, rel: rel, target: rel, tree: tree}
	s.seen, polling = r.stampPolled(s)
	r.updateState(s)
	r.subscriptions = append(r.subscriptions, s)
	if r.somePolled.Load() {
		r.wakePoller()
	}
	return polling
}

// indexTree reads all beneath a folder. It frees the lock between batches, for listings and events.
func (r *root) indexTree(ctx context.Context, rel string) {
	for after, finished := "", false; !finished && ctx.Err() == nil; {
		var batch []candidate
		r.mu.Lock()
		f, at := r.deepestFolder(rel, true)
		finished = at != rel || r.walk(f, rel, after, func(c candidate) bool {
			batch = append(batch, c)
			return len(batch) < batchSize
		})
		r.inspectBatch(batch)
		r.mu.Unlock()
		if !finished {
			after, _ = relative(r.pathOf(rel), r.pathOf(batch[len(batch)-1].rel()))
		}
	}
}

// stampPolled returns the stamps of the subscription's files that are in polled folders.
func (r *root) stampPolled(s *subscription) (seen stamps, polling bool) {
	if !r.somePolled.Load() {
		return nil, false
	}
	seen = stamps{}
	info, err := os.Stat(r.pathOf(s.rel))
	if err != nil || !info.IsDir() {
		polling = r.inPolledFolder(s.rel)
		if polling && err == nil {
			if _, err := r.resolve(s.rel); err == nil {
				seen[s.rel] = stampOf(info)
			}
		}
		return seen, polling
	}
	r.rereadBefore = time.Now()
	if f, at := r.deepestFolder(s.rel, true); s.tree && at == s.rel {
		r.walk(f, at, "", func(c candidate) bool {
			if c.in.watch == polled && r.inspectIndexed(c.in.rules, c.rel(), c.node) {
				seen[c.rel()] = c.stamp
			}
			return true
		})
		polling = f.watch == polled || len(seen) > 0
	}
	return seen, polling
}

func (r *root) inPolledFolder(rel string) bool {
	polledAt := func(rel string) bool {
		parentRel, _ := split(rel)
		f, _ := r.deepestFolder(parentRel, false)
		return f != nil && f.watch == polled
	}
	target, isLink := r.links[rel]
	return polledAt(rel) || (isLink && polledAt(target))
}

func (r *root) isPolled(rel string) bool {
	if !r.somePolled.Load() {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.inPolledFolder(rel)
}

func (r *root) wakePoller() { r.pollWake.Notify() }

// poll looks at what is subscribed in folders that have no watch, and waits for a missing root.
// It returns when to look again, or nil for never.
func (r *root) poll() <-chan time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	started := time.Now()
	r.followSurroundings()
	r.restoreLostWatches()
	r.subscriptions = slices.DeleteFunc(r.subscriptions, (*subscription).ended)
	for _, s := range r.subscriptions {
		now, _ := r.stampPolled(s)
		r.announce(s.seen, now, nil)
		s.seen = now
	}
	if r.topInfo != nil && (len(r.subscriptions) == 0 || !r.somePolled.Load()) {
		return nil
	}
	return time.After(max(pollInterval, pauseFactor*time.Since(started)))
}
