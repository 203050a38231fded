package client

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport"
)

const (
	maxRetries = 3
	// A gateway that cannot reach its server is given firstBusyPause, doubled each time, or up to maxRetryAfter.
	firstBusyPause, maxRetryAfter = 250 * time.Millisecond, 10 * time.Second
)

// retry runs do on the current session, and again after a failure that a new session or a short wait may cure. A
// rate limit is not one: the session has waited that out already.
func retry[T any](ctx context.Context, c *Conn, do func(*session.Session) (T, error)) (result T, err error) {
	for failures, wasCutOff := 0, false; ; failures++ {
		s, err := c.awaitSession(ctx, nil)
		if err != nil {
			return result, err
		}
		result, err = do(s)
		refusal, _ := errors.AsType[*transport.StatusError](err)
		switch {
		case failures == maxRetries:
			return result, err
		case errors.Is(err, transport.ErrSessionExpired), errors.Is(err, errRestarted):
		case wasInterrupted(err) && !wasCutOff: // Only once, since the request itself may be what kills the server.
			wasCutOff = true
		case wasInterrupted(err):
			return result, err
		case transport.IsBusy(err) && refusal.Status != http.StatusTooManyRequests &&
			refusal.RetryAfter <= maxRetryAfter:
			signal.Sleep(ctx, max(refusal.RetryAfter, firstBusyPause<<failures))
		default:
			return result, err
		}
	}
}

// wasInterrupted reports a failure after which the server may or may not have carried out the request.
func wasInterrupted(err error) bool {
	return session.IsLost(err) || errors.Is(err, resource.ErrInterrupted)
}
