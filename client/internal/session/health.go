package session

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

const (
	// quietLimit is how long a remote server may say nothing before it is checked.
	quietLimit = 8 * time.Second
	// healthLimit is how long a server has to answer a check.
	healthLimit = 5 * time.Second
)

var (
	errSilent   = errors.New("the server has stopped answering")
	errRefusing = errors.New("the server refuses the session's requests")
)

// KeepAlive returns when the session ends, and ends it if the server stops answering. A remote server is checked
// after a silence, while something is followed. A local one is checked only when a request has gone unanswered.
func (s *Session) KeepAlive() {
	var tick <-chan time.Time
	if s.isRemote() {
		ticker := time.NewTicker(quietLimit / 2)
		defer ticker.Stop()
		tick = ticker.C
	}
	checker := healthChecker{session: s}
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-s.checkHealth:
		case <-tick:
			if !s.options.IsFollowing() || s.silentFor() < quietLimit {
				continue
			}
		}
		if s.kind == transport.InProcess || s.mayBeBusy() {
			continue
		}
		if err := checker.check(); err != nil && !s.mayBeBusy() {
			s.dialer.slowServer.Store(len(s.running((*call).isWork)) > 0)
			s.end(err)
		}
	}
}

// Failed tells the session that a fetch for a follower failed. If that may mean an expired session, the server is
// checked. again says that the fetch used to work in this session and has now failed twice, which ends it.
func (s *Session) Failed(err error, again bool) {
	switch {
	case !s.mayHaveExpired(err):
	case again && !s.mayBeBusy():
		s.end(fmt.Errorf("%w: %w", errRefusing, err))
	default:
		s.checkHealth.Notify()
	}
}

// mayHaveExpired recognises the many refusals that servers and gateways give for a session that is gone.
func (s *Session) mayHaveExpired(err error) bool {
	hasOtherMeaning := errors.Is(err, resource.ErrNotFound) || errors.Is(err, resource.ErrNeedsLogin) ||
		isUnknownMethod(err) || transport.IsBusy(err)
	if !s.isRemote() || hasOtherMeaning {
		return false
	}
	refusal, refused := errors.AsType[*resource.RPCError](err)
	return transport.Status(err) != 0 || refused && strings.Contains(strings.ToLower(refusal.Message), "session")
}

func (s *Session) silentFor() time.Duration { return time.Since(time.Unix(0, s.heardAt.Load())) }

// mayBeBusy reports whether a server that does one thing at a time has a reason to be silent. A tool call is always
// one. For a remote server, a request that can be repeated is one only after reconnecting has once not helped.
func (s *Session) mayBeBusy() bool {
	if s.kind == transport.Stdio || s.dialer.slowServer.Load() {
		return len(s.running((*call).isWork)) > 0
	}
	return len(s.running((*call).isToolCall)) > 0
}

// healthChecker chooses the request that shows whether a server is alive.
type healthChecker struct {
	session *Session
	// ignoresPings is set once the server has answered a listing but not a ping.
	ignoresPings bool
}

func (h *healthChecker) check() error {
	s, list := h.session, offeredList(h.session.Identity().Offers)
	switch {
	case s.modern():
		return s.checkAlive(methodDiscover, healthLimit)
	case h.ignoresPings:
		return s.checkAlive(list, healthLimit)
	}
	err := s.checkAlive(methodPing, healthLimit)
	switch {
	case list == "" && errors.Is(err, errRefusing):
		return nil // There is nothing else to ask, and nothing to follow.
	case list == "":
		return err
	}
	// Not every server answers a ping, and a gateway may pass only some methods.
	switch {
	case errors.Is(err, errRefusing):
		h.ignoresPings = s.checkAlive(list, healthLimit) == nil
	case errors.Is(err, errSilent):
		// If a ping gets through on a new connection, then it was the old ones that died.
		s.dialer.closeIdleConnections()
		h.ignoresPings = s.checkAlive(list, healthLimit) == nil && s.checkAlive(methodPing, healthLimit) != nil
	}
	if h.ignoresPings {
		return nil
	}
	return err
}

// offeredList is a listing method that the server has, or empty.
func offeredList(offers resource.Offers) string {
	switch {
	case offers.Resources:
		return decode.Resources.Method
	case offers.Tools:
		return decode.Tools.Method
	case offers.Prompts:
		return decode.Prompts.Method
	}
	return ""
}

// checkAlive sends a request with no params. Any message that comes meanwhile is a sign of life, even a refusal.
func (s *Session) checkAlive(method string, limit time.Duration) error {
	began := time.Now()
	_, err := s.exchange(s.ctx, request{method: method, timeout: min(limit, s.options.Timeout)})
	waited := time.Since(began)
	if errors.Is(err, resource.ErrTimeout) {
		waited /= 2 // What came at the start may have been the last message before a stall.
	}
	status := transport.Status(err)
	_, refused := errors.AsType[*resource.RPCError](err)
	switch {
	case errors.Is(err, resource.ErrNeedsLogin):
		return err
	case s.mayHaveExpired(err):
		return fmt.Errorf("%w: %w", errRefusing, err)
	case err == nil, status == http.StatusTooManyRequests, status != 0 && !transport.IsBusy(err):
		return nil
	case refused && status == 0, s.silentFor() < waited:
		return nil
	case errors.Is(err, resource.ErrTimeout):
		return errSilent
	}
	return fmt.Errorf("%w: %w", errSilent, err)
}
