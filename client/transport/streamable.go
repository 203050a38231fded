package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/signal"
)

const (
	// resumePause is the wait before a broken response is resumed, if the server has named none.
	resumePause = 250 * time.Millisecond
	// deleteLimit is how long Close waits for the server to forget the session.
	deleteLimit = 300 * time.Millisecond
)

// streamable is Streamable HTTP: a POST for each message, with the reply in its response. The legacy era adds a
// session id, and a GET stream for what the server sends unasked.
type streamable struct {
	http httpSession
	to   Receiver
	ctx  context.Context

	mu sync.Mutex
	// address is where initialize arrived after any redirects, and sessionID what it was answered with.
	address   *url.URL
	sessionID string
	// protocol is that of the last message sent, for the requests that carry none.
	protocol string
	// stream is nil until the GET stream is first asked for.
	stream *streamAttempt
}

// Streamable is the Opener of Streamable HTTP, in either era.
func (h *HTTP) Streamable(ctx context.Context, to Receiver) (Transport, error) {
	return &streamable{http: h.newSession(), to: to, ctx: ctx, address: h.address}, nil
}

// do adds the session's headers. It ends the session if the server is gone or has forgotten it.
func (t *streamable) do(ctx context.Context, method string, message Outgoing) (*http.Response, error) {
	t.mu.Lock()
	t.protocol = cmp.Or(message.Protocol, t.protocol)
	address, sessionID, protocol := t.address, t.sessionID, t.protocol
	t.mu.Unlock()
	header := message.Header
	if header == nil {
		header = http.Header{}
	}
	if sessionID != "" {
		header.Set(mcp.HeaderSessionID, sessionID)
	}
	if protocol != "" {
		header.Set(mcp.HeaderProtocolVersion, protocol)
	}
	response, err := t.http.do(ctx, method, address, header, message.Body)
	switch {
	case IsUnreachable(err) && ctx.Err() == nil:
		t.to.End(err)
	case sessionID != "" && message.ID != 0 && meansSessionExpired(err):
		// The status is not wrapped, or its JSON-RPC error would pass for the answer to every waiting request.
		t.to.End(fmt.Errorf("%w (%s)", ErrSessionExpired, err.Error()))
	}
	return response, err
}

func (t *streamable) Send(ctx context.Context, message Outgoing) error {
	if message.Method == string(mcp.MethodNotificationInitialized) {
		sent := make(chan struct{})
		defer close(sent)
		t.openStreamEarly(message.Protocol, sent)
	}
	response, err := t.do(ctx, http.MethodPost, message)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if message.Method == string(mcp.MethodInitialize) {
		t.mu.Lock()
		t.address, t.sessionID = response.Request.URL, response.Header.Get(mcp.HeaderSessionID)
		t.mu.Unlock()
	}
	if message.ID == 0 {
		return nil
	}
	return t.readReply(ctx, message, response)
}

// readReply returns an error if the response did not have the reply, and it cannot come another way.
func (t *streamable) readReply(ctx context.Context, request Outgoing, response *http.Response) error {
	body, sawEndpoint := t.http.newBodyReader(t.to, request.ID), false
	body.onEvent = func(name, _ string) { sawEndpoint = sawEndpoint || name == "endpoint" }
	body.hasEnough = func() bool { return sawEndpoint }
	err := body.read(response)

	label, legacy := mediaType(response), request.Protocol != resource.ModernProtocol
	switch {
	case signal.IsClosed(request.Answered):
		t.checkLabel(label, body)
		return nil
	case sawEndpoint: // Some HTTP+SSE servers open their stream for any method.
		return resource.ErrWrongTransport
	case legacy && body.events.LastID != "":
		return t.resume(ctx, request, body)
	case legacy && !request.Handshake && response.StatusCode == http.StatusAccepted:
		t.Stream(ctx) // Some servers send the reply on the GET stream.
		return nil
	case err != nil:
		return fmt.Errorf("%w: %w", resource.ErrInterrupted, err)
	case label == typeEvents, !request.Handshake && (body.isJSON() || body.start == ""):
		return resource.ErrInterrupted
	}
	return notMCP(response)
}

func (t *streamable) checkLabel(label string, body *bodyReader) {
	actual := typeEvents
	if body.isJSON() {
		actual = typeJSON
	}
	if body.start != "" && label != actual {
		aspect := "a reply in " + actual + " is labelled"
		t.http.options.Deviations.Add(deviation.WrongContentType, "", aspect, cmp.Or(label, "with nothing"))
	}
}

// resume asks for the rest of a response that the server broke off. The request is not sent again.
func (t *streamable) resume(ctx context.Context, request Outgoing, body *bodyReader) error {
	body.hasEnough = func() bool { return signal.IsClosed(request.Answered) }
	for !body.hasEnough() && signal.Sleep(ctx, cmp.Or(body.events.Retry, resumePause)) {
		response, err := t.get(ctx, body.events.LastID)
		if err != nil {
			// The cause is not wrapped, or a busy status would have the request sent again.
			return fmt.Errorf("%w, and cannot be resumed: %s", resource.ErrInterrupted, err.Error())
		}
		_ = body.read(response) // Another break is resumed like the first.
	}
	return nil
}

// get opens an event stream, after the event with lastID if that is not empty.
func (t *streamable) get(ctx context.Context, lastID string) (*http.Response, error) {
	header := http.Header{}
	if lastID != "" {
		header.Set(mcp.HeaderLastEventID, lastID)
	}
	response, err := t.do(ctx, http.MethodGet, Outgoing{Header: header})
	if err == nil && mediaType(response) != typeEvents {
		_ = response.Body.Close()
		return nil, notMCP(response)
	}
	return response, err
}

func (t *streamable) Observe(time.Time) Observation { return Observation{} }

func (t *streamable) Close() {
	t.mu.Lock()
	sessionID := t.sessionID
	t.mu.Unlock()
	if sessionID == "" || errors.Is(context.Cause(t.ctx), ErrSessionExpired) {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), deleteLimit)
	defer cancel()
	if response, err := t.do(ctx, http.MethodDelete, Outgoing{}); err == nil {
		_ = response.Body.Close()
	}
}
