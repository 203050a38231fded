package client

import (
	"context"
	"errors"
	"iter"
	"time"
)

// Liveness says how changes to a resource are learnt of.
type Liveness int

// The kinds of Liveness.
const (
	NotLive Liveness = iota
	Live
	Polling
)

func (l Liveness) String() string { return [...]string{"not live", "live", "polling"}[l] }

// FollowOptions adjust Follow.
type FollowOptions struct {
	// Manual reads only at first and on Refresh. It never polls, and reports a change as Stale.
	Manual bool
	// Background is for one of many resources that are not on screen. They share
	// subscriptions, and their reads and polls never hold up the others.
	Background bool
}

// Update is the state of a followed resource.
type Update struct {
	// Reading is the last good one, or nil. It is the same pointer while the content is the same.
	Reading *Reading
	Err     error
	// Stale is set when Reading may no longer be what the server has.
	Stale bool
	Live  Liveness
}

// maxLinger bounds how long a subscription is kept to vouch for a cached reading.
const maxLinger = 30 * time.Second

// Follow subscribes to a resource, reads it, and reads it again after each
// change, until ctx ends or the connection is closed. A slow consumer gets the
// newest state, never a backlog.
func (c *Conn) Follow(ctx context.Context, uri string, options FollowOptions) iter.Seq[Update] {
	return func(yield func(Update) bool) {
		var shown *Update
		t := &tracker{conn: c, uri: uri, manual: options.Manual, background: options.Background, report: func(u Update, _ round) bool {
			if shown != nil && sameUpdate(*shown, u) {
				return true
			}
			shown = &u
			return yield(u)
		}}
		t.refreshed = func() { shown = nil }
		t.run(ctx, false)
	}
}

func sameUpdate(a, b Update) bool {
	sameErr := a.Err == nil && b.Err == nil || a.Err != nil && b.Err != nil && a.Err.Error() == b.Err.Error()
	return a.Reading == b.Reading && a.Stale == b.Stale && a.Live == b.Live && sameErr
}

// tracker keeps the state of one resource.
type tracker struct {
	conn               *Conn
	uri                string
	manual, background bool
	// report gets the state after every round, and an empty round after an interruption.
	report func(Update, round) bool
	// refreshed, if set, is called when the user has asked for the round.
	refreshed func()

	watcher *watcher
	state   Update
	last    fetched
	tried   bool
}

func (t *tracker) run(ctx context.Context, wantsURIs bool) {
	t.watcher = t.conn.watchers.add(topic{uri: t.uri}, wantsURIs)
	(&follower{
		conn: t.conn, watcher: t.watcher, pacer: newReadPacer(), background: t.background,
		fetch: t.fetch, interrupted: t.interrupted,
		linger: func() time.Duration { return min(time.Until(t.last.expires), maxLinger) },
	}).run(ctx)
}

func (t *tracker) interrupted(err error) bool {
	t.state.Stale, t.state.Live = t.state.Reading != nil, NotLive
	if err != nil {
		t.state.Err = t.conn.failure(t.uri, err)
	}
	return t.report(t.state, round{})
}

func (t *tracker) fetch(ctx context.Context, r round) outcome {
	live := r.live
	if t.manual && t.tried && !r.forced {
		t.state.Stale, t.state.Live = t.state.Reading != nil, live
		if t.state.Reading != nil {
			t.state.Err = nil
		}
		return outcome{stop: !t.report(t.state, r), changed: true}
	}
	if r.forced && t.refreshed != nil {
		t.refreshed()
	}
	got, err := t.read(ctx, r, live)
	if ctx.Err() != nil || isLost(err) {
		return outcome{}
	}
	t.last, t.tried = got, true
	changed := err == nil && !sameContent(got.reading, t.state.Reading)
	if changed {
		t.state.Reading = got.reading
	}
	changed = changed || (err == nil) != (t.state.Err == nil)
	t.state.Err, t.state.Stale = t.conn.failure(t.uri, err), err != nil && t.state.Reading != nil

	// Repeating these would only ask the user, or fetch too much, again.
	futile := t.manual || got.asked || errors.Is(err, ErrNeedsInput) || errors.Is(err, ErrTooLarge) || errors.Is(err, ErrNeedsLogin)
	switch t.state.Live = live; {
	case live == NotLive && !futile, live == Live && got.polled:
		t.state.Live = Polling
	}
	return outcome{
		stop: !t.report(t.state, r), changed: changed, ttl: time.Until(got.expires),
		check: !futile, size: int(got.cost), err: err,
		poll: !futile && (live == NotLive || err != nil && (r.session.kind != InProcess || !errors.Is(err, ErrNotFound))),
	}
}

func (t *tracker) read(ctx context.Context, r round, live Liveness) (fetched, error) {
	// A copy from before the subscription began may have missed a change.
	if got, ok := t.conn.cache.get(t.uri); ok && r.resumed && (live == NotLive || got.feed == r.lease.feed) {
		return got, nil
	}
	got, err := r.session.read(ctx, t.uri)
	if errors.Is(err, errInterrupted) {
		return r.session.read(ctx, t.uri)
	}
	return got, err
}
