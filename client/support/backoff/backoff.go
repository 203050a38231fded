// Package backoff spaces out attempts to reach a server.
package backoff

import (
	"math/rand/v2"
	"time"
)

const (
	firstPause = 50 * time.Millisecond
	// A server that is down is tried every few seconds at first, and twice a minute after quickTries.
	longPause, longestPause = 3 * time.Second, 30 * time.Second
	quickTries              = 30
)

// How long a session or a stream must have lasted for the failures before it to be forgotten.
const (
	SteadySession = 2 * time.Second
	SteadyStream  = 300 * time.Millisecond
)

// Pauses gives pauses that grow, with jitter so that clients do not all return together. The zero value is ready.
type Pauses struct {
	// Tries counts the failures in a row.
	Tries int
}

// Next counts a failure, and returns the pause before the next attempt.
func (p *Pauses) Next() time.Duration {
	pause := min(firstPause<<min(p.Tries, 10), longPause)
	p.Tries++
	if p.Tries > quickTries {
		pause = longestPause
	}
	return pause/2 + rand.N(pause/2)
}

// After returns the pause before replacing something that lasted so long. There is none if it reached steady.
func (p *Pauses) After(lasted, steady time.Duration) time.Duration {
	if lasted >= steady {
		p.Tries = 0
		return 0
	}
	return p.Next()
}
