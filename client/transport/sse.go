package transport

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/signal"
)

// sse is HTTP+SSE: one stream for all that the server says, and a POST for each of our messages.
type sse struct {
	http httpSession
	to   Receiver
	// ready is closed once streamURL and endpoint are set.
	ready     chan struct{}
	streamURL *url.URL
	endpoint  atomic.Pointer[url.URL]
}

// SSE is the Opener of HTTP+SSE.
func (h *HTTP) SSE(ctx context.Context, to Receiver) (Transport, error) {
	t := &sse{http: h.newSession(), to: to, ready: make(chan struct{})}
	go func() {
		defer crash.Guard()
		to.End(t.readStream(ctx))
	}()
	return t, nil
}

// readStream returns why the stream ended.
func (t *sse) readStream(ctx context.Context) error {
	response, err := t.http.do(ctx, http.MethodGet, t.http.address, http.Header{}, nil)
	if err != nil {
		return err
	}
	t.streamURL = response.Request.URL
	body := t.http.newBodyReader(t.to, 0)
	body.onEvent = t.takeEndpoint
	// A web page need not be read to its end.
	body.hasEnough = func() bool { return !signal.IsClosed(t.ready) && strings.HasPrefix(body.start, "<") }
	err = body.read(response)
	switch {
	case !signal.IsClosed(t.ready):
		return notMCP(response)
	case err != nil:
		return fmt.Errorf("the event stream broke: %w", err)
	}
	return errors.New("the server closed the event stream")
}

func (t *sse) takeEndpoint(event, data string) {
	data = lenient.Value(strings.TrimSpace(data)).Word() // Some servers encode every event's data as JSON.
	if event != "endpoint" {
		if signal.IsClosed(t.ready) || !strings.HasPrefix(data, "/") && !strings.HasPrefix(data, "http") {
			return
		}
		t.http.options.Deviations.Add(deviation.WrongEndpoint, "", "the endpoint came in an event of another name")
	}
	endpoint, err := t.streamURL.Parse(data)
	switch {
	case err != nil:
		t.to.End(errors.New("the server's message endpoint is not a valid URL"))
	case !sameOrigin(t.streamURL, endpoint):
		const format = "%w: it wants messages sent to another origin, %s://%s; if you trust that, connect to it"
		t.to.End(fmt.Errorf(format, ErrUnsafeAddress, endpoint.Scheme, endpoint.Host))
	case t.endpoint.Swap(endpoint) == nil:
		close(t.ready)
	}
}

func (t *sse) Send(ctx context.Context, message Outgoing) error {
	select {
	case <-t.ready:
	case <-ctx.Done():
		return ctx.Err()
	}
	err := t.post(ctx, t.endpoint.Load(), message)
	if message.Handshake && message.ID != 0 && Status(err) == http.StatusNotFound {
		err = t.postUnderPrefix(ctx, message, err)
	}
	switch {
	case IsUnreachable(err) && ctx.Err() == nil:
		t.to.End(err)
	case !message.Handshake && Status(err) != http.StatusBadRequest && meansSessionExpired(err):
		t.to.End(ErrSessionExpired)
	}
	return err
}

// postUnderPrefix tries the endpoint under each folder of the stream's path, since a server behind a proxy may not
// know the prefix under which it is mounted. err is the 404 of the endpoint as it was given.
func (t *sse) postUnderPrefix(ctx context.Context, message Outgoing, err error) error {
	given := t.endpoint.Load()
	prefix := path.Dir(path.Clean(t.streamURL.Path))
	for ; len(prefix) > 1 && Status(err) == http.StatusNotFound; prefix = path.Dir(prefix) {
		mounted := *given
		mounted.Path, mounted.RawPath = prefix+given.Path, ""
		// The reply, and so the next message, may come before this POST returns.
		t.endpoint.Store(&mounted)
		err = t.post(ctx, &mounted, message)
		if err == nil || ctx.Err() != nil {
			t.http.options.Deviations.Add(deviation.WrongEndpoint, "", "the message endpoint lacks the prefix", prefix)
			return err
		}
		t.endpoint.Store(given)
	}
	return err
}

func (t *sse) post(ctx context.Context, endpoint *url.URL, message Outgoing) error {
	header := http.Header{}
	if message.Protocol != "" {
		header.Set(mcp.HeaderProtocolVersion, message.Protocol)
	}
	if message.Handshake && message.Method == string(mcp.MethodServerDiscover) {
		// A legacy server that hangs at it, after its 202, would never read the next request on this connection.
		header.Set("Connection", "close")
	}
	response, err := t.http.do(ctx, http.MethodPost, endpoint, header, message.Body)
	if err != nil {
		return err
	}
	// Some servers answer here instead of on the stream.
	_ = t.http.newBodyReader(t.to, 0).read(response)
	return nil
}

func (t *sse) Stream(context.Context) Stream { return Stream{} }
func (t *sse) Observe(time.Time) Observation {
	return Observation{NotListening: !signal.IsClosed(t.ready)}
}
func (t *sse) Close() {}
