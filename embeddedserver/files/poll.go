package files

import (
	"context"
	"os"
	"time"
)

const (
	pollInterval = 250 * time.Millisecond
	// pollRest keeps polling to a tenth of a processor, however large the tree.
	pollRest = 10
)

// poll is a subscription's own record of the files that no watch covers.
type poll struct {
	rel  string
	tree bool
	seen stamps
}

// subscribe indexes, and so watches, all that could change rel. It reports whether any of it is polled.
func (r *root) subscribe(ctx context.Context, rel string, tree bool) (polling bool) {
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
	p := &poll{rel: rel, tree: tree}
	p.seen, polling = r.look(p)
	r.polls[p] = struct{}{}
	context.AfterFunc(ctx, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.polls, p)
	})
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
func (r *root) look(p *poll) (seen stamps, polling bool) {
	if !r.degraded.Load() {
		return nil, false
	}
	seen = stamps{}
	info, err := os.Stat(r.pathOf(p.rel))
	if err != nil || !info.IsDir() {
		if polling = r.inPolledFolder(p.rel); polling && err == nil {
			if _, err := r.resolve(p.rel); err == nil {
				seen[p.rel] = stampOf(info)
			}
		}
		return seen, polling
	}
	r.expired = time.Now()
	if f, at := r.nearest(p.rel, true); p.tree && at == p.rel {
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

// poll looks for the changes that cause no event. It returns when to look again, or nil for never.
func (r *root) poll() <-chan time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	started := time.Now()
	r.followTop()
	r.mendWatches()
	for p := range r.polls {
		now, _ := r.look(p)
		r.announce(p.seen, now, nil)
		p.seen = now
	}
	if r.topInfo != nil && (len(r.polls) == 0 || !r.degraded.Load()) {
		return nil
	}
	return time.After(max(pollInterval, pollRest*time.Since(started)))
}
