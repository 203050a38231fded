package decode

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/wirelog"
)

// Message is the JSON-RPC envelope of a request, notification or reply from a server.
type Message struct {
	ID, Params lenient.Value
	Method     string
	// HasVersion is set when it has the member "jsonrpc".
	HasVersion bool
	// IsReply is set when it has a Result or an Err.
	IsReply bool
	Result  Result
	Err     *resource.RPCError
	// Broken is set when the text ended early or made no sense. The other fields have what came before.
	Broken bool
}

// Result is a successful reply.
type Result struct {
	// Raw is the whole result, and Object its members.
	Raw lenient.Value
	lenient.Object
	// Direct holds the entries or contents of an in-process reply as Go values. Raw then lacks them.
	Direct any
	// Size is the length of the message in bytes.
	Size int
}

// ParseMessage reads the envelope. Large values whose spans are given are stepped over without being looked at.
func ParseMessage(text string, spans ...lenient.Span) (m Message) {
	s := lenient.Scan(text, spans...)
	for name := range s.Members() {
		switch name {
		case "jsonrpc":
			m.HasVersion = true
		case "id":
			m.ID = s.Value()
		case "method":
			m.Method = s.Value().String()
		case "params":
			m.Params = s.Value()
		case "result":
			start := s.Mark()
			m.Result.Object = nil
			for name := range s.Members() {
				m.Result.Object = append(m.Result.Object, lenient.Member{Name: name, Value: s.Value()})
			}
			m.Result.Raw, m.IsReply = s.Since(start), true
		case "error":
			// Some servers send "error": null beside a result.
			if value := s.Value(); !value.Absent() {
				m.Err, m.IsReply = RPCError(value), true
			}
		}
	}
	m.Result.Size, m.Broken = len(text), s.Broken()
	return m
}

var idAtEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"id"\s*:\s*("?\d+"?)[^{}\[\]]*}$`) })

// ParseFragments reads what it can from the start and the end of a message that was too large to keep. Servers on
// the TypeScript SDK put the id last.
func ParseFragments(head, tail string) Message {
	m := ParseMessage(head)
	if match := idAtEnd().FindStringSubmatch(tail); match != nil {
		m.ID = lenient.Value(match[1])
	}
	return m
}

// IsJSONRPC tells a message from a log line that happens to be JSON.
func (m *Message) IsJSONRPC() bool {
	if m.HasVersion {
		return m.Method != "" || m.IsReply || !m.ID.Absent() || m.Broken
	}
	hasOutcome := m.Result.Raw != "" || m.Err != nil && m.Err.Code != 0
	return strings.HasPrefix(m.Method, "notifications/") || !m.ID.Absent() && hasOutcome
}

// RPCError reads the member "error", which some servers make a bare string.
func RPCError(value lenient.Value) *resource.RPCError {
	if !value.IsObject() {
		return &resource.RPCError{Message: wirelog.Clip(value.Word(), MaxQuote)}
	}
	code, _ := value.Get("code").Number()
	message := cmp.Or(wirelog.Clip(value.Get("message").Word(), MaxQuote), "the server gave no reason")
	return &resource.RPCError{Code: int(code), Message: message, Data: value.Get("data").JSON()}
}

// NeedsInput reports whether the server wants the request again, with answers to its questions.
func (r *Result) NeedsInput() bool { return r.Get("resultType") == `"input_required"` }

// CheckComplete refuses a result that is not the final one. The legacy era has no resultType.
func (r *Result) CheckComplete(method string) error {
	kind := r.Get("resultType")
	if kind.Absent() || kind == `"complete"` {
		return nil
	}
	return fmt.Errorf("the reply to %s has the resultType %s, which mcpview cannot read", method, describe(kind))
}

// TTL is how long the server lets the result be kept, and whether it said so.
func (r *Result) TTL() (ttl time.Duration, given bool) {
	const longestMs = 1e12 // more would overflow a Duration
	ms, given := r.Get("ttlMs").Number()
	return time.Duration(min(max(ms, 0), longestMs)) * time.Millisecond, given
}

// ServerPolls reports whether a _meta says that the server itself only polls for changes.
func ServerPolls(meta lenient.Value) bool { return meta.Get(resource.MetaPolling).True() }
