package tokensum

import (
	"context"
	"iter"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
)

// restTime is about a frame. It is shorter than the repeat of a held key, so counting never stops for good.
const restTime = 15 * time.Millisecond

// minPause is the least time between two reports that only bring more counts.
const minPause = 250 * time.Millisecond

// Report is how far a Counter has come. It never changes.
type Report struct {
	*Tree
	// Plan is what it answers.
	Plan *Plan
	// Reading is set while counts are on their way.
	Reading bool
	// Unread has the resources of external servers that are not counted, and will not be without Allow.
	Unread map[*client.Conn][]*resource.Resource
}

// Plan says what to count. The resources of local servers are always read, and again when they change.
type Plan struct {
	Layout *catalog.Layout
	Conns  []*client.Conn
}

// Counter keeps a Tree current. Its methods return at once: they queue work for the goroutine that runs Follow.
type Counter struct {
	mu    sync.Mutex
	queue []func(ctx context.Context)
	// The user waits for what is urgent. The rest can wait for a pause to end.
	wake, urgent signal.Signal
	// restUntil, in Unix nanoseconds, is when counting may go on after Rest.
	restUntil atomic.Int64

	// The rest belongs to Follow. While plan is nil, nothing is read.
	plan    *Plan
	servers map[*client.Conn]*server
}

// server is what is known of one server's resources.
type server struct {
	conn   *client.Conn
	counts map[string]counted
	// changed has the resources that were announced as updated, and are not yet being read.
	changed map[string]bool
	// allowed has the resources of an external server that the user has agreed to have read once.
	allowed []*resource.Resource
	reading bool
	// ctx ends when counting stops. It is nil until it starts.
	ctx  context.Context
	stop context.CancelFunc
}

// counted is a count with what the listing said of the resource then.
type counted struct {
	Sum
	size, modified int64
}

// Rest stops the counting for a moment, so that the answer to a key has the processors to itself.
func (c *Counter) Rest() { c.restUntil.Store(time.Now().Add(restTime).UnixNano()) }

// NewCounter returns a Counter with no plan.
func NewCounter() *Counter {
	return &Counter{wake: signal.New(), urgent: signal.New(), servers: map[*client.Conn]*server{}}
}

func (c *Counter) enqueue(work func(ctx context.Context)) {
	c.mu.Lock()
	c.queue = append(c.queue, work)
	c.mu.Unlock()
	c.wake.Notify()
}

// Set replaces the plan. With nil all reads stop, and the counts are kept for the next plan.
func (c *Counter) Set(plan *Plan) {
	c.enqueue(func(ctx context.Context) {
		c.plan = plan
		for conn, s := range c.servers {
			if plan == nil {
				s.pause()
			} else if !slices.Contains(plan.Conns, conn) {
				s.pause()
				delete(c.servers, conn)
			}
		}
		if plan != nil {
			for _, conn := range plan.Conns {
				c.start(ctx, conn)
			}
		}
	})
	c.urgent.Notify()
}

// Allow has the resources that a report left unread read once, and no others.
func (c *Counter) Allow(report *Report) {
	c.enqueue(func(context.Context) {
		for conn, entries := range report.Unread {
			if s := c.servers[conn]; s != nil {
				s.allowed = entries
			}
		}
	})
}

func (c *Counter) start(ctx context.Context, conn *client.Conn) {
	s := c.servers[conn]
	if s == nil {
		s = &server{conn: conn, counts: map[string]counted{}, changed: map[string]bool{}}
		c.servers[conn] = s
	}
	if s.ctx != nil {
		return
	}
	s.ctx, s.stop = context.WithCancel(ctx)
	if IsLocal(conn) {
		go c.watch(s.ctx, s)
	}
}

// pause stops the reads. It forgets failures, so that they are tried again, and the local counts that a later listing
// could not show to be out of date.
func (s *server) pause() {
	if s.ctx == nil {
		return
	}
	s.stop()
	s.ctx, s.allowed, s.reading = nil, nil, false
	local := IsLocal(s.conn)
	maps.DeleteFunc(s.counts, func(_ string, c counted) bool { return c.Failed > 0 || local && c.modified == 0 })
}

