package embeddedserver

import (
	"context"
	stdjson "encoding/json"
	"io"
	"log/slog"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/bulk"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// A replayed server must send its entries and contents as they were stored. mcp-go's types would drop the members that
// they do not know, and it has no place for the methods of extensions. So each transport asks Answer first, and
// leaves mcp-go the handshake, subscriptions and all that is malformed.

// Replay has the results of a stored server. Its methods are called concurrently.
type Replay interface {
	Snapshot() *resource.Snapshot
	// Result returns the members of a result, or a refusal. Both are nil for a method that it does not answer.
	Result(method string, params lenient.Value) (lenient.Object, *resource.RPCError)
	io.Closer
}

// takeIdentity makes the server introduce itself as the stored one did.
func (s *Server) takeIdentity(stored *resource.Snapshot, hooks *server.Hooks) []server.ServerOption {
	s.name = stored.Name
	if !stored.Local {
		s.version = stored.Version
	}
	settings := []server.ServerOption{server.WithInstructions(stored.Instructions)}
	declared := lenient.Value(stored.Capabilities)
	has := func(name string) bool {
		return !declared.IsObject() || !declared.Get(name).Absent() && declared.Get(name) != "false"
	}
	// A client that can subscribe to what never changes does not poll it.
	if has("tools") {
		settings = append(settings, server.WithToolCapabilities(true))
	}
	if has("prompts") {
		settings = append(settings, server.WithPromptCapabilities(true))
	}
	if extensions := wireMeta(jsontext.Value(declared.Get("extensions"))); len(extensions) > 0 {
		delete(extensions, protocolMetaPrefix+"tasks")
		settings = append(settings, server.WithExtensions(extensions))
	}
	limit := func(capabilities *mcp.ServerCapabilities) {
		capabilities.Completions = nil
		if !has("resources") {
			capabilities.Resources = nil
		}
	}
	hooks.AddAfterInitialize(func(_ context.Context, _ any, _ *mcp.InitializeRequest, result *mcp.InitializeResult) {
		limit(&result.Capabilities)
	})
	hooks.AddAfterDiscover(func(_ context.Context, _ any, _ *mcp.DiscoverRequest, result *mcp.DiscoverResult) {
		limit(&result.Capabilities)
	})
	return settings
}

const protocolMetaPrefix = "io.modelcontextprotocol/"

// Answer returns the reply to a request that Options.Replay answers, and "" for any other message.
func (s *Server) Answer(ctx context.Context, message []byte) string {
	if s.options.Replay == nil || !jsontext.Value(message).IsValid() {
		return ""
	}
	request := lenient.Value(message).Object()
	id, method, params := request.Get("id"), request.Get("method").String(), request.Get("params")
	protocol := params.Get("_meta", protocolMetaPrefix+"protocolVersion").String()
	if _, isNumber := id.Number(); !isNumber && !id.IsString() ||
		protocol != "" && !slices.Contains(resource.Protocols, protocol) {
		return ""
	}
	result, refusal := s.options.Replay.Result(method, params)
	if result == nil && refusal == nil {
		return ""
	}
	isModern := protocol == resource.ModernProtocol
	var subject []slog.Attr
	for _, name := range []string{"uri", "name"} {
		if value, isGiven := params.Get(name).Text(); isGiven {
			subject = append(subject, slog.String(name, value))
		}
	}
	if refusal != nil {
		s.logAccess(ctx, method, refusal, subject...)
		return `{"jsonrpc":"2.0","id":` + string(id) + `,"error":` + string(wireRefusal(*refusal, isModern)) + "}"
	}
	s.logAccess(ctx, method, nil, subject...)
	if isModern {
		result = s.withModernMembers(result)
	}
	reply := result.AppendTo([]byte(`{"jsonrpc":"2.0","id":` + id + `,"result":`))
	return bulk.String(append(reply, '}'))
}

func wireRefusal(refusal resource.RPCError, isModern bool) lenient.Value {
	if refusal.Code == resource.CodeResourceNotFound && isModern {
		refusal.Code = resource.CodeInvalidParams
	}
	return lenient.Encode(struct {
		Code    int            `json:"code"`
		Message string         `json:"message"`
		Data    jsontext.Value `json:"data,omitzero"`
	}(refusal))
}

// withModernMembers adds what the modern era requires of a result that may be cached.
func (s *Server) withModernMembers(result lenient.Object) lenient.Object {
	info := lenient.Object{
		{Name: "name", Value: lenient.Quote(s.name)}, {Name: "version", Value: lenient.Quote(s.version)},
	}
	meta := result.Get("_meta").Object().With(protocolMetaPrefix+"serverInfo", info.Value())
	return append(result.With("_meta", meta.Value()), lenient.Object{
		{Name: "resultType", Value: `"complete"`}, {Name: "ttlMs", Value: "0"},
		{Name: "cacheScope", Value: `"private"`},
	}...)
}

// replySender sends the reply to an HTTP request.
type replySender func(w http.ResponseWriter, r *http.Request, reply string)

// withReplay passes on to next the requests that Answer leaves alone.
func (s *Server) withReplay(next http.Handler, send replySender) http.Handler {
	if s.options.Replay == nil {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if reply := s.Answer(r.Context(), peekBody(r)); reply != "" {
			send(w, r, reply)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func replyInResponse(w http.ResponseWriter, _ *http.Request, reply string) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, reply) // It fails only if the client has left.
}

func (t *sseTransport) replyOnStream(w http.ResponseWriter, r *http.Request, reply string) {
	if err := t.server.SendEventToSession(r.URL.Query().Get("sessionId"), stdjson.RawMessage(reply)); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.WriteHeader(http.StatusAccepted)
}
