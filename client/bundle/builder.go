package bundle

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/ordered"
	"github.com/mcpview/mcpview/client/support/signal"
)

// MaxBuilderBytes is the most content that a Live holds.
const MaxBuilderBytes = 128_000_000

// ErrTooMuchContent is the error of an item that would take a Builder past MaxBuilderBytes.
var ErrTooMuchContent = errors.New("it would take the context past")

// restBetweenBuilds bounds the work that a resource which never stops changing can cause.
const restBetweenBuilds = 100 * time.Millisecond

// Plan is what a Live is to build. It is not changed once it is set.
type Plan struct {
	Items   []Item
	Options Options
}

// Build is a plan as far as it is built.
type Build struct {
	Plan *Plan
	// Documents has those that are ready, and Pending counts the rest.
	Documents map[ItemID]*Document
	Pending   int
	// Changes counts, for each resource, how often its content has changed since it was first read.
	Changes map[ItemID]int
	Bundle  *Bundle
}

// Builder keeps a context up to date with its plan and with the servers.
type Builder struct {
	replanned, updated signal.Signal
	maxBytes           int
	built              map[ItemID]built // only Snapshots uses it

	mu        sync.Mutex
	plan      *Plan
	supersede context.CancelFunc
	sources   map[ItemID]*source
	bytes     int
}

// source is a followed resource.
type source struct {
	stop context.CancelFunc
	version
	changes int
}

// version is the outcome of a read. The zero version is none yet.
type version struct {
	reading *resource.Reading
	err     error
}

// built is a document, with what it was rendered from.
type built struct {
	*Document
	reading *resource.Reading
	options Options
}

// NewBuilder returns a Live that does nothing until its Snapshots are read.
func NewBuilder() *Builder {
	return &Builder{
		replanned: signal.New(), updated: signal.New(),
		maxBytes: MaxBuilderBytes, sources: map[ItemID]*source{}, plan: &Plan{}, supersede: func() {},
	}
}

// Set replaces the plan, and cancels work on the one before. It does not block.
func (l *Builder) Set(plan *Plan) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.plan = plan
	l.supersede()
	l.replanned.Notify()
}

// Builds builds after each change to the plan or to a resource, until ctx ends.
// A slow consumer gets the newest state. It is called once.
func (l *Builder) Builds(ctx context.Context) iter.Seq[*Build] {
	return func(yield func(*Build) bool) {
		ctx, unsubscribe := context.WithCancel(ctx)
		defer unsubscribe()
		var rested <-chan time.Time
		for {
			updated := l.updated
			if rested != nil {
				updated = nil
			}
			select {
			case <-ctx.Done():
				return
			case <-rested:
				rested = nil
				continue
			case <-l.replanned:
			case <-updated:
			}
			snapshot := l.build(ctx)
			if snapshot == nil {
				continue
			}
			if !yield(snapshot) {
				return
			}
			// First reads are counted as they come, unless there are so many that a build takes a while.
			if rested = nil; snapshot.Pending == 0 || snapshot.Pending > 8*Reads {
				rested = time.After(restBetweenBuilds)
			}
		}
	}
}

// build returns nil if it was superseded.
func (l *Builder) build(lifetime context.Context) *Build {
	ctx, cancel := context.WithCancel(lifetime)
	defer cancel()
	l.mu.Lock()
	plan := l.plan
	l.supersede = cancel
	l.mu.Unlock()

	versions, changes := l.follow(lifetime, plan.Items)
	snapshot := &Build{Plan: plan, Documents: make(map[ItemID]*Document, len(plan.Items)), Changes: changes}
	current := make(map[ItemID]built, len(plan.Items))
	var stale []built
	for _, item := range plan.Items {
		v := version{reading: item.Fixed}
		if item.Fixed == nil && !item.LeftOut() {
			v = versions[item.ID().Whole()]
		}
		switch old := l.built[item.ID()]; {
		case v.err != nil:
			current[item.ID()] = built{Document: &Document{Item: item, Err: v.err}}
		case v.reading == nil && !item.LeftOut():
			snapshot.Pending++
		case old.serves(item, v.reading, plan.Options):
			current[item.ID()] = old
		default:
			stale = append(stale, built{&Document{Item: item}, v.reading, plan.Options})
		}
	}
	l.built = current
	for b := range ordered.Map(ctx, runtime.NumCPU(), slices.Values(stale), func(ctx context.Context, b built) built {
		return built{Render(ctx, b.Item, b.reading, b.options), b.reading, b.options}
	}) {
		current[b.ID()] = b
	}

	var documents []*Document
	for _, item := range plan.Items {
		if b, ready := current[item.ID()]; ready {
			documents, snapshot.Documents[item.ID()] = append(documents, b.Document), b.Document
		}
	}
	if snapshot.Bundle = Assemble(ctx, documents, plan.Options); ctx.Err() != nil {
		return nil
	}
	return snapshot
}

// serves reports whether rendering again would give the same document.
func (b built) serves(item Item, reading *resource.Reading, options Options) bool {
	if b.Document == nil || b.Err != nil || b.Item != item || b.reading != reading {
		return false
	}
	return b.options.Format == options.Format && b.options.Blobs == options.Blobs && b.options.Schema == options.Schema &&
		!slices.ContainsFunc(b.Findings, func(f Finding) bool { return f.Kind == Secret && f.Kept != options.keeps(f.ID) })
}

// follow follows the resources of items and no others, and returns their state.
func (l *Builder) follow(lifetime context.Context, items []Item) (versions map[ItemID]version, changes map[ItemID]int) {
	versions, changes = make(map[ItemID]version, len(items)), map[ItemID]int{}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, item := range items {
		if item.Fixed != nil || item.LeftOut() {
			continue
		}
		key := item.ID().Whole()
		s := l.sources[key]
		if s == nil {
			ctx, stop := context.WithCancel(lifetime)
			s = &source{stop: stop}
			l.sources[key] = s
			go l.watch(ctx, item, s)
		}
		if versions[key] = s.version; s.changes > 0 {
			changes[key] = s.changes
		}
	}
	for key, s := range l.sources {
		if _, wanted := versions[key]; !wanted {
			s.stop()
			l.hold(s, nil)
			delete(l.sources, key)
		}
	}
	return versions, changes
}

func (l *Builder) watch(ctx context.Context, item Item, s *source) {
	defer crash.Guard()
	for update := range item.Conn.Follow(ctx, item.Resource.URI, resource.FollowOptions{Background: true}) {
		if update.Reading != nil || update.Err != nil {
			l.record(ctx, item, s, update)
		}
	}
}

func (l *Builder) record(ctx context.Context, item Item, s *source, update resource.Update) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if ctx.Err() != nil || update.Reading == s.reading && update.Err == nil && s.err == nil {
		return
	}
	if s.reading != nil && update.Reading != s.reading {
		s.changes++
	}
	l.hold(s, update.Reading)
	if s.err = masked(update.Err); l.bytes > l.maxBytes {
		l.hold(s, nil)
		s.stop()
		s.err = fmt.Errorf("%s: %s: %w %s", item.Server(), item.Label(), ErrTooMuchContent, content.Size(l.maxBytes))
	}
	l.updated.Notify()
}

// hold replaces a source's reading, keeping the total of bytes.
func (l *Builder) hold(s *source, reading *resource.Reading) {
	if s.reading != nil {
		l.bytes -= s.reading.Size()
	}
	if s.reading = reading; reading != nil {
		l.bytes += reading.Size()
	}
}
