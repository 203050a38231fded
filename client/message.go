package client

import (
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/transport/frame"
)

const metaPrefix = "io.modelcontextprotocol/"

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
	raw lenient.Value
	members
	// typed replaces the JSON for an in-process listing or read.
	typed any
	size  int
	// asked is set when it took more than one round, or the user's input.
	asked bool
}

func (r *reply) needsInput() bool { return r.get("resultType") == `"input_required"` }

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
