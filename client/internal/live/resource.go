package live

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/mcpview/mcpview/client/resource"
)

// maxLinger bounds how long a subscription is kept for the sake of a cached reading.
const maxLinger = 30 * time.Second

// Follow yields the state of a resource: after the first read, whenever it differs, and after every failure.
func (h *Hub) Follow(ctx context.Context, uri string, options resource.FollowOptions) iter.Seq[resource.Update] {
	return func(yield func(resource.Update) bool) {
		var shown *resource.Update
		f := &resourceFollower{hub: h, uri: uri, options: options}
		f.report = func(update resource.Update, r round) bool {
			repeats := shown != nil && shown.Err == nil && update.Err == nil && *shown == update
			if repeats && !r.userAsked {
				return true
			}
			shown = &update
			return yield(update)
		}
		o := h.observers.add(resource.Topic{URI: uri}, false)
		if f.isVisit() && !f.beginVisit(ctx, o) {
			h.observers.remove(o)
			return
		}
		f.run(ctx, o)
	}
}

// resourceFollower keeps the state of one resource.
type resourceFollower struct {
	hub     *Hub
	uri     string
	options resource.FollowOptions
	// report gets the state after every round, and with the zero round after an interruption. It returns false to stop.
	report func(resource.Update, round) bool

	state resource.Update
	last  fetched
	// hasRead is set once a read has ended, well or not.
	hasRead bool
	// keepsFirstRead is set if a visit's first read must not be repeated just because its subscription has begun.
	keepsFirstRead bool
}

func (f *resourceFollower) run(ctx context.Context, o *observer) {
	loop := &refreshLoop{
		hub: f.hub, observer: o, pacer: newReadPacer(), background: f.options.Background,
		fetch: f.fetch, interrupted: f.interrupted,
		linger: func() time.Duration { return min(f.last.timeToLive(), maxLinger) },
	}
	loop.run(ctx)
}

func (f *resourceFollower) interrupted(err error) bool {
	f.state.Stale, f.state.Live = f.state.Reading != nil, resource.NotLive
	if err != nil {
		f.state.Err = f.hub.connection.NameError(f.uri, err)
	}
	return f.report(f.state, round{})
}

func (f *resourceFollower) fetch(ctx context.Context, r round) outcome {
	if f.options.Manual && f.hasRead && !r.userAsked {
		f.state.Stale, f.state.Live = f.state.Reading != nil, r.live
		if f.state.Reading != nil {
			f.state.Err = nil
		}
		return outcome{stop: !f.report(f.state, r), changed: true}
	}
	keepsFirstRead := f.keepsFirstRead
	f.keepsFirstRead = false
	if keepsFirstRead && r.notifications == 0 && !r.userAsked && !f.state.Stale {
		f.state.Live = r.live
		return outcome{stop: !f.report(f.state, r)}
	}
	began := time.Now()
	got, err := f.read(ctx, r)
	if ctx.Err() != nil || err != nil && r.session.Context().Err() != nil {
		return outcome{} // The loop is about to end, or to report the loss.
	}
	f.last, f.hasRead = got, true

	changed := (err == nil) != (f.state.Err == nil)
	if err == nil && !got.Reading.Equal(f.state.Reading) {
		f.state.Reading, changed = got.Reading, true
	}
	if err != nil && f.state.Unconfirmed {
		f.state.Reading = nil // The server no longer gives it, so it is not shown either.
	}
	if f.isVisit() {
		f.noteRead(got, err, time.Since(began))
	}
	f.state.Unconfirmed = false
	f.state.Err, f.state.Stale = f.hub.connection.NameError(f.uri, err), err != nil && f.state.Reading != nil

	// Repeating these reads would only ask the user again, or fetch too much again.
	mayRepeat := !f.options.Manual && !got.Asked && !errors.Is(err, resource.ErrNeedsInput) &&
		!errors.Is(err, resource.ErrTooLarge) && !errors.Is(err, resource.ErrNeedsLogin)
	f.state.Live = r.live
	if r.live == resource.NotLive && mayRepeat || r.live == resource.Live && got.ServerPolls {
		f.state.Live = resource.Polling
	}
	// Only the embedded server is sure to announce the return of a missing resource.
	awaitsReturn := f.hub.inProcess && errors.Is(err, resource.ErrNotFound)
	return outcome{
		stop: !f.report(f.state, r), changed: changed, err: err, ttl: got.timeToLive(), size: got.Size,
		poll: mayRepeat && (r.live == resource.NotLive || err != nil && !awaitsReturn), mayCheck: mayRepeat,
	}
}

func (f *resourceFollower) read(ctx context.Context, r round) (fetched, error) {
	// A copy from before the subscription began may have missed a change.
	got, cached := f.hub.cache.get(f.uri)
	isFirst := r.reason == subscribed || r.reason == answeredLate
	if cached && (r.reason == notSubscribedYet ||
		isFirst && (r.live == resource.NotLive || got.subscription == r.subscription)) {
		return got, nil
	}
	got, err := f.hub.read(ctx, r.session, f.uri)
	if errors.Is(err, resource.ErrInterrupted) {
		return f.hub.read(ctx, r.session, f.uri)
	}
	return got, err
}
