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

// maxBuilderBytes is the most content that a Builder holds.
const maxBuilderBytes = 128_000_000

// ErrTooMuchContent is the error of an item that would take a Builder past its limit on content.
var ErrTooMuchContent = errors.New("it would take the context past")

// pauseBetweenBuilds bounds the work that a resource which never stops changing can cause.
const pauseBetweenBuilds = 100 * time.Millisecond

// Plan is what a Builder is to build. It is not changed once it is set.
type Plan struct {
	Items   []Item
	Options Options
}

// Build is the state of a Plan at one moment. Some of its items may not have been read yet.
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
	rendered           map[ItemID]rendered // only Builds uses it

	mu          sync.Mutex
	plan        *Plan
	cancelBuild context.CancelFunc
	sources     map[ItemID]*followed
	bytes       int
}

// followed is a resource that the Builder follows, with the number of times that it has changed.
type followed struct {
	stop context.CancelFunc
	lastRead
	changes int
}

// lastRead is the outcome of a read. It is zero before the first.
type lastRead struct {
	reading *resource.Reading
	err     error
}

// rendered is a document, with what it was rendered from.
type rendered struct {
	*Document
	reading *resource.Reading
	options Options
}

// NewBuilder returns a Builder that does nothing until its Builds are read.
func NewBuilder() *Builder {
	return &Builder{
		replanned: signal.New(), updated: signal.New(),
		maxBytes: maxBuilderBytes, sources: map[ItemID]*followed{}, plan: &Plan{}, cancelBuild: func() {},
	}
}

// Set replaces the plan, and cancels work on the one before. It does not block.
func (b *Builder) Set(plan *Plan) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.plan = plan
	b.cancelBuild()
	b.replanned.Notify()
}

// Builds builds after each change to the plan or to a resource, until ctx ends.
// A slow consumer gets the newest state. It is called once.
func (b *Builder) Builds(ctx context.Context) iter.Seq[*Build] {
	return func(yield func(*Build) bool) {
		ctx, unsubscribe := context.WithCancel(ctx)
		defer unsubscribe()
		var pauseOver <-chan time.Time
		for {
			updated := b.updated
			if pauseOver != nil {
				updated = nil
			}
			select {
			case <-ctx.Done():
				return
			case <-pauseOver:
				pauseOver = nil
				continue
			case <-b.replanned:
			case <-updated:
			}
			build := b.build(ctx)
			if build == nil {
				continue
			}
			if !yield(build) {
				return
			}
			// While a few items wait for their first read, build without a pause so that each shows at once.
			pauseOver = nil
			if build.Pending == 0 || build.Pending > 8*concurrentReads {
				pauseOver = time.After(pauseBetweenBuilds)
			}
		}
	}
}

// build renders what has changed and assembles the whole. It returns nil if the plan was replaced meanwhile.
func (b *Builder) build(lifetime context.Context) *Build {
	ctx, cancel := context.WithCancel(lifetime)
	defer cancel()
	b.mu.Lock()
	plan := b.plan
	b.cancelBuild = cancel
	b.mu.Unlock()

	versions, changes := b.follow(lifetime, plan.Items)
	build := &Build{Plan: plan, Documents: make(map[ItemID]*Document, len(plan.Items)), Changes: changes}
	current := make(map[ItemID]rendered, len(plan.Items))
	options := plan.Options
	options.severalServers = SeveralServers(plan.Items)
	var stale []rendered
	for _, item := range plan.Items {
		v := lastRead{reading: item.Fixed}
		if item.Fixed == nil && !item.LeftOut() {
			v = versions[item.ID().Whole()]
		}
		switch old := b.rendered[item.ID()]; {
		case v.err != nil:
			current[item.ID()] = rendered{Document: unread(item, v.err)}
		case v.reading == nil && !item.LeftOut():
			build.Pending++
		case old.isCurrent(item, v.reading, options):
			current[item.ID()] = old
		default:
			stale = append(stale, rendered{&Document{Item: item}, v.reading, options})
		}
	}
	b.rendered = current
	renderAgain := func(ctx context.Context, old rendered) rendered {
		return rendered{render(ctx, old.Item, old.reading, old.options), old.reading, old.options}
	}
	for fresh := range ordered.Map(ctx, runtime.NumCPU(), slices.Values(stale), renderAgain) {
		current[fresh.ID()] = fresh
	}

	var documents []*Document
	for _, item := range plan.Items {
		if entry, ready := current[item.ID()]; ready {
			documents = append(documents, entry.Document)
			build.Documents[item.ID()] = entry.Document
		}
	}
	build.Bundle = Assemble(ctx, documents, plan.Options)
	if ctx.Err() != nil {
		return nil
	}
	return build
}

