package live

import (
	"context"
	"math/rand/v2"
	"time"
)

const (
	// The interval between polls starts at firstPoll, and grows while they find nothing new.
	firstPoll, slowestPoll = 2 * time.Second, 20 * time.Second
	// The same for the fetches that only check a quiet subscription.
	firstCheck, slowestCheck = 10 * time.Second, 30 * time.Second
	// idleBytesPerSecond bounds the traffic of polling or checking one resource or listing.
	idleBytesPerSecond = 100_000
	// maxBackgroundFetches bounds the fetches in flight for what is not on screen.
	maxBackgroundFetches = 16
)

// slowing is an interval that grows by a quarter of first with each fetch that found nothing new.
func slowing(first, slowest time.Duration, unchanged int) time.Duration {
	return min(first+first*time.Duration(min(unchanged, 1000))/4, slowest)
}

// timeForSize is how long fetching so many bytes must last, to keep to idleBytesPerSecond.
func timeForSize(size int) time.Duration { return time.Duration(size/idleBytesPerSecond) * time.Second }

// pollAfter is the wait before the next poll. What is large or slow to fetch is polled less often, and jitter keeps
// polls from bunching.
func pollAfter(unchanged, size int, ttl, took time.Duration) time.Duration {
	wait := slowing(firstPoll, slowestPoll, unchanged)
	return max(wait, ttl, 5*took, min(timeForSize(size), time.Minute)) + rand.N(wait/10)
}

// checkAfter is the wait before something of this size is fetched only to check its subscription.
func checkAfter(unchanged, size int, ttl, took time.Duration) time.Duration {
	return max(slowing(firstCheck, slowestCheck, unchanged), timeForSize(size), ttl, 20*took)
}

// queues keep all the polling of one server near 20 requests a second. What is on screen has its own share, so
// thousands of marked resources cannot delay it.
type queues struct {
	foreground, backgroundPolls, backgroundChecks pollQueue
	// backgroundFetches holds a value for each such fetch in flight.
	backgroundFetches chan struct{}
}

func newQueues() queues {
	return queues{
		foreground: newPollQueue(5), backgroundPolls: newPollQueue(15), backgroundChecks: newPollQueue(1),
		backgroundFetches: make(chan struct{}, maxBackgroundFetches),
	}
}

// pollQueue lets polls go one at a time, in order, with a gap after each. It is a channel rather than a token bucket
// so that a poll which stops waiting leaves no reserved time behind.
type pollQueue struct {
	// turn is sent to by the poll that goes next, which then calls startGap.
	turn chan struct{}
	gap  time.Duration
}

func newPollQueue(perSecond time.Duration) pollQueue {
	return pollQueue{turn: make(chan struct{}, 1), gap: time.Second / perSecond}
}

func (q pollQueue) startGap() { time.AfterFunc(q.gap, func() { <-q.turn }) }

// wait takes a turn, unless ctx ends first.
func (q pollQueue) wait(ctx context.Context) {
	select {
	case q.turn <- struct{}{}:
		q.startGap()
	case <-ctx.Done():
	}
}

// pacer keeps the request rate modest however often a server announces changes, without delaying an occasional one.
type pacer struct {
	// gap is the average time between fetches, once burst of them have gone without a pause.
	gap   time.Duration
	burst int
	// idleGap is the longest pause after fetches that found nothing new.
	idleGap time.Duration

	// unchanged counts the fetches in a row that found nothing new.
	unchanged int
	// budgetUntil moves on by gap with each fetch. Once it is more than burst gaps ahead, fetches pause.
	budgetUntil time.Time
	notBefore   time.Time
}

// A fetch that stood for more than manyNotifications is followed by a pause of busyGap.
const (
	manyNotifications = 3
	busyGap           = 100 * time.Millisecond
)

func newReadPacer() *pacer {
	return &pacer{gap: 25 * time.Millisecond, burst: 10, idleGap: 500 * time.Millisecond}
}

func newListPacer() *pacer {
	return &pacer{gap: 250 * time.Millisecond, burst: 8, idleGap: 2 * time.Second}
}

// fetched notes a fetch that began at start, in answer to a number of notifications.
func (p *pacer) fetched(start time.Time, notifications int, changed bool) {
	now := time.Now()
	if p.budgetUntil.Before(start) {
		p.budgetUntil = start
	}
	p.budgetUntil = p.budgetUntil.Add(p.gap)
	pause := p.budgetUntil.Sub(now) - time.Duration(p.burst)*p.gap
	if notifications > manyNotifications {
		pause = max(pause, busyGap)
	}
	p.unchanged++
	if changed {
		p.unchanged = 0
	}
	// Some servers announce a change whenever they are read or listed.
	if p.unchanged > 1 {
		pause = max(pause, min(p.gap<<min(p.unchanged-2, 10), p.idleGap), 2*now.Sub(start))
	}
	p.notBefore = now.Add(pause)
}

func (p *pacer) pause() time.Duration { return time.Until(p.notBefore) }
