package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// How long an attempt has to itself before the next is tried beside it.
const (
	httpHeadStart = 600 * time.Millisecond
	// A silent process is far more often starting up than ignoring initialize.
	channelHeadStart = 10 * time.Second
)

// dialWithin gives up sooner on a URL that used to answer, since an attempt
// made during an outage may hang although the server is back. Each failure
// allows more time, in case the server is only slow.
func (c *Conn) dialWithin(established bool, failures int) (*session, error) {
	if !established || c.target.URL == "" {
		return c.dial(c.ctx)
	}
	limit := min(c.timing.pulse*time.Duration(failures+1), c.options.Timeout)
	ctx, cancel := context.WithTimeout(c.ctx, limit)
	defer cancel()
	s, err := c.dial(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errSilent
	}
	return s, err
}

// dial opens a session with whatever transport and era the server has.
func (c *Conn) dial(ctx context.Context) (*session, error) {
	t := c.target
	switch {
	case t.Protocol != "" && !slices.Contains(Protocols, t.Protocol):
		return nil, fmt.Errorf("protocol revision %q is not known; use one of %s", t.Protocol, strings.Join(Protocols, ", "))
	case t.Embedded != nil:
		return c.dialChannel(ctx, c.openInProcess)
	case len(t.Command) > 0:
		return c.dialChannel(ctx, c.openStdio)
	case t.URL == "":
		return nil, errors.New("no URL or command is given")
	}
	if c.web == nil {
		var err error
		if c.web, err = newWeb(t, c.options.Version); err != nil {
			return nil, err
		}
	}
	return c.dialURL(ctx)
}

func (c *Conn) greetings(modernFirst bool) []greeting {
	switch {
	case c.target.Protocol == ModernProtocol:
		return []greeting{discover}
	case c.target.Protocol != "":
		return []greeting{initialize}
	case modernFirst:
		return []greeting{discover, initialize}
	}
	return []greeting{initialize, discover}
}

// dialChannel greets a server whose one channel carries everything. It begins
// with initialize: a modern server refuses that politely, whereas a legacy one
// may exit or hang at server/discover, which looks just like a slow start.
func (c *Conn) dialChannel(ctx context.Context, open func() (*session, error)) (*session, error) {
	s, err := open()
	if err != nil {
		return nil, err
	}
	var attempts []func(context.Context) (*identity, error)
	for _, greet := range c.greetings(false) {
		attempts = append(attempts, func(ctx context.Context) (*identity, error) { return greet(ctx, s) })
	}
	ctx, cancel := context.WithTimeoutCause(ctx, c.options.Timeout, ErrTimeout)
	defer cancel()
	id, err := race(ctx, attempts, min(channelHeadStart, c.options.Timeout/2), func(*identity) {})
	if err != nil {
		if errors.Is(context.Cause(ctx), ErrTimeout) {
			err = fmt.Errorf("%w in %v; if the server is only slow to start, raise --timeout", ErrTimeout, c.options.Timeout)
			if process, ok := s.transport.(*stdioTransport); ok {
				err = fmt.Errorf("%w. It is running%s", err, process.quote())
			}
		}
		s.close()
		return nil, err
	}
	s.identity.Store(id)
	return s, nil
}

func (c *Conn) dialURL(ctx context.Context) (*session, error) {
	var attempts []func(context.Context) (*session, error)
	last := c.Status()
	if c.target.Transport != SSE {
		for _, greet := range c.greetings(last.Protocol == "" || last.Protocol == ModernProtocol) {
			attempts = append(attempts, func(ctx context.Context) (*session, error) {
				s := c.openStreamable()
				id, err := greet(ctx, s)
				if err != nil {
					s.close()
					return nil, err
				}
				s.identity.Store(id)
				return s, nil
			})
		}
	}
	if c.target.Transport != StreamableHTTP {
		place := len(attempts)
		if last.Transport == SSE {
			place = 0
		}
		attempts = slices.Insert(attempts, place, func(ctx context.Context) (*session, error) {
			return c.dialChannel(ctx, func() (*session, error) { return c.openSSE(), nil })
		})
	}
	s, err := race(ctx, attempts, httpHeadStart, (*session).close)
	if hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusMethodNotAllowed) {
		err = fmt.Errorf("%w; no MCP server answers at this path, which often ends in /mcp or /sse", err)
	}
	return s, err
}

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
	case errors.Is(err, errForeignEndpoint), errors.Is(err, ErrTooLarge):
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
