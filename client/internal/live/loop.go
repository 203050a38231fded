package live

import (
	"context"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/backoff"
	"github.com/mcpview/mcpview/client/support/signal"
)

const (
	// subscriptionWait is how long a first fetch waits for its subscription. If that comes later, the fetch is
	// repeated.
	subscriptionWait = time.Second
	// notificationWait is how long the notification of a change may follow the fetch that found it.
	notificationWait = time.Second
	// maxLingering bounds the subscriptions that are kept only for the cache.
	maxLingering = 32
)

// reason is why a fetch is made.
type reason int

const (
	// subscribed is the first fetch under a subscription.
	subscribed reason = iota
	// notSubscribedYet is a visit's first fetch.
	notSubscribedYet
	// answeredLate repeats a fetch that did not wait for its subscription.
	answeredLate
	// woken follows a notification, the user's wish, or a sign of a change.
	woken
	polled
	// checked only tests a quiet subscription.
	checked
)

// round is one fetch that the loop asks for.
type round struct {
	reason       reason
	session      Session
	subscription *subscription
	// live is what the subscription can be trusted for.
	live resource.Liveness
	pendingChanges
}

// outcome is what came of a round.
type outcome struct {
	// stop is set when the consumer wants no more.
	stop    bool
	changed bool
	err     error
	// poll asks for another round, and mayCheck allows one now and then. Neither comes before ttl has passed.
	poll, mayCheck bool
	ttl            time.Duration
	// size is about how many bytes a round takes.
	size int
}

// refreshLoop is behind everything live: subscribe, fetch, wait for a reason, fetch again, and start over when the
// subscription or the session ends. It runs on its consumer's goroutine.
type refreshLoop struct {
	hub        *Hub
	observer   *observer
	pacer      *pacer
	background bool
	// fetch brings the consumer up to date.
	fetch func(context.Context, round) outcome
	// interrupted tells the consumer that changes may be missed, and why if err is not nil. It reports whether to go
	// on.
	interrupted func(err error) bool
	// linger, if set, is how long to keep the subscription after the consumer has gone.
	linger func() time.Duration
	// fetchesAtOnce, if set, says whether a fetch should go ahead of its subscription.
	fetchesAtOnce func(Session) bool

	// missedChange is set from a change that was not announced until one that is. It outlasts a subscription.
	missedChange bool
	// workedIn is the session of the last fetch that worked, and failures counts those since.
	workedIn Session
	failures int
}

// run removes the observer when it returns.
func (l *refreshLoop) run(ctx context.Context) {
	ctx, cancel := signal.EndWith(ctx, l.hub.ctx)
	defer cancel()
	defer l.hub.observers.remove(l.observer)
	var pauses backoff.Pauses
	var reported error
	for {
		s, err := l.hub.connection.AwaitSession(ctx, reported)
		if l.hub.isOver(ctx) {
			return
		}
		reported = err
		if err != nil {
			if !l.interrupted(err) {
				return
			}
			continue
		}
		ref := l.hub.subscriptions.acquire(s, l.background, l.observer.topic)[0]
		if !l.fetchUnder(ctx, s, ref) || l.hub.isOver(ctx) {
			l.leave(ref)
			return
		}
		ref.release()
		sessionEnd := context.Cause(s.Context())
		if !l.interrupted(sessionEnd) {
			return
		}
		pause := pauses.After(ref.grantedFor(), backoff.SteadyStream)
		if sessionEnd == nil && pause > 0 && !signal.Wait(ctx, l.observer.refreshNow, pause) {
			l.pollQueue().wait(ctx) // A subscription that keeps failing costs as much as a poll.
		}
	}
}

func (l *refreshLoop) pollQueue() pollQueue {
	if l.background {
		return l.hub.queues.backgroundPolls
	}
	return l.hub.queues.foreground
}

// isOver also looks at the hub's own context, whose end reaches ctx a moment later.
func (h *Hub) isOver(ctx context.Context) bool { return ctx.Err() != nil || h.ctx.Err() != nil }

// leave keeps a subscription for a while if it shows a cached reading to be current, since users often come back.
func (l *refreshLoop) leave(ref subscriptionRef) {
	lingering := &l.hub.lingering
	if l.linger == nil || l.linger() <= 0 || ref.liveness() != resource.Live || lingering.Load() >= maxLingering {
		ref.release()
		return
	}
	lingering.Add(1)
	time.AfterFunc(l.linger(), func() {
		lingering.Add(-1)
		ref.release()
	})
}

