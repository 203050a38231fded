package client

import (
	"context"
	"errors"
	"net/http"
	"time"
)

const (
	maxRetries    = 3
	maxRetryAfter = 10 * time.Second
)

// retry runs do on the current session, and again after a failure that a new
// session or a short wait may cure.
func (c *Conn) retry(ctx context.Context, do func(*session) error) error {
	for failures, broken := 0, false; ; failures++ {
		s, err := c.current(ctx)
		if err != nil {
			return err
		}
		err = do(s)
		status, _ := errors.AsType[*statusError](err)
		switch {
		case failures == maxRetries:
			return err
		case errors.Is(err, errSessionExpired), errors.Is(err, errRedialing):
		case isLost(err) || errors.Is(err, errInterrupted):
			if broken { // the request itself may be what kills the server
				return err
			}
			broken = true
		case isBusy(err) && status.status != http.StatusTooManyRequests && status.retryAfter <= maxRetryAfter:
			sleep(ctx, max(status.retryAfter, defaultRetry<<failures))
		default:
			return err
		}
	}
}
