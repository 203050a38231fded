package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	mcpclient "github.com/mark3labs/mcp-go/client"
	mcptransport "github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// bridge is the transport under one mcp-go Client, which speaks one era. The
// Client writes the requests. Their results go to a sink, since it would reject
// a whole result for one odd field; it gets only the gist that it acts on.
type bridge struct {
	session *session
	client  *mcpclient.Client
	// protocol is the revision in effect; a legacy one is known only after initialize.
	protocol string
	// meta is the _meta of the Client's first request, for those that it has no method for.
	meta lenient.Value
}

func (s *session) newBridge(protocol string, era mcpclient.ClientOption) *bridge {
	b := &bridge{session: s, protocol: protocol}
	b.client = mcpclient.NewClient(b, era, mcpclient.WithDiscoverTimeout(-1), mcpclient.WithMaxInputRoundTrips(MaxInputRounds),
		mcpclient.WithElicitationHandler(respondent{s.conn}), mcpclient.WithRootsHandler(respondent{s.conn}))
	_ = b.client.Start(s.ctx) // only our Start could fail
	return b
}

// sink travels in the context of one call of the Client.
type sink struct {
	// request adjusts what the Client sends: its params replace those of the same name.
	request
	// reply and err are the outcome of the last round.
	reply  reply
	err    error
	rounds int
	turns  map[string]turn
}

type sinkKey struct{}

// invocation calls one method of the Client.
type invocation func(context.Context) error

func typed[Request, Result any](method func(context.Context, Request) (Result, error), request Request) invocation {
	return func(ctx context.Context) error {
		_, err := method(ctx, request)
		return err
	}
}

// ask runs an invocation, and returns the server's last reply as it came.
func (s *session) ask(ctx context.Context, invoke invocation, adjust request) (reply, error) {
	k := &sink{request: adjust}
	// The Client would declare all that it has a handler for.
	ctx = mcpclient.WithRequestClientCapabilities(context.WithValue(ctx, sinkKey{}, k), s.conn.capabilities())
	err := invoke(ctx)
	for errors.Is(err, mcpclient.ErrMaxInputRoundTripsExceeded) {
		if k.rounds > MaxInputRounds {
			return reply{asked: true}, fmt.Errorf("%w again and again; gave up after %d rounds", ErrNeedsInput, MaxInputRounds)
		}
		err = invoke(ctx) // the Client gives a server that asks for time only three rounds
	}
	if k.reply.asked = k.rounds > 1 || k.turns != nil; err != nil {
		err = cmp.Or(k.err, ctx.Err(), err) // ours have the server's data, and no preamble
	}
	return k.reply, err
}

// askRaw is ask for the methods that the Client lacks, and for listens, of which it keeps only one open.
func (s *session) askRaw(ctx context.Context, req request) (reply, error) {
	b := s.bridge()
	req.protocol, req.params = b.protocol, req.params.with("_meta", b.meta)
	req.header = headerOf(mcp.StandardHeaders(b.protocol, mcp.MCPMethod(req.method), req.params.appendTo(nil)))
	return s.exchange(ctx, req)
}

func headerOf(fields map[string]string) http.Header {
	header := make(http.Header, len(fields))
	for name, value := range fields {
		header.Set(name, value)
	}
	return header
}

// SendRequest implements mcptransport.Interface.
func (b *bridge) SendRequest(ctx context.Context, sent mcptransport.JSONRPCRequest) (*mcptransport.JSONRPCResponse, error) {
	k := ctx.Value(sinkKey{}).(*sink)
	if sent.Method == methodInitialize && b.protocol == ModernProtocol {
		return nil, errors.New("the legacy era has an attempt of its own")
	}
	req := k.request
	req.method, req.header, req.protocol, req.params = sent.Method, sent.Header, b.protocol, paramsOf(sent.Params)
	for _, patch := range k.params {
		req.params = req.params.with(patch.name, patch.value)
	}
	if k.reply.needsInput() {
		req.params = k.nextRound(ctx, req.params)
	}
	if b.protocol == ModernProtocol && b.meta == "" {
		b.meta = req.params.get("_meta")
	}

	k.rounds++
	response := &mcptransport.JSONRPCResponse{}
	if k.reply, k.err = b.session.exchange(ctx, req); k.err == nil {
		response.Result, k.err = b.gist(k, req)
	} else if hasCode(k.err, mcp.UNSUPPORTED_PROTOCOL_VERSION) {
		response.Error = &mcp.JSONRPCErrorDetails{Code: mcp.UNSUPPORTED_PROTOCOL_VERSION, Data: mcp.UnsupportedProtocolVersionData{Supported: supportedIn(k.err)}}
		return response, nil
	}
	return response, k.err
}

// gist is the least result that lets the Client go on.
func (b *bridge) gist(k *sink, req request) (result []byte, err error) {
	switch req.method {
	case methodInitialize:
		asked := req.params.get("protocolVersion")
		b.protocol, err = b.session.conn.agreedProtocol(asked.String(), k.reply)
		return []byte(`{"protocolVersion":` + asked + `}`), err // it would refuse a revision that it does not know
	case methodDiscover:
		return fmt.Appendf(nil, `{"capabilities":{},"supportedVersions":%s}`, encode(words(k.reply.get("supportedVersions")))), nil
	case methodRead, methodCall, methodPrompt:
		if k.reply.needsInput() {
			return k.questions()
		}
		return []byte(`{"contents":[],"content":[]}`), nil
	}
	return []byte(`{}`), nil
}

// SendNotification implements mcptransport.Interface, for the end of the legacy handshake. That must
// arrive before any request, but a server that refuses it, or answers it like a request and never ends, still works.
func (b *bridge) SendNotification(ctx context.Context, notification mcp.JSONRPCNotification) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	b.session.notify(ctx, b.protocol, notification.Method, nil)
	return nil
}

// SetRequestHandler implements mcptransport.BidirectionalInterface.
func (b *bridge) SetRequestHandler(handler mcptransport.RequestHandler) { b.session.answer = handler }

// SetProtocolVersion makes the Client leave cancelling to us: it would not cancel over legacy HTTP, or after a timeout.
func (*bridge) SetProtocolVersion(string) {}

// The session opens and closes its transport, and reads notifications leniently.

func (*bridge) Start(context.Context) error                          { return nil }
func (*bridge) Close() error                                         { return nil }
func (*bridge) GetSessionId() string                                 { return "" }
func (*bridge) SetNotificationHandler(func(mcp.JSONRPCNotification)) {}