// fetchUnder fetches until the subscription ends. It reports whether the consumer wants more.
func (l *refreshLoop) fetchUnder(ctx context.Context, s Session, ref subscriptionRef) bool {
	// lateAnswer is set while the server has yet to answer a subscription that was no longer waited for.
	var lateAnswer <-chan struct{}
	for why, more := subscribed, true; more && s.Context().Err() == nil && l.takeSlot(ctx); {
		if why == subscribed && !l.awaitAnswer(ctx, s, ref) {
			lateAnswer = ref.answered
		} else if why == answeredLate {
			lateAnswer = nil
		}
		start := time.Now()
		r := l.nextRound(why, s, ref)
		result := l.runRound(ctx, r)
		l.freeSlot()
		if result.stop {
			return false
		}
		took := time.Since(start)
		foundByChecking := r.reason == checked && result.changed && result.err == nil
		if foundByChecking && !l.observer.awaitChange(ctx, notificationWait) {
			l.missedChange = true
			l.hub.cache.drop(resource.Canonical(ref.topic.URI))
			s.ReopenStreams()
			why = polled // This round tells the consumer that it is no longer live.
			continue
		}
		why, more = l.awaitReason(ctx, ref, lateAnswer, result, took)
	}
	return true
}

// awaitAnswer reports whether the server has answered the subscription, after waiting as long as is worthwhile.
func (l *refreshLoop) awaitAnswer(ctx context.Context, s Session, ref subscriptionRef) bool {
	if l.fetchesAtOnce != nil && l.fetchesAtOnce(s) {
		return signal.IsClosed(ref.answered)
	}
	return signal.Wait(ctx, ref.answered, subscriptionWait)
}

// nextRound takes the pending changes. A notification shows that the subscription works.
func (l *refreshLoop) nextRound(why reason, s Session, ref subscriptionRef) round {
	r := round{reason: why, session: s, subscription: ref.subscription}
	r.pendingChanges = l.hub.observers.take(l.observer)
	if r.notifications > 0 {
		l.missedChange = false
		ref.missesChanges.Store(false)
	} else if l.missedChange {
		ref.missesChanges.Store(true)
	}
	if why == checked && (r.notifications > 0 || r.userAsked) {
		r.reason = woken
	}
	r.live = ref.liveness()
	return r
}

func (l *refreshLoop) runRound(ctx context.Context, r round) outcome {
	if ctx.Err() != nil {
		return outcome{stop: true}
	}
	start := time.Now()
	result := l.fetch(ctx, r)
	l.pacer.fetched(start, r.notifications, result.changed || r.userAsked)
	if result.err == nil {
		l.workedIn, l.failures = r.session, 0
	} else {
		l.failures++
		r.session.Failed(result.err, l.workedIn == r.session && l.failures > 1)
	}
	return result
}

// awaitReason waits until there is a reason to fetch again. There is none once the subscription or ctx has ended.
func (l *refreshLoop) awaitReason(
	ctx context.Context, ref subscriptionRef, lateAnswer <-chan struct{}, last outcome, took time.Duration,
) (why reason, found bool) {
	var due <-chan time.Time
	timed, queue := polled, l.pollQueue()
	if last.poll {
		due = time.After(pollAfter(l.pacer.unchanged, last.size, last.ttl, took))
	} else if last.mayCheck && !l.hub.inProcess {
		due = time.After(checkAfter(l.pacer.unchanged, last.size, last.ttl, took))
		timed = checked
		if l.background {
			queue = l.hub.queues.backgroundChecks
		}
	}
	var turn chan<- struct{} // nil until the time is due
	for {
		select {
		case <-l.observer.changed:
			if pause := l.pacer.pause(); pause > 0 {
				signal.Wait(ctx, l.observer.refreshNow, pause)
			}
			return woken, true
		case <-due:
			turn = queue.turn
		case turn <- struct{}{}:
			queue.startGap()
			return timed, true
		case <-lateAnswer:
			return answeredLate, true
		case <-ref.ctx.Done():
			return 0, false
		case <-ctx.Done():
			return 0, false
		}
	}
}

// takeSlot waits until a fetch may start, and reports whether ctx is still going.
func (l *refreshLoop) takeSlot(ctx context.Context) bool {
	if !l.background {
		return ctx.Err() == nil
	}
	select {
	case l.hub.queues.backgroundFetches <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (l *refreshLoop) freeSlot() {
	if l.background {
		<-l.hub.queues.backgroundFetches
	}
}
