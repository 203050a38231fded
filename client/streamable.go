package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	defaultRetry = 250 * time.Millisecond
	deleteLimit  = 300 * time.Millisecond
)

// streamableTransport is Streamable HTTP, in either era.
type streamableTransport struct {
	session *session
	web     *web

	mu      sync.Mutex
	address *url.URL
	id      string
	stream  *pushStream
	// endStream cancels the GET that is open.
	endStream context.CancelFunc
}

func (c *Conn) openStreamable() *session {
	s := c.newSession(StreamableHTTP)
	s.transport = &streamableTransport{session: s, web: c.web, address: c.web.address}
	return s
}

// do returns only a successful response. It ends the session if the server is gone or has forgotten it.
func (t *streamableTransport) do(ctx context.Context, method string, header http.Header, out outgoing) (*http.Response, error) {
	t.mu.Lock()
	address, id := t.address, t.id
	t.mu.Unlock()
	if id != "" {
		header.Set(mcp.HeaderSessionID, id)
	}
	if out.protocol != "" {
		header.Set(mcp.HeaderProtocolVersion, out.protocol)
	}
	response, err := t.web.do(ctx, method, address, header, out.body)
	if err != nil {
		if isUnreachable(err) && ctx.Err() == nil {
			t.session.end(err)
		}
		return nil, err
	}
	if response.StatusCode < 300 {
		return response, nil
	}
	defer response.Body.Close()
	failure := readStatusError(response)
	if id != "" && out.call != nil && failure.forgotSession() {
		t.session.end(fmt.Errorf("%w (%v)", errSessionExpired, failure.Error()))
	}
	return nil, failure
}

func (t *streamableTransport) send(ctx context.Context, out outgoing) error {
	header, c := http.Header{}, out.call
	if c != nil && c.header != nil {
		header = c.header
	}
	response, err := t.do(ctx, http.MethodPost, header, out)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if out.method == methodInitialize {
		t.mu.Lock()
		t.address, t.id = response.Request.URL, response.Header.Get(mcp.HeaderSessionID)
		t.mu.Unlock()
	}
	if c == nil {
		return nil
	}
	return t.receive(ctx, c, response)
}

var errOldTransport = errors.New("the server speaks HTTP+SSE; use --transport sse")

func (t *streamableTransport) receive(ctx context.Context, c *call, response *http.Response) error {
	s, kind := t.session, mediaType(response)
	b := &body{inbox: inbox{session: s, owner: c}, event: func(name, _ string) {
		if name == "endpoint" {
			c.settle(reply{}, errOldTransport)
		}
	}}
	err := b.read(response)
	isJSON := strings.HasPrefix(b.start, "{") || strings.HasPrefix(b.start, "[")
	switch {
	case isClosed(c.done):
		if want := map[bool]string{true: typeJSON, false: typeEvents}[isJSON]; c.err == nil && b.start != "" && kind != want {
			s.conn.deviate(wrongContentType, "", "a reply in "+want+" is labelled", cmp.Or(kind, "with nothing"))
		}
		return nil
	case b.events.LastID != "" && !s.modern():
		return t.resume(ctx, c, b)
	case response.StatusCode == http.StatusAccepted && s.version() != "" && !s.modern():
		t.pushes(ctx) // the reply may come on the GET stream
		return nil
	case err != nil:
		return fmt.Errorf("%w: %w", errInterrupted, err)
	case kind == typeEvents || s.version() != "" && (isJSON || b.start == ""):
		return errInterrupted
	}
	return notMCP(response)
}

// resume asks for the rest of a response that the server broke off. The request is not sent again.
func (t *streamableTransport) resume(ctx context.Context, c *call, b *body) error {
	b.enough = func() bool { return isClosed(c.done) }
	for !isClosed(c.done) && sleep(ctx, cmp.Or(b.events.Retry, defaultRetry)) {
		response, err := t.get(ctx, b)
		if err != nil {
			return fmt.Errorf("%w, and cannot be resumed: %v", errInterrupted, err.Error())
		}
		_ = b.read(response) // another break is resumed like the first
		_ = response.Body.Close()
	}
	return nil
}

func (t *streamableTransport) get(ctx context.Context, b *body) (*http.Response, error) {
	header := http.Header{}
	if b.events.LastID != "" {
		header.Set(mcp.HeaderLastEventID, b.events.LastID)
	}
	response, err := t.do(ctx, http.MethodGet, header, outgoing{protocol: t.session.version()})
	if err == nil && mediaType(response) != typeEvents {
		_ = response.Body.Close()
		return nil, notMCP(response)
	}
	return response, err
}

func (t *streamableTransport) close() {
	t.mu.Lock()
	id := t.id
	t.mu.Unlock()
	if id == "" || errors.Is(context.Cause(t.session.ctx), errSessionExpired) {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), deleteLimit)
	defer cancel()
	if response, err := t.do(ctx, http.MethodDelete, http.Header{}, outgoing{protocol: t.session.version()}); err == nil {
		_ = response.Body.Close()
	}
}
