package client

import (
	"context"
	"time"
)

// feedPatience is how long a first fetch waits for its subscription. If that
// comes later, the fetch is repeated.
const feedPatience = time.Second

// follower is the loop behind everything live: subscribe, fetch, wait for a
// reason, fetch again, and start over when the subscription or session ends.
type follower struct {
	conn    *Conn
	watcher *watcher
	pacer   *pacer
	// fetch brings the consumer up to date.
	fetch func(context.Context, round) outcome
	// interrupted tells the consumer that changes may be missed, because of err
	// if it is not nil. It reports whether to go on.
	interrupted func(err error) bool
	// linger, if set, is how long to keep the subscription after the consumer has gone.
	linger func() time.Duration
}

// round is one reason to fetch.
type round struct {
	session *session
	lease   lease
	news
	// resumed is set on the first round with a subscription, polled when only time has passed.
	resumed, polled bool
}

// outcome is what came of a round.
type outcome struct {
	stop, changed bool
	// poll asks for another round, after ttl at the soonest.
	poll bool
	ttl  time.Duration
}

func (f *follower) run(ctx context.Context) {
	c := f.conn
	ctx, cancel := within(ctx, c.ctx)
	defer cancel()
	defer c.watchers.remove(f.watcher)
	var pauses backoff
	for reported := error(nil); ; {
		s, err := c.awaitSession(ctx, reported)
		if ctx.Err() != nil || c.ctx.Err() != nil {
			return
		}
		if reported = err; err != nil {
			if !f.interrupted(err) {
				return
			}
			continue
		}
		began, held := time.Now(), s.hold(f.watcher.topic)[0]
		if !f.rounds(ctx, s, held) || ctx.Err() != nil || c.ctx.Err() != nil {
			f.leave(held)
			return
		}
		held.release()
		if s.ctx.Err() != nil {
			err = context.Cause(s.ctx)
		}
		if !f.interrupted(err) {
			return
		}
		if pause := pauses.after(time.Since(began), steadyStream); err == nil {
			waitFor(ctx, f.watcher.urge, pause)
		}
	}
}

// maxLingering bounds the subscriptions that are kept only for the cache.
const maxLingering = 32

func (f *follower) leave(held lease) {
	if lingering := &f.conn.lingering; f.linger != nil && held.liveness() == Live && lingering.Load() < maxLingering {
		if wait := f.linger(); wait > 0 {
			lingering.Add(1)
			time.AfterFunc(wait, func() {
				lingering.Add(-1)
				held.release()
			})
			return
		}
	}
	held.release()
}

// rounds fetches until the feed ends. It reports whether the consumer wants more.
func (f *follower) rounds(ctx context.Context, s *session, held lease) bool {
	var late <-chan struct{}
	if !waitFor(ctx, held.feed.ready, feedPatience) {
		late = held.feed.ready
	}
	for r := (round{resumed: true}); ctx.Err() == nil && s.ctx.Err() == nil; {
		r.session, r.lease, r.news = s, held, f.conn.watchers.take(f.watcher)
		start := time.Now()
		result := f.fetch(ctx, r)
		if result.stop {
			return false
		}
		f.pacer.fetched(start, r.notifications, result.changed || r.forced)
		var poll <-chan time.Time
		if result.poll {
			// What is slow to fetch is polled less often.
			poll = time.After(f.conn.timing.pollAfter(f.pacer.unchanged, max(result.ttl, 5*time.Since(start))))
		}
		r = round{}
		select {
		case <-f.watcher.wake:
			if pause := f.pacer.pause(); pause > 0 {
				waitFor(ctx, f.watcher.urge, pause)
			}
		case <-poll:
			r.polled = true
		case <-late:
			late, r.resumed = nil, true
		case <-held.feed.ctx.Done():
			return true
		case <-ctx.Done():
		}
	}
	return true
}
