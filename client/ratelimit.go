package client

import (
	"errors"
	"net/http"
	"sync"
	"time"
)

// rateLimit holds back all requests of a connection after the server has refused one with HTTP 429.
type rateLimit struct {
	mu sync.Mutex
	// since is when the refusals began, and until is the end of the present pause.
	since, until time.Time
	pauses       backoff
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
	status, refused := errors.AsType[*statusError](err)
	if !refused || status.status != http.StatusTooManyRequests {
		if err == nil {
			l.since = time.Time{}
		}
		return false
	}
	now := time.Now()
	if l.since.IsZero() || now.Sub(l.until) > timeout {
		l.since, l.pauses = now, backoff{tries: 2}
	}
	if now.Sub(l.since) > timeout || status.retryAfter > timeout {
		return false
	}
	if now.After(l.until) {
		l.until = now.Add(l.pauses.next())
	}
	if asked := now.Add(status.retryAfter); asked.After(l.until) {
		l.until = asked
	}
	return true
}
