package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/lenient"
)

var errForeignEndpoint = errors.New("the server wants messages sent to another origin")

// sseTransport is HTTP+SSE: one stream for all that the server says, and a POST for each of our messages.
type sseTransport struct {
	sharedChannel
	session *session
	web     *web
	// ready is closed once endpoint and stream are set.
	ready    chan struct{}
	endpoint atomic.Pointer[url.URL]
	stream   *url.URL
}

func (c *Conn) openSSE() *session {
	s := c.newSession(SSE)
	t := &sseTransport{session: s, web: c.web, ready: make(chan struct{})}
	s.transport = t
	go func() {
		defer crash.Guard()
		s.end(t.listen())
	}()
	return s
}

func (t *sseTransport) listen() error {
	response, err := t.web.do(t.session.ctx, http.MethodGet, t.web.address, http.Header{}, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= 300 {
		return readStatusError(response)
	}
	t.stream = response.Request.URL
	b := &body{inbox: inbox{session: t.session}, event: t.event}
	b.enough = func() bool { return !isClosed(t.ready) && strings.HasPrefix(b.start, "<") }
	err = b.read(response)
	switch {
	case !isClosed(t.ready):
		return notMCP(response)
	case err != nil:
		return fmt.Errorf("the event stream broke: %w", err)
	}
	return errors.New("the server closed the event stream")
}

func (t *sseTransport) event(name, data string) {
	data = lenient.Value(strings.TrimSpace(data)).Word()
	if name != "endpoint" {
		if isClosed(t.ready) || !strings.HasPrefix(data, "/") && !strings.HasPrefix(data, "http") {
			return
		}
		t.session.conn.deviate(wrongEndpoint, "", "the endpoint came in an event of another name")
	}
	endpoint, err := t.stream.Parse(data)
	switch {
	case err != nil:
		t.session.end(errors.New("the server's message endpoint is not a valid URL"))
	case !sameOrigin(t.stream, endpoint):
		t.session.end(fmt.Errorf("%w, %s://%s, which is refused; if you trust it, connect to it by that name", errForeignEndpoint, endpoint.Scheme, endpoint.Host))
	case t.endpoint.Swap(endpoint) == nil:
		close(t.ready)
	}
}

func (t *sseTransport) send(ctx context.Context, out outgoing) error {
	select {
	case <-t.ready:
	case <-ctx.Done():
		return ctx.Err()
	}
	endpoint := t.endpoint.Load()
	err := t.post(ctx, endpoint, out)
	if out.call != nil && t.session.version() == "" {
		// A server behind a proxy may not know the prefix under which it is mounted.
		for prefix := path.Dir(path.Clean(t.stream.Path)); len(prefix) > 1 && hasStatus(err, http.StatusNotFound); prefix = path.Dir(prefix) {
			mounted := *endpoint
			mounted.Path, mounted.RawPath = prefix+endpoint.Path, ""
			t.endpoint.Store(&mounted)
			if err = t.post(ctx, &mounted, out); err == nil || ctx.Err() != nil {
				t.session.conn.deviate(wrongEndpoint, "", "the message endpoint lacks the prefix", prefix)
				return err
			}
			t.endpoint.Store(endpoint)
		}
	}
	status, refused := errors.AsType[*statusError](err)
	if isUnreachable(err) && ctx.Err() == nil {
		t.session.end(err)
	} else if refused && t.session.version() != "" && status.status != http.StatusBadRequest && status.forgotSession() {
		t.session.end(errSessionExpired)
	}
	return err
}

func (t *sseTransport) post(ctx context.Context, endpoint *url.URL, out outgoing) error {
	header := http.Header{}
	if out.protocol != "" {
		header.Set(mcp.HeaderProtocolVersion, out.protocol)
	}
	if out.method == methodDiscover && t.session.version() == "" {
		header.Set("Connection", "close") // a server that hangs at it, after its 202, would never read the next request
	}
	response, err := t.web.do(ctx, http.MethodPost, endpoint, header, out.body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= 300 {
		return readStatusError(response)
	}
	// Some servers answer here instead of on the stream.
	_ = (&body{inbox: inbox{session: t.session}}).read(response)
	return nil
}

func (t *sseTransport) starting() bool { return !isClosed(t.ready) }

func (t *sseTransport) close() {}
