package client

import (
	"math/rand/v2"
	"time"
)

// timing holds the intervals that tests shorten.
type timing struct {
	// poll is the first interval between polls, and slowestPoll the last.
	poll, slowestPoll time.Duration
	// silence is how long a server may say nothing before it is asked, and pulse how long it has to answer.
	silence, pulse time.Duration
	// check is the first interval between reads that test a subscription.
	check time.Duration
}

var defaultTiming = timing{poll: 2 * time.Second, slowestPoll: 20 * time.Second, silence: 8 * time.Second, pulse: 5 * time.Second, check: 10 * time.Second}

// pollAfter is the wait that follows a number of polls that found nothing new.
func (t timing) pollAfter(unchanged int, ttl time.Duration) time.Duration {
	wait := t.poll + t.poll*time.Duration(min(unchanged, 1000))/4
	wait = min(wait, t.slowestPoll)
	return max(wait, ttl) + rand.N(wait/10+1)
}

// checkBytesPerSecond bounds the traffic that testing one subscription causes.
const checkBytesPerSecond = 100_000

// checkAfter is the wait before something of this size is fetched only to test its subscription.
func (t timing) checkAfter(unchanged, size int, ttl time.Duration) time.Duration {
	wait := t.check + t.check*time.Duration(min(unchanged, 8))/4
	return max(wait, ttl, time.Duration(size/checkBytesPerSecond)*time.Second)
}

// pollQueue lets polls go one at a time, in order, with a gap after each.
type pollQueue struct {
	// turn is sent to by the poll that goes next, which then calls taken.
	turn chan struct{}
	gap  time.Duration
}

func newPollQueue(gap time.Duration) pollQueue { return pollQueue{make(chan struct{}, 1), gap} }

func (q pollQueue) taken() { time.AfterFunc(q.gap, func() { <-q.turn }) }

const (
	firstPause = 50 * time.Millisecond
	// A server that is down is tried every few seconds, and later twice a minute.
	longPause, longestPause = 3 * time.Second, 30 * time.Second
	eagerTries              = 30
	// How long a session or a stream must have lasted for earlier failures to be forgotten.
	steadySession, steadyStream = 2 * time.Second, 300 * time.Millisecond
)

// backoff spaces out attempts, with jitter so that clients do not return together.
type backoff struct{ tries int }

func (b *backoff) next() time.Duration {
	pause := min(firstPause<<min(b.tries, 10), longPause)
	if b.tries++; b.tries > eagerTries {
		pause = longestPause
	}
	return pause/2 + rand.N(pause/2)
}

// after is the pause before replacing something that lasted so long.
func (b *backoff) after(lasted, steady time.Duration) time.Duration {
	if lasted >= steady {
		b.tries = 0
		return 0
	}
	return b.next()
}

// pacer keeps the request rate modest however often a server announces
// changes, without delaying the occasional one.
type pacer struct {
	// gap is the average time between fetches, once a burst is used up.
	gap   time.Duration
	burst int
	// stormGap follows a fetch that stood for many notifications.
	stormGap time.Duration
	// idleGap is the longest pause after fetches that found nothing new.
	idleGap time.Duration

	unchanged int
	paidUntil time.Time
	notBefore time.Time
}

func newReadPacer() *pacer {
	return &pacer{gap: 25 * time.Millisecond, burst: 10, stormGap: 100 * time.Millisecond, idleGap: 500 * time.Millisecond}
}

func newListPacer() *pacer {
	return &pacer{gap: 250 * time.Millisecond, burst: 8, stormGap: 100 * time.Millisecond, idleGap: 2 * time.Second}
}

// fetched notes a fetch that began at start, in answer to a number of notifications.
func (p *pacer) fetched(start time.Time, notifications int, changed bool) {
	now := time.Now()
	if p.paidUntil.Before(start) {
		p.paidUntil = start
	}
	p.paidUntil = p.paidUntil.Add(p.gap)
	pause := p.paidUntil.Sub(now) - time.Duration(p.burst)*p.gap
	if notifications > 3 {
		pause = max(pause, p.stormGap)
	}
	if p.unchanged++; changed {
		p.unchanged = 0
	} else if p.unchanged > 1 {
		pause = max(pause, min(p.gap<<min(p.unchanged-2, 10), p.idleGap), 2*now.Sub(start))
	}
	p.notBefore = now.Add(pause)
}

func (p *pacer) pause() time.Duration { return time.Until(p.notBefore) }
