package client

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/mcpview/mcpview/client/support/crash"
)

// race starts each attempt when the one before has failed or had its head
// start. It returns the first success, or the most telling failure.
func race[T any](ctx context.Context, attempts []func(context.Context) (T, error), headStart time.Duration, discard func(T)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	ctx, cancel := context.WithCancel(ctx)
	outcomes := make(chan outcome, len(attempts))
	running, refusals := 0, 0
	defer func() {
		cancel()
		go func() {
			defer crash.Guard()
			for range running {
				if late := <-outcomes; late.err == nil {
					discard(late.value)
				}
			}
		}()
	}()
	var worst outcome
	for len(attempts) > 0 || running > 0 {
		var impatient <-chan time.Time
		if len(attempts) > 0 {
			go func(attempt func(context.Context) (T, error)) {
				defer crash.Guard()
				value, err := attempt(ctx)
				outcomes <- outcome{value, err}
			}(attempts[0])
			attempts, running, impatient = attempts[1:], running+1, time.After(headStart)
		}
		select {
		case <-impatient:
		case o := <-outcomes:
			if running--; o.err == nil {
				return o.value, nil
			}
			if worst.err == nil || telling(o.err) > telling(worst.err) {
				worst = o
			}
			// One refusal may be a legacy server's way with server/discover.
			if errors.Is(o.err, ErrNeedsLogin) {
				refusals++
			}
			if isUnreachable(o.err) || refusals == 2 {
				return o.value, o.err
			}
		}
	}
	return worst.value, worst.err
}

// telling ranks failures by how likely they are to be the real reason, rather
// than a server's answer to a transport or era that it does not have.
func telling(err error) int {
	status, isStatus := errors.AsType[*statusError](err)
	_, isRefusal := errors.AsType[*RPCError](err)
	switch {
	case errors.Is(err, errForeignEndpoint), errors.Is(err, errDowngrade), errors.Is(err, ErrTooLarge):
		return 7
	case errors.Is(err, ErrNeedsLogin):
		return 6
	case errors.Is(err, errNoCommonProtocol):
		return 5
	case isUnknownMethod(err), errors.Is(err, errOldTransport):
		return 0
	case isRefusal && !isStatus:
		return 4
	case isStatus && (status.status == http.StatusBadRequest || status.status == http.StatusNotFound || status.status == http.StatusMethodNotAllowed):
		return 1
	case errors.Is(err, errNotMCP):
		return 2
	}
	return 3
}
