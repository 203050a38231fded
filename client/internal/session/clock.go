package session

import (
	"fmt"
	"time"
)

// How many timeouts a request may last while it reports progress, and while the server answers others.
const maxProgressTimeouts, maxQueueTimeouts = 10, 32

// clock is the timeout of one request. Progress restarts it. The time that the user takes over a question does not
// count, nor the time that the server spends on other requests: it may answer only one at a time.
type clock struct {
	session *Session
	limit   time.Duration
	timer   *time.Timer
	// started is when the request was sent, or last waited for the user.
	started     time.Time
	hasProgress bool
	// credited is the session's workTime that has already been allowed for.
	credited time.Duration
}

func (s *Session) startClock(limit time.Duration) clock {
	return clock{session: s, limit: limit, timer: time.NewTimer(limit), started: time.Now(), credited: s.timeWorked()}
}

func (s *Session) timeWorked() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.workTime
}

// progressLeft is how much longer progress can keep the request going.
func (c *clock) progressLeft() time.Duration {
	return maxProgressTimeouts*c.limit - time.Since(c.started)
}

func (c *clock) progressed() {
	c.hasProgress = true
	c.timer.Reset(min(c.limit, c.progressLeft()))
}

// extend is called when the timer has fired. It reports whether it has found a reason to set it again.
func (c *clock) extend() bool {
	if c.session.questions.askedWithin(c.limit) {
		c.started = time.Now()
		c.timer.Reset(c.limit)
		return true
	}
	if c.hasProgress && c.progressLeft() <= 0 || time.Since(c.started) > maxQueueTimeouts*c.limit {
		return false
	}
	worked := c.session.timeWorked()
	if worked == c.credited {
		return false
	}
	c.timer.Reset(worked - c.credited)
	c.credited = worked
	return true
}

// describe ends the sentence "no reply to METHOD".
func (c *clock) describe() string {
	if c.hasProgress && c.progressLeft() <= 0 {
		return fmt.Sprintf("in %v, only progress", maxProgressTimeouts*c.limit)
	}
	return fmt.Sprintf("in %v", c.limit)
}
