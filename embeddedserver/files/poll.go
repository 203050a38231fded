package files

import (
	"context"
	"os"
	"slices"
	"time"
)

const (
	pollInterval = 250 * time.Millisecond
	// pollRest keeps polling to a tenth of a processor, however large the tree.
	pollRest = 10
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

// subscribe indexes, and so watches, all that could change rel. It reports whether any of it is polled.
func (r *root) subscribe(ctx context.Context, requested, rel string, tree bool) (polling bool) {
	r.mu.Lock()
	if !r.live {
		r.live, r.top = true, &node{state: served}
	}
	parentRel, _ := split(rel)
	r.nearest(parentRel, true)
	parent, n := r.indexed(rel)
	if parent != nil && n != nil {
		r.admit(parent.rules, rel, n)
	}
	if target, isLink := r.links[rel]; isLink {
		targetFolder, _ := split(target)
		r.nearest(targetFolder, true)
	}
	r.mu.Unlock()

	if tree && n != nil && n.kind == folderKind {
		r.indexTree(ctx, rel)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	s := &subscription{ctx: ctx, requested: requested, rel: rel, target: rel, tree: tree}
	s.seen, polling = r.look(s)
	r.updateState(s)
	r.subscriptions = append(r.subscriptions, s)
	if r.degraded.Load() {
		r.wakePoller()
	}
	return polling
}

// indexTree reads a folder to the bottom, a batch at a time, so that pages and events get their turn.
func (r *root) indexTree(ctx context.Context, rel string) {
	for after, finished := "", false; !finished && ctx.Err() == nil; {
		var batch []candidate
		r.mu.Lock()
		f, at := r.nearest(rel, true)
		finished = at != rel || r.walk(f, rel, after, func(c candidate) bool {
			batch = append(batch, c)
			return len(batch) < batchSize
		})
		r.admitAll(batch)
		r.mu.Unlock()
		if !finished {
			after, _ = relative(r.pathOf(rel), r.pathOf(batch[len(batch)-1].rel()))
		}
	}
}

// look stamps the subscription's files that are in polled folders.
func (r *root) look(s *subscription) (seen stamps, polling bool) {
	if !r.degraded.Load() {
		return nil, false
	}
	seen = stamps{}
	info, err := os.Stat(r.pathOf(s.rel))
	if err != nil || !info.IsDir() {
		if polling = r.inPolledFolder(s.rel); polling && err == nil {
			if _, err := r.resolve(s.rel); err == nil {
				seen[s.rel] = stampOf(info)
			}
		}
		return seen, polling
	}
	r.expired = time.Now()
	if f, at := r.nearest(s.rel, true); s.tree && at == s.rel {
		r.walk(f, at, "", func(c candidate) bool {
			if c.in.watch == polled && r.admit(c.in.rules, c.rel(), c.node) {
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
		f, _ := r.nearest(parentRel, false)
		return f != nil && f.watch == polled
	}
	target, isLink := r.links[rel]
	return polledAt(rel) || (isLink && polledAt(target))
}

func (r *root) isPolled(rel string) bool {
	if !r.degraded.Load() {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.inPolledFolder(rel)
}

func (r *root) wakePoller() {
	select {
	case r.pollWake <- struct{}{}:
	default:
	}
}

// poll looks at what is subscribed in folders that have no watch, and waits for a missing root.
// It returns when to look again, or nil for never.
func (r *root) poll() <-chan time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	started := time.Now()
	r.followSurroundings()
	r.mendWatches()
	r.subscriptions = slices.DeleteFunc(r.subscriptions, (*subscription).ended)
	for _, s := range r.subscriptions {
		now, _ := r.look(s)
		r.announce(s.seen, now, nil)
		s.seen = now
	}
	if r.topInfo != nil && (len(r.subscriptions) == 0 || !r.degraded.Load()) {
		return nil
	}
	return time.After(max(pollInterval, pollRest*time.Since(started)))
}