// isCurrent reports whether rendering again would give the same document.
func (r rendered) isCurrent(item Item, reading *resource.Reading, options Options) bool {
	if r.Document == nil || r.Err != nil || r.Item != item || r.reading != reading {
		return false
	}
	old := r.options
	if old.Format != options.Format || old.Blobs != options.Blobs || old.Schema != options.Schema ||
		old.LineNumbers != options.LineNumbers || old.Form != options.Form || old.Generated != options.Generated ||
		old.severalServers != options.severalServers {
		return false
	}
	maskChanged := func(f Finding) bool { return f.Kind == Secret && f.Kept != options.keeps(f.ID) }
	return !slices.ContainsFunc(r.Findings, maskChanged)
}

// follow follows the resources of items and no others, and returns their state.
func (b *Builder) follow(
	lifetime context.Context, items []Item,
) (versions map[ItemID]lastRead, changes map[ItemID]int) {
	versions, changes = make(map[ItemID]lastRead, len(items)), map[ItemID]int{}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, item := range items {
		if item.Fixed != nil || item.LeftOut() {
			continue
		}
		key := item.ID().Whole()
		s := b.sources[key]
		if s == nil {
			ctx, stop := context.WithCancel(lifetime)
			s = &followed{stop: stop}
			b.sources[key] = s
			go b.watch(ctx, item, s)
		}
		versions[key] = s.lastRead
		if s.changes > 0 {
			changes[key] = s.changes
		}
	}
	for key, s := range b.sources {
		if _, wanted := versions[key]; !wanted {
			s.stop()
			b.setReading(s, nil)
			delete(b.sources, key)
		}
	}
	return versions, changes
}

func (b *Builder) watch(ctx context.Context, item Item, s *followed) {
	defer crash.Guard()
	for update := range item.Conn.Follow(ctx, item.Resource.URI, resource.FollowOptions{Background: true}) {
		if update.Reading != nil || update.Err != nil {
			b.record(ctx, item, s, update)
		}
	}
}

// record keeps an update, unless that would pass the limit on content, and asks for a build.
func (b *Builder) record(ctx context.Context, item Item, s *followed, update resource.Update) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if ctx.Err() != nil || update.Reading == s.reading && update.Err == nil && s.err == nil {
		return
	}
	if s.reading != nil && update.Reading != s.reading {
		s.changes++
	}
	b.setReading(s, update.Reading)
	s.err = maskError(update.Err)
	if b.bytes > b.maxBytes {
		b.setReading(s, nil)
		s.stop()
		limit := content.Size(b.maxBytes)
		s.err = fmt.Errorf("%s: %s: %w %s", item.Server(), item.Label(), ErrTooMuchContent, limit)
	}
	b.updated.Notify()
}

// setReading replaces a source's reading, keeping the total of bytes.
func (b *Builder) setReading(s *followed, reading *resource.Reading) {
	if s.reading != nil {
		b.bytes -= s.reading.Size()
	}
	s.reading = reading
	if reading != nil {
		b.bytes += reading.Size()
	}
}
