package session

import (
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/support/backoff"
	"github.com/mcpview/mcpview/client/transport"
)

// rateLimit holds back all requests of a connection after the server has refused one with HTTP 429. They pause
// together because many limiters also count the requests that they refuse.
type rateLimit struct {
	mu sync.Mutex
	// since is when the refusals began, and until is the end of the present pause.
	since, until time.Time
	pauses       backoff.Pauses
}

func (l *rateLimit) pause() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Until(l.until)
}

// shouldRepeat takes the outcome of a request. It gives up once nothing has got through for a whole timeout.
func (l *rateLimit) shouldRepeat(err error, timeout time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	refusal, refused := errors.AsType[*transport.StatusError](err)
	if !refused || refusal.Status != http.StatusTooManyRequests {
		if err == nil {
			l.since = time.Time{}
		}
		return false
	}
	now := time.Now()
	if l.since.IsZero() || now.Sub(l.until) > timeout {
		// The first two pauses would be too short for any limit to have passed.
		l.since, l.pauses = now, backoff.Pauses{Tries: 2}
	}
	if now.Sub(l.since) > timeout || refusal.RetryAfter > timeout {
		return false
	}
	if !now.Before(l.until) {
		l.until = now.Add(l.pauses.Next())
	}
	if asked := now.Add(refusal.RetryAfter); asked.After(l.until) {
		l.until = asked
	}
	return true
}
