package live

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/mcpview/mcpview/client/resource"
)

// List is a kind of listing that can be followed.
type List[T any] struct {
	Topic resource.Topic
	// IsOffered says whether a server has this listing.
	IsOffered func(resource.Offers) bool
	// Digest differs when an entry does.
	Digest func(*T) uint64
	// Fetch hands all pages to emit, until that returns false.
	Fetch func(ctx context.Context, emit func([]T) bool) Listing
}

// Listing is how one pass through all pages went.
type Listing struct {
	// Err says that it failed or is incomplete. Gap is what the server said it left out, for the reason in Problem.
	Err, Gap error
	Problem  string
	// Endless is set when it was cut off at a limit, so that listing again soon is pointless.
	Endless bool
	// TTL is the shortest that any page gave, and Size the bytes of all of them.
	TTL  time.Duration
	Size int
}

// FollowList yields a listing page by page, and again after every change.
func FollowList[T any](ctx context.Context, h *Hub, list List[T]) iter.Seq[resource.Page[T]] {
	return func(yield func(resource.Page[T]) bool) {
		(&listFollower[T]{hub: h, list: list, yield: yield}).run(ctx)
	}
}

// FollowResources is FollowList for the resources themselves. It also checks a quiet subscription, and has a
// followed resource read again when its entry comes or goes, since many servers announce only the list then.
func (h *Hub) FollowResources(
	ctx context.Context, list List[resource.Resource],
) iter.Seq[resource.Page[resource.Resource]] {
	return func(yield func(resource.Page[resource.Resource]) bool) {
		presence := &followedPresence{hub: h}
		f := &listFollower[resource.Resource]{hub: h, list: list, mayCheck: true, urgent: true}
		f.yield = func(page resource.Page[resource.Resource]) bool {
			presence.take(page)
			return yield(page)
		}
		f.run(ctx)
	}
}

// listFollower keeps a consumer's copy of one listing current.
type listFollower[T any] struct {
	hub      *Hub
	list     List[T]
	mayCheck bool
	// urgent is set if a user waits for the first listing.
	urgent bool
	yield  func(resource.Page[T]) bool

	// last stands for the listing that the consumer has. It is nil before the first.
	last *listSummary
	// lastWasSame is set when the last listing brought nothing new.
	lastWasSame bool
}

// listSummary is equal for two listings that a consumer could not tell apart.
type listSummary struct {
	digest  uint64
	failed  bool
	problem string
}

func (f *listFollower[T]) run(ctx context.Context) {
	loop := &refreshLoop{
		hub: f.hub, observer: f.hub.observers.add(f.list.Topic, false), pacer: newListPacer(),
		fetch: f.fetch, interrupted: f.interrupted, fetchesAtOnce: f.fetchesAtOnce,
	}
	loop.run(ctx)
}

// fetchesAtOnce trades a second listing for a round trip. Only the modern era asks for a list's changes in a request.
func (f *listFollower[T]) fetchesAtOnce(s Session) bool {
	id := s.Identity()
	return f.urgent && f.last == nil && s.IsFar() && id.Modern() && id.Announces(f.list.Topic)
}

// interrupted lets a consumer keep the listing that it has. The connection's status tells of the loss.
func (f *listFollower[T]) interrupted(err error) bool {
	if f.last != nil || err == nil {
		return true
	}
	return f.yield(resource.Page[T]{First: true, Last: true, Err: f.hub.connection.NameError("", err)})
}

func (f *listFollower[T]) fetch(ctx context.Context, r round) outcome {
	// A listing that is probably the same again is held back until that is known.
	holdBack := f.last != nil && !r.userAsked && r.reason != subscribed && (r.reason != woken || f.lastWasSame)
	var held [][]T
	var summary listSummary
	first, wanted := true, true
	send := func(items []T) bool {
		wanted = f.yield(resource.Page[T]{Items: items, First: first})
		first = false
		return wanted
	}
	listing := f.list.Fetch(ctx, func(items []T) bool {
		for i := range items {
			summary.digest = summary.digest*31 + f.list.Digest(&items[i])
		}
		if holdBack {
			held = append(held, items)
			return true
		}
		return send(items)
	})
	if !wanted || f.hub.isOver(ctx) {
		return outcome{stop: true}
	}
	// After a loss the consumer keeps what it has, since the listing is about to be repeated.
	if first && f.last != nil && listing.Err != nil && r.session.Context().Err() != nil {
		return outcome{}
	}
	summary.failed, summary.problem = listing.Err != nil, listing.Problem
	changed := f.last == nil || summary != *f.last
	f.last, f.lastWasSame = &summary, !changed

	result := f.outcome(r, listing, changed)
	if holdBack && !changed {
		return result
	}
	for _, items := range held {
		if !send(items) {
			return outcome{stop: true}
		}
	}
	result.stop = !f.yield(resource.Page[T]{First: first, Last: true, Err: listing.Err, Gap: listing.Gap})
	return result
}

// outcome decides whether and when to list again without being told to.
func (f *listFollower[T]) outcome(r round, listing Listing, changed bool) outcome {
	offered := f.list.IsOffered(r.session.Identity().Offers)
	result := outcome{changed: changed, err: listing.Err, ttl: max(listing.TTL, 2*firstPoll), size: listing.Size}
	switch {
	case listing.Err == nil:
		result.poll = offered && r.live == resource.NotLive && !f.hub.inProcess
		result.mayCheck = offered && f.mayCheck
	case errors.Is(listing.Err, resource.ErrNeedsLogin), errors.Is(listing.Err, resource.ErrTooLarge):
	case listing.Endless:
		result.poll, result.ttl = true, time.Hour
	default:
		result.poll = true
	}
	return result
}

// followedPresence notices when a followed resource enters or leaves the listing.
type followedPresence struct {
	hub *Hub
	// before and now say, for each followed resource, whether the last listing and the present one have it. before
	// is nil until a listing is complete.
	before, now map[string]bool
}

func (p *followedPresence) take(page resource.Page[resource.Resource]) {
	if p.hub.inProcess { // The embedded server announces each of these itself.
		return
	}
	if page.First {
		p.now = map[string]bool{}
		p.hub.observers.each(func(o *observer) {
			if o.topic.List == "" {
				p.now[o.topic.URI] = false
			}
		})
	}
	for i := 0; len(p.now) > 0 && i < len(page.Items); i++ {
		if _, followed := p.now[page.Items[i].URI]; followed {
			p.now[page.Items[i].URI] = true
		}
	}
	if !page.Last || page.Err != nil {
		return
	}
	if p.before != nil {
		p.hub.observers.readAgain(func(o *observer) bool {
			isListed, followed := p.now[o.topic.URI]
			wasListed, known := p.before[o.topic.URI]
			return followed && isListed != (wasListed || !known) // What was not followed then was probably listed.
		})
	}
	p.before = p.now
}
