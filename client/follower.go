package client

import (
	"context"
	"fmt"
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
	// background is as in FollowOptions.
	background bool

	// missedChange is set when a change was not announced, until one is.
	missedChange bool
	// workedIn is the session of the last fetch that worked, and refusals counts those refused since.
	workedIn *session
	refusals int
}

// round is one reason to fetch.
type round struct {
	session *session
	lease   lease
	news
	// resumed is set on the first round with a subscription, polled when only time has passed.
	resumed, polled bool
	// checking is set on a poll that only tests the subscription.
	checking bool
	// live is what the subscription can be trusted for.
	live Liveness
}

// outcome is what came of a round.
type outcome struct {
	stop, changed bool
	// poll asks for another round, after ttl at the soonest.
	poll bool
	ttl  time.Duration
	// check allows a round now and then that tests the subscription, at the cost of size bytes.
	check bool
	size  int
	err   error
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
		began, held := time.Now(), s.hold(f.background, f.watcher.topic)[0]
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
	for r, first := (round{resumed: true}), true; ctx.Err() == nil && s.ctx.Err() == nil; first = false {
		if !f.takeSlot(ctx) {
			return true
		}
		if first && !waitFor(ctx, held.feed.ready, feedPatience) {
			late = held.feed.ready
		}
		r.session, r.lease, r.news = s, held, f.conn.watchers.take(f.watcher)
		if r.notifications > 0 {
			f.missedChange = false
		}
		r.live = held.liveness()
		if f.missedChange {
			r.live = NotLive
		}
		start := time.Now()
		result := f.fetch(ctx, r)
		f.freeSlot()
		if result.stop {
			return false
		}
		f.pacer.fetched(start, r.notifications, result.changed || r.forced)
		f.noteFailure(s, result.err)
		if r.checking && result.changed && result.err == nil && !f.isAnnounced(ctx) {
			f.missedChange = true
			f.reopen(s, held)
			r = round{}
			continue
		}

		var due <-chan time.Time
		queue, checking := f.conn.polls, !result.poll
		if result.poll {
			// What is slow to fetch is polled less often.
			due = time.After(f.conn.timing.pollAfter(f.pacer.unchanged, max(result.ttl, 5*time.Since(start))))
		} else if result.check && s.kind != InProcess {
			due = time.After(f.conn.timing.checkAfter(f.pacer.unchanged, result.size, max(result.ttl, 20*time.Since(start))))
		}
		if f.background && checking {
			queue = f.conn.backgroundChecks
		} else if f.background {
			queue = f.conn.backgroundPolls
		}
		r = round{}
		for turn, waiting := chan<- struct{}(nil), true; waiting; {
			waiting = false
			select {
			case <-f.watcher.wake:
				if pause := f.pacer.pause(); pause > 0 {
					waitFor(ctx, f.watcher.urge, pause)
				}
			case <-due:
				turn, waiting = queue.turn, true
			case turn <- struct{}{}:
				queue.taken()
				r.polled, r.checking = true, checking
			case <-late:
				late, r.resumed = nil, true
			case <-held.feed.ctx.Done():
				return true
			case <-ctx.Done():
			}
		}
	}
	return true
}

const maxBackgroundReads = 16

func (f *follower) takeSlot(ctx context.Context) bool {
	if !f.background {
		return true
	}
	select {
	case f.conn.backgroundReads <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (f *follower) freeSlot() {
	if f.background {
		<-f.conn.backgroundReads
	}
}

// isAnnounced waits for the notification of a change that a fetch may have overtaken.
func (f *follower) isAnnounced(ctx context.Context) bool {
	if !waitFor(ctx, f.watcher.wake, f.conn.timing.poll/2) {
		return false
	}
	f.watcher.wake.ring()
	return true
}

// reopen replaces a notification stream that may have stalled.
func (f *follower) reopen(s *session, held lease) {
	switch t, isHTTP := s.transport.(*streamableTransport); {
	case isHTTP && s.modern():
		held.feed.stop()
	case isHTTP:
		t.reopenStream()
	}
}

// noteFailure starts a new session when this one refuses, twice in a row, what it used to answer.
func (f *follower) noteFailure(s *session, err error) {
	switch {
	case err == nil:
		f.workedIn, f.refusals = s, 0
	case s.conn.target.URL == "" || !mayBeExpiredSession(err):
	case f.workedIn == s && f.refusals > 0 && !s.isExcused():
		s.end(fmt.Errorf("%w: %w", errRefusing, err))
	default:
		f.refusals++
		s.doubt.ring()
	}
}
