package session

import (
	"cmp"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/transport"
)

const (
	methodInitialize  = "initialize"
	methodInitialized = "notifications/initialized"
	methodDiscover    = "server/discover"
	methodPing        = "ping"
	methodRead        = "resources/read"
	methodSubscribe   = "resources/subscribe"
	methodUnsubscribe = "resources/unsubscribe"
	methodListen      = "subscriptions/listen"
	methodCall        = "tools/call"
	methodPrompt      = "prompts/get"
	methodComplete    = "completion/complete"
	methodElicit      = "elicitation/create"
	methodRoots       = "roots/list"
	methodSetLevel    = "logging/setLevel"
	methodSkill       = "skills/get"
	methodCancelled   = "notifications/cancelled"
)

// request is something to ask of a server, and how to wait for the reply.
type request struct {
	method string
	params lenient.Object
	// uris are those of a direct read.
	uris []string
	// header has the HTTP headers that repeat a tool's arguments.
	header map[string]string
	// protocol is the revision to write it in, during the handshake. After that it is the session's.
	protocol string

	// timeout replaces the connection's. Such a request is sent only once, and its silence starts no health check.
	timeout time.Duration
	// onProgress, if set, asks for progress reports. It runs on the caller's goroutine.
	onProgress func(resource.Progress)
	// onGranted makes it a listen, which has no deadline once the server has acknowledged it.
	onGranted func(filter lenient.Value)
	// marks, if set, hears of the questions that a legacy server asks meanwhile.
	marks *questionMarks
}

// param starts the params of a request with a member that is a string.
func param(name, text string) lenient.Object { return lenient.Object{}.With(name, lenient.Quote(text)) }

func (o *Options) clientInfo() lenient.Value {
	return param("name", "mcpview").With("version", lenient.Quote(o.Version)).Value()
}

// capabilities declares only what can be answered. Apps are declared so that a server shows what it shows a real host.
func (o *Options) capabilities(modern bool) lenient.Value {
	var declared lenient.Object
	if o.Input != nil {
		declared = declared.With("elicitation", `{"form":{},"url":{}}`)
	}
	if len(o.Roots) > 0 {
		declared = declared.With("roots", `{}`)
	}
	extensions := lenient.Object{
		{Name: decode.AppsExtension, Value: `{"mimeTypes":["` + resource.AppPageType + `"]}`},
		{Name: decode.SkillsExtension, Value: `{}`},
	}
	if modern {
		extensions = extensions.With(decode.TasksExtension, `{}`)
	}
	return declared.With("extensions", extensions.Value()).Value()
}

// rootsResult answers roots/list. Some servers ask although no roots are declared.
func (o *Options) rootsResult() lenient.Value {
	type root struct {
		URI  string `json:"uri"`
		Name string `json:"name"`
	}
	roots := make([]root, len(o.Roots))
	for i, folder := range o.Roots {
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}
		roots[i] = root{address.String(), filepath.Base(folder)}
	}
	return lenient.Object{}.With("roots", lenient.Encode(roots)).Value()
}

// modernMeta says who is asking. The modern era has no handshake, so each request has it.
func (o *Options) modernMeta() lenient.Object {
	return param(mcp.MetaKeyProtocolVersion, resource.ModernProtocol).
		With(mcp.MetaKeyClientInfo, o.clientInfo()).
		With(mcp.MetaKeyClientCapabilities, o.capabilities(true))
}

// meta is the _meta of a request, or empty if it needs none.
func (s *Session) meta(c *call) lenient.Value {
	var meta lenient.Object
	if c.onProgress != nil {
		meta = meta.With("progressToken", number(c.id))
	}
	if c.protocol == resource.ModernProtocol {
		meta = append(meta, s.dialer.modernMeta...)
		if id := s.Identity(); id != nil && id.Logs && (s.options.Log.Log != nil || s.options.LogLevel != "") {
			meta = meta.With(mcp.MetaKeyLogLevel, lenient.Quote(cmp.Or(s.options.LogLevel, "info")))
		}
	}
	if meta == nil {
		return ""
	}
	return meta.Value()
}

func number(n int64) lenient.Value { return lenient.Value(strconv.FormatInt(n, 10)) }

// encodeMessage writes a JSON-RPC message with these members.
func encodeMessage(members lenient.Object) []byte {
	return append(lenient.Object{{Name: "jsonrpc", Value: `"2.0"`}}, members...).AppendTo(make([]byte, 0, 512))
}

// outgoing is a call as its transport takes it.
func (s *Session) outgoing(c *call) transport.Outgoing {
	params := c.params.With("_meta", s.meta(c)).Value()
	message := transport.Outgoing{
		Method: c.method, Protocol: c.protocol, Handshake: s.Identity() == nil, ID: c.id, Answered: c.answered,
		URIs: c.uris,
		Body: encodeMessage(lenient.Object{
			{Name: "id", Value: number(c.id)},
			{Name: "method", Value: lenient.Quote(c.method)},
			{Name: "params", Value: params},
		}),
	}
	if s.kind == transport.StreamableHTTP {
		message.Header = http.Header{}
		for name, value := range mcp.StandardHeaders(c.protocol, mcp.MCPMethod(c.method), []byte(params)) {
			message.Header.Set(name, value)
		}
		for name, value := range c.header {
			message.Header.Set(name, value)
		}
	}
	return message
}
