package client

import (
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/internal/frame"
	"github.com/mcpview/mcpview/client/internal/lenient"
)

const (
	methodInitialize = "initialize"
	methodDiscover   = "server/discover"
	methodListen     = "subscriptions/listen"
	methodRead       = "resources/read"
	methodCall       = "tools/call"
	methodElicit     = "elicitation/create"
	methodCancelled  = "notifications/cancelled"
	metaPrefix       = "io.modelcontextprotocol/"
)

// request is something to ask of a server, on whichever session is current.
type request struct {
	method   string
	params   params
	progress func(Progress)
	// header is sent only in the modern era.
	header http.Header
	// timeout replaces the connection's, if set.
	timeout time.Duration
	// acknowledged makes it a listen, which has no deadline once that is called.
	acknowledged func(filter lenient.Value)
}

// params has the parameters of every method; those not set are not sent.
type params struct {
	ProtocolVersion string                    `json:"protocolVersion,omitzero"`
	Capabilities    jsontext.Value            `json:"capabilities,omitzero"`
	ClientInfo      *implementation           `json:"clientInfo,omitzero"`
	URI             *string                   `json:"uri,omitzero"`
	Name            string                    `json:"name,omitzero"`
	Cursor          jsontext.Value            `json:"cursor,omitzero"`
	Arguments       jsontext.Value            `json:"arguments,omitzero"`
	Ref             *completionRef            `json:"ref,omitzero"`
	Argument        *completionArgument       `json:"argument,omitzero"`
	Context         *completionContext        `json:"context,omitzero"`
	Notifications   map[string]jsontext.Value `json:"notifications,omitzero"`
	RequestID       int64                     `json:"requestId,omitzero"`
	InputResponses  map[string]jsontext.Value `json:"inputResponses,omitzero"`
	RequestState    jsontext.Value            `json:"requestState,omitzero"`
	Meta            meta                      `json:"_meta,omitzero"`
}

type meta struct {
	ProgressToken   int64           `json:"progressToken,omitzero"`
	ProtocolVersion string          `json:"io.modelcontextprotocol/protocolVersion,omitzero"`
	ClientInfo      *implementation `json:"io.modelcontextprotocol/clientInfo,omitzero"`
	Capabilities    jsontext.Value  `json:"io.modelcontextprotocol/clientCapabilities,omitzero"`
	LogLevel        string          `json:"io.modelcontextprotocol/logLevel,omitzero"`
}

type implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// envelope is any message that we send.
type envelope struct {
	JSONRPC string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id,omitzero"`
	Method  string         `json:"method,omitzero"`
	Params  *params        `json:"params,omitzero"`
	Result  jsontext.Value `json:"result,omitzero"`
	Error   *refusal       `json:"error,omitzero"`
}

type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// outgoing is a message on its way to a transport.
type outgoing struct {
	body   []byte
	method string
	// version is the protocol revision that it is written in, once there is one.
	version string
	// call is nil unless a reply is expected.
	call *call
}

// incoming is a message from a server.
type incoming struct {
	id, params lenient.Value
	method     string
	versioned  bool
	isReply    bool
	reply      reply
	err        *RPCError
}

// reply is the result of a request.
type reply struct {
	raw     lenient.Value
	members []member
	// typed replaces the JSON for an in-process listing or read.
	typed any
	size  int
}

type member struct {
	name  string
	value lenient.Value
}

func (r *reply) get(name string) lenient.Value {
	for _, m := range r.members {
		if m.name == name {
			return m.value
		}
	}
	return ""
}

// ttl is how long the server lets the result be kept, and whether it said so.
func (r *reply) ttl() (time.Duration, bool) {
	ms, given := r.get("ttlMs").Number()
	return time.Duration(min(max(ms, 0), 1e12)) * time.Millisecond, given
}

func scanReply(s *lenient.Scanner) (r reply) {
	start := s.Mark()
	for name := range s.Members() {
		r.members = append(r.members, member{name, s.Value()})
	}
	r.raw = s.Since(start)
	return r
}

// parseMessage reads as much of the envelope as there is, and reports whether it was whole.
func parseMessage(object frame.Object) (m incoming, whole bool) {
	s := lenient.Scan(object.Text, object.Spans...)
	for name := range s.Members() {
		switch name {
		case "jsonrpc":
			m.versioned = true
		case "id":
			m.id = s.Value()
		case "method":
			m.method = s.Value().String()
		case "params":
			m.params = s.Value()
		case "result":
			m.reply, m.isReply = scanReply(&s), true
		case "error":
			if value := s.Value(); !value.Absent() {
				m.err, m.isReply = parseRPCError(value), true
			}
		}
	}
	m.reply.size = len(object.Text)
	return m, !s.Broken() && !object.Cut
}

// isMessage tells JSON-RPC from a log line that happens to be JSON.
func (m *incoming) isMessage() bool {
	if m.versioned {
		return m.method != "" || m.isReply || !m.id.Absent()
	}
	return strings.HasPrefix(m.method, "notifications/") || !m.id.Absent() && (m.reply.raw != "" || m.err != nil && m.err.Code != 0)
}
