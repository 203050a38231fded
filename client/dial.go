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

// headStart is how long an attempt at a URL has to itself before the next is tried beside it.
const headStart = 600 * time.Millisecond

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
	s, err := race(ctx, attempts, headStart, (*session).close)
	if hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusMethodNotAllowed) {
		err = fmt.Errorf("%w; no MCP server answers at this path, which often ends in /mcp or /sse", err)
	}
	return s, err
}
