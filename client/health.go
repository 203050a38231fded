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

func (s *session) checkPulse() error {
	library := s.client()
	ping, list := library.Ping, typed(library.ListResourcesByPage, mcp.ListResourcesRequest{}) //nolint:staticcheck // for the legacy era
	switch {
	case s.modern():
		return s.pulse(typed(library.Discover, mcp.DiscoverRequest{}))
	case s.ignoresPings:
		return s.pulse(list)
	}
	err := s.pulse(ping)
	if !errors.Is(err, errSilent) || !s.identity.Load().offers.Resources {
		return err
	}
	// Not every server answers a ping. But if a new connection gets one through, the old ones are dead.
	if web := s.conn.web; web != nil {
		web.pool.CloseIdleConnections()
	}
	if s.pulse(list) != nil || s.pulse(ping) == nil {
		return err
	}
	s.ignoresPings = true
	return nil
}

// pulse takes any sign of life for an answer, a refusal too.
func (s *session) pulse(invoke invocation) error {
	began := time.Now()
	_, err := s.ask(s.ctx, invoke, request{timeout: min(s.conn.timing.pulse, s.conn.options.Timeout)})
	status, refused := errors.AsType[*statusError](err)
	switch {
	case errors.Is(err, ErrNeedsLogin):
		return err
	case err == nil || refused && !status.busy() || hasStatus(err, http.StatusTooManyRequests) || s.silentFor() < time.Since(began):
		return nil
	case errors.Is(err, ErrTimeout):
		return errSilent
	}
	return fmt.Errorf("%w: %w", errSilent, err)
}