// watch notes a local server's changes. Its listing shows those of files too, but later.
func (c *Counter) watch(ctx context.Context, s *server) {
	defer crash.Guard()
	for event := range s.conn.Watch(ctx) {
		if event.Kind == resource.EventUpdated {
			c.enqueue(func(context.Context) { s.changed[event.URI] = true })
		}
	}
}

// Follow yields a report after each change, merging changes that come faster than it can add them up.
func (c *Counter) Follow(ctx context.Context) iter.Seq[*Report] {
	return func(yield func(*Report) bool) {
		for {
			select {
			case <-ctx.Done():
				return
			case <-c.wake:
			}
			c.urgent.Clear()
			c.mu.Lock()
			queue := c.queue
			c.queue = nil
			c.mu.Unlock()
			for _, work := range queue {
				work(ctx)
			}
			if c.plan == nil {
				continue
			}
			started := time.Now()
			if !yield(c.report()) {
				return
			}
			// A pause in proportion to the time taken leaves most of it for the reads.
			signal.Wait(ctx, c.urgent, max(4*time.Since(started), minPause))
		}
	}
}

// report adds up what is known, and starts to read what is missing and may be read.
func (c *Counter) report() *Report {
	layout, byName := c.plan.Layout, map[string]*server{}
	for conn, s := range c.servers {
		byName[conn.Name()] = s
	}
	missing := map[*server][]*resource.Resource{}
	report := &Report{Plan: c.plan, Unread: map[*client.Conn][]*resource.Resource{}}
	report.Tree = NewTree(layout, func(i int) Sum {
		s, entry := byName[layout.Source(i).Name], layout.Rows[i].Entry
		if s == nil {
			return Sum{} // It has been disconnected, and its rows are about to go.
		}
		if entry.IsAppPage() {
			return Sum{} // No model gets it.
		}
		sum, current := s.lookUp(entry)
		if !current && !s.reading {
			missing[s] = append(missing[s], entry)
		}
		return sum
	})
	for _, s := range c.servers {
		slices.Reverse(missing[s]) // NewTree goes from the bottom up.
		switch {
		case s.reading:
		case IsLocal(s.conn):
			clear(s.changed)
			s.forgetUnlisted(layout)
			c.startReading(s, missing[s])
		case len(s.allowed) > 0:
			c.startReading(s, s.allowed)
			s.allowed = nil
		case len(missing[s]) > 0:
			report.Unread[s.conn] = missing[s]
		}
		report.Reading = report.Reading || s.reading
	}
	return report
}

// lookUp returns what to show for a resource, and whether that is up to date.
func (s *server) lookUp(entry *resource.Resource) (sum Sum, current bool) {
	known, found := s.counts[entry.URI]
	current = found && known.size == entry.Size && known.modified == entry.ModifiedNanos && !s.changed[entry.URI]
	// The old count of a local file stands for the moment that a new one takes.
	if current || found && IsLocal(s.conn) {
		return known.Sum, current
	}
	return Sum{Uncounted: 1}, false
}

// forgetUnlisted keeps files that come and go from filling the memory.
func (s *server) forgetUnlisted(layout *catalog.Layout) {
	if len(s.counts) <= 2*layout.Items {
		return
	}
	maps.DeleteFunc(s.counts, func(uri string, _ counted) bool {
		_, listed := layout.Find(catalog.Key{Server: s.conn.Name(), Kind: catalog.Resource, ID: uri})
		return !listed
	})
}

func (c *Counter) startReading(s *server, entries []*resource.Resource) {
	if len(entries) == 0 {
		return
	}
	s.reading = true
	ctx := s.ctx
	unlessPaused := func(work func()) {
		c.enqueue(func(context.Context) {
			if ctx.Err() == nil {
				work()
			}
		})
	}
	go func() {
		defer crash.Guard()
		// One core is left for the keys.
		for result := range read(ctx, s.conn, entries, max(1, runtime.NumCPU()-1)) {
			if rest := time.Until(time.Unix(0, c.restUntil.Load())); rest > 0 {
				signal.Sleep(ctx, rest)
			}
			entry := result.Entry
			unlessPaused(func() { s.counts[entry.URI] = counted{result.Sum, entry.Size, entry.ModifiedNanos} })
		}
		unlessPaused(func() { s.reading = false })
	}()
}
