package client

import (
	"context"
	"errors"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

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
			held := s.hold(false, topic{uri: uri})[0]
			if !waitFor(ctx, held.feed.ready, probeLimit) && ctx.Err() == nil {
				c.deviate(unansweredRequest, uri, "a subscription", "is not answered")
			}
			held.release()
		}
		missing := uri + "-no-such-resource"
		if uri == "" {
			missing = "mcpview://no-such-resource"
		}
		_, err := s.ask(ctx, s.readResource(missing), request{timeout: probeLimit})
		if refusal, ok := errors.AsType[*RPCError](err); ok && !isUnknownMethod(err) {
			s.checkNotFoundCode(missing, refusal)
		}
	}
	if s.modern() {
		return nil
	}
	// Clients that prefer the modern era open with this one.
	const what = methodDiscover + ", like any unknown method,"
	_, err = s.ask(ctx, typed(s.client().Discover, mcp.DiscoverRequest{}), request{timeout: probeLimit})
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
