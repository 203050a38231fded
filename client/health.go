package client

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// keepAlive returns when the session ends, and ends it if the server stops
// answering. A remote server is asked after a silence, while something is
// followed; a local one only when a request has gone unanswered.
func (s *session) keepAlive() {
	var tick <-chan time.Time
	if s.conn.target.URL != "" {
		ticker := time.NewTicker(s.conn.timing.silence / 2)
		defer ticker.Stop()
		tick = ticker.C
	}
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-s.doubt:
		case <-tick:
			if s.conn.watchers.none() || s.silentFor() < s.conn.timing.silence {
				continue
			}
		}
		if s.kind == InProcess || s.isExcused() {
			continue
		}
		if err := s.checkPulse(); err != nil && !s.isExcused() {
			s.conn.patient = s.isWorking()
			s.end(err)
		}
	}
}

func (s *session) silentFor() time.Duration { return time.Since(time.Unix(0, s.heardAt.Load())) }

func (s *session) isWorking() bool {
	return len(s.running(func(c *call) bool { return !isListen(c) })) > 0
}

// isExcused reports whether a server that does one thing at a time has a
// reason to be silent. Requests that can be repeated count as one only after
// a first reconnection did not help.
func (s *session) isExcused() bool {
	return len(s.running(isToolCall)) > 0 || (s.conn.patient || s.kind == Stdio) && s.isWorking()
}

func (s *session) ping() invocation {
	return s.client().Ping //nolint:staticcheck // deprecated only in the modern era
}

func (s *session) checkPulse() error {
	limit, list := s.conn.timing.pulse, typed(s.client().ListResourcesByPage, mcp.ListResourcesRequest{})
	switch {
	case s.modern():
		return s.pulse(typed(s.client().Discover, mcp.DiscoverRequest{}), limit)
	case s.ignoresPings:
		return s.pulse(list, limit)
	}
	err := s.pulse(s.ping(), limit)
	if errors.Is(err, errRefusing) && s.identity.Load().offers.Resources && s.pulse(list, limit) == nil {
		s.ignoresPings = true // a gateway may pass only some methods
		return nil
	}
	if !errors.Is(err, errSilent) || !s.identity.Load().offers.Resources {
		return err
	}
	// Not every server answers a ping. But if a new connection gets one through, the old ones are dead.
	if web := s.conn.web; web != nil {
		web.pool.CloseIdleConnections()
	}
	if s.pulse(list, limit) != nil || s.pulse(s.ping(), limit) == nil {
		return err
	}
	s.ignoresPings = true
	return nil
}

// pulse takes any sign of life for an answer, a refusal too.
func (s *session) pulse(invoke invocation, limit time.Duration) error {
	began := time.Now()
	_, err := s.ask(s.ctx, invoke, request{timeout: min(limit, s.conn.options.Timeout)})
	waited := time.Since(began)
	if errors.Is(err, ErrTimeout) {
		waited /= 2 // what came at the start may have been the last thing before a stall
	}
	status, refused := errors.AsType[*statusError](err)
	switch {
	case errors.Is(err, ErrNeedsLogin):
		return err
	case s.conn.target.URL != "" && mayBeExpiredSession(err):
		return fmt.Errorf("%w: %w", errRefusing, err)
	case err == nil || refused && !status.busy() || hasStatus(err, http.StatusTooManyRequests) || s.silentFor() < waited:
		return nil
	case errors.Is(err, ErrTimeout):
		return errSilent
	}
	return fmt.Errorf("%w: %w", errSilent, err)
}
