package embeddedserver

import (
	"bytes"
	"encoding/json"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// openListens finds the replies to cancelled listen requests, where all replies share one stream. mcp-go sends
// them, but a reply tells the client that the server ended the subscription. The zero value is ready for use.
type openListens struct {
	mu        sync.Mutex
	cancelled map[string]bool // by the ID of each open listen
}

// noteRequest is given each message of the client before mcp-go is.
func (o *openListens) noteRequest(message []byte) {
	if !bytes.Contains(message, []byte("listen")) && !bytes.Contains(message, []byte("cancelled")) {
		return
	}
	var m struct {
		envelope
		Params struct {
			RequestID mcp.RequestId `json:"requestId"`
		} `json:"params"`
	}
	if json.Unmarshal(message, &m) != nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	switch m.Method {
	case mcp.MethodSubscriptionsListen:
		if o.cancelled == nil {
			o.cancelled = map[string]bool{}
		}
		o.cancelled[m.ID.String()] = false
	case mcp.MethodNotificationCancelled:
		if _, isOpen := o.cancelled[m.Params.RequestID.String()]; isOpen {
			o.cancelled[m.Params.RequestID.String()] = true
		}
	}
}

// isUnwanted is given each message of the server. It reports whether that answers a cancelled listen.
func (o *openListens) isUnwanted(message []byte) bool {
	// Only the ID is parsed, since the rest may be large.
	rest, isReply := bytes.CutPrefix(message, []byte(`{"jsonrpc":"2.0","id":`))
	o.mu.Lock()
	defer o.mu.Unlock()
	var id mcp.RequestId
	if !isReply || len(o.cancelled) == 0 || json.NewDecoder(bytes.NewReader(rest)).Decode(&id) != nil {
		return false
	}
	// On HTTP+SSE the server's pings have IDs too.
	if _, after, _ := bytes.Cut(rest, []byte(",")); bytes.HasPrefix(after, []byte(`"method"`)) {
		return false
	}
	cancelled := o.cancelled[id.String()]
	delete(o.cancelled, id.String())
	return cancelled
}
