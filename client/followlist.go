package client

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"time"
)

// Page is a part of a listing that is followed.
type Page[T any] struct {
	// Items are the consumer's to keep.
	Items []T
	// First starts a listing that replaces the one before; Last ends it.
	First, Last bool
	// Err, on the last page, says that the listing is incomplete or failed.
	Err error
	// Gap, on the last page, is what the server left out of a listing that is otherwise whole.
	Gap error
}

// FollowResources lists the resources now, and again after every change,
// until ctx ends or the connection is closed.
func (c *Conn) FollowResources(ctx context.Context) iter.Seq[Page[Resource]] {
	return func(yield func(Page[Resource]) bool) {
		entries := &followedEntries{conn: c}
		(&lister[Resource]{kind: resourceList, conn: c, yield: func(page Page[Resource]) bool {
			entries.observe(page)
			return yield(page)
		}}).run(ctx)
	}
}

// FollowTemplates is FollowResources for resource templates.
func (c *Conn) FollowTemplates(ctx context.Context) iter.Seq[Page[Template]] {
	return templateList.follow(ctx, c)
}

// FollowTools is FollowResources for tools.
func (c *Conn) FollowTools(ctx context.Context) iter.Seq[Page[Tool]] { return toolList.follow(ctx, c) }

// FollowPrompts is FollowResources for prompts.
func (c *Conn) FollowPrompts(ctx context.Context) iter.Seq[Page[Prompt]] {
	return promptList.follow(ctx, c)
}

// Relist makes every followed listing start again.
func (c *Conn) Relist() {
	c.watchers.force(func(t topic) bool { return t.list != "" })
	c.revive()
}

func (k *listKind[T]) follow(ctx context.Context, c *Conn) iter.Seq[Page[T]] {
	return func(yield func(Page[T]) bool) { (&lister[T]{kind: k, conn: c, yield: yield}).run(ctx) }
}

// lister keeps a consumer's copy of one listing current.
type lister[T any] struct {
	kind  *listKind[T]
	conn  *Conn
	yield func(Page[T]) bool

	listed bool
	// digest stands for the listing that the consumer has, and its error.
	digest uint64
	// echoing is set when the last listing brought nothing new.
	echoing bool
}

func (l *lister[T]) run(ctx context.Context) {
	(&follower{
		conn: l.conn, watcher: l.conn.watchers.add(l.kind.topic, false), pacer: newListPacer(), fetch: l.fetch,
		// A listing that the consumer already has outlasts a loss, which Status tells of.
		interrupted: func(err error) bool {
			return l.listed || err == nil || l.yield(Page[T]{First: true, Last: true, Err: l.conn.failure("", err)})
		},
	}).run(ctx)
}

func (l *lister[T]) fetch(ctx context.Context, r round) outcome {
	// A listing that is probably the same again is held back until that is known.
	holdBack := l.listed && !r.forced && !r.resumed && (r.polled || l.echoing)
	var held [][]T
	var digest uint64
	first := true
	send := func(items []T) bool {
		page := Page[T]{Items: items, First: first}
		first = false
		return l.yield(page)
	}
	p := &pager[T]{kind: l.kind, conn: l.conn}
	err := p.run(ctx, func(items []T) bool {
		for i := range items {
			digest = digest*31 + l.kind.digest(&items[i])
		}
		if holdBack {
			held = append(held, items)
			return true
		}
		return send(items)
	})
	if errors.Is(err, errEnough) || ctx.Err() != nil || errors.Is(err, ErrClosed) {
		return outcome{stop: true}
	}
	if problem := cmp.Or(err, p.gap); problem != nil {
		digest += hash(problem.Error())
	}
	// After a loss the consumer keeps what it has, since the listing is about to be repeated.
	if first && l.listed && err != nil && r.session.ctx.Err() != nil {
		return outcome{}
	}
	changed := !l.listed || digest != l.digest
	l.listed, l.digest, l.echoing = true, digest, !changed
	result := outcome{changed: changed, ttl: max(p.ttl, 2*l.conn.timing.poll), size: p.bytes, err: err}
	offered := l.kind.offered(r.session.identity.Load().offers)
	result.poll = offered && r.live == NotLive && r.session.kind != InProcess || err != nil
	// Of the listings, only the resources are always on screen.
	result.check = offered && err == nil && l.kind.method == resourceList.method
	if errors.Is(err, ErrNeedsLogin) || errors.Is(err, ErrTooLarge) {
		result.poll = false
	} else if errors.Is(err, ErrIncomplete) && p.pages >= MaxBarrenPages {
		result.ttl = time.Hour
	}
	if holdBack && !changed {
		return result
	}
	for _, items := range held {
		if !send(items) {
			return outcome{stop: true}
		}
	}
	result.stop = !l.yield(Page[T]{First: first, Last: true, Err: err, Gap: p.gap})
	return result
}

// followedEntries makes the followers of a resource read it again when its
// entry goes or comes: many servers announce only the list then.
type followedEntries struct {
	conn   *Conn
	listed bool
	// before and now have the digests of the followed resources, 0 if they are not listed.
	before, now map[string]uint64
}

func (e *followedEntries) observe(page Page[Resource]) {
	if page.First {
		e.now = map[string]uint64{}
		e.conn.watchers.each(func(w *watcher) {
			if w.topic.list == "" {
				e.now[w.topic.uri] = 0
			}
		})
	}
	for i := 0; len(e.now) > 0 && i < len(page.Items); i++ {
		if _, followed := e.now[page.Items[i].URI]; followed {
			e.now[page.Items[i].URI] = page.Items[i].digest()
		}
	}
	if !page.Last || page.Err != nil {
		return
	}
	// The embedded server announces each of these itself.
	if e.listed && e.conn.target.Embedded == nil {
		e.conn.watchers.suspect(func(w *watcher) bool {
			now, followed := e.now[w.topic.uri]
			before, known := e.before[w.topic.uri]
			return followed && (known && (now == 0) != (before == 0) || !known && now == 0)
		})
	}
	e.listed, e.before = true, e.now
}
