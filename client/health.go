package client

import (
	"context"
	"errors"
	"fmt"
	"time"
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
		if s.kind == InProcess || s.isBusy() {
			continue
		}
		if err := s.checkPulse(); err != nil && !s.isBusy() {
			s.end(err)
		}
	}
}

func (s *session) silentFor() time.Duration { return time.Since(time.Unix(0, s.heardAt.Load())) }

// isBusy reports whether a server that does one thing at a time has a reason
// to be silent. Each of these requests has its own deadline.
func (s *session) isBusy() bool {
	return len(s.running(func(c *call) bool { return isToolCall(c) || c.method == methodRead })) > 0
}

func (s *session) checkPulse() error {
	methods := []string{"ping"}
	if s.modern() {
		methods = []string{methodDiscover}
	} else if s.identity.Load().offers.Resources {
		methods = append(methods, resourceList.method) // not every server answers a ping
	}
	began := time.Now()
	var err error
	for _, method := range methods {
		_, err = s.ask(s.ctx, request{method: method, timeout: min(s.conn.timing.pulse, s.conn.options.Timeout)})
		if errors.Is(err, ErrNeedsLogin) {
			return err
		}
		if status, ok := errors.AsType[*statusError](err); err == nil || ok && status.status < 500 || s.silentFor() < time.Since(began) {
			return nil
		}
	}
	if errors.Is(err, ErrTimeout) {
		return errors.New("the server has stopped answering")
	}
	return fmt.Errorf("the server has stopped answering: %w", err)
}

const probeLimit = 2 * time.Second

// Probe tries what ordinary use avoids, so that Deviations can tell of it:
// a subscription to uri (if not empty), a resource that does not exist, and a
// method that the server does not know. The last may crash a faulty server, so
// Probe is for the end of a check.
func (c *Conn) Probe(ctx context.Context, uri string) error {
	s, err := c.current(ctx)
	if err != nil {
		return c.failure("", err)
	}
	if offers := s.identity.Load().offers; offers.Resources {
		if uri != "" && offers.Subscribe {
			held := s.hold(topic{uri: uri})[0]
			if !waitFor(ctx, held.feed.ready, probeLimit) && ctx.Err() == nil {
				c.deviate(unansweredRequest, uri, "a subscription", "is not answered")
			}
			held.release()
		}
		missing := uri + "mcpview-no-such-resource"
		if uri == "" {
			missing = "mcpview://no-such-resource"
		}
		_, err := s.ask(ctx, request{method: methodRead, params: params{URI: &missing}, timeout: probeLimit})
		if refusal, ok := errors.AsType[*RPCError](err); ok && !isUnknownMethod(err) {
			s.checkNotFoundCode(missing, refusal)
		}
	}
	if s.modern() {
		return nil
	}
	// Clients that prefer the modern era open with this one.
	const what = methodDiscover + ", like any unknown method,"
	_, err = s.ask(ctx, request{method: methodDiscover, timeout: probeLimit})
	_, refused := errors.AsType[*RPCError](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, ErrTimeout):
		c.deviate(unansweredRequest, "", what, "is not answered")
	case err != nil && !refused:
		c.deviate(mishandledUnknown, "", what, "fails:", err.Error())
	}
	return nil
}
