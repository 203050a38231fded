package embeddedserver

import (
	"bytes"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
)

// lastBatchProtocol is the last revision that has JSON-RPC batches. mcp-go takes none, so they are taken apart here.
const lastBatchProtocol = "2025-03-26"

// envelope is what the transports need to know of a client's message.
type envelope struct {
	ID     mcp.RequestId   `json:"id"`
	Method mcp.MCPMethod   `json:"method"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`
}

// splitBatch returns the messages of a batch. isBatch is false for anything else, malformed JSON included.
func splitBatch(body []byte) (messages []json.RawMessage, isBatch bool) {
	isBatch = bytes.HasPrefix(bytes.TrimSpace(body), []byte("[")) && json.Unmarshal(body, &messages) == nil
	return messages, isBatch
}

// refusalInBatch returns the reply to a message that cannot be part of a batch, or nil.
func refusalInBatch(message []byte) []byte {
	var m envelope
	err := json.Unmarshal(message, &m)
	switch {
	case err != nil || m.Method == "" && m.Result == nil && m.Error == nil:
		return invalidRequest(mcp.RequestId{}, "this part of the batch is not a JSON-RPC message")
	case m.Method == mcp.MethodInitialize || m.Method == mcp.MethodSubscriptionsListen:
		return invalidRequest(m.ID, string(m.Method)+" cannot be part of a batch")
	}
	return nil
}

// refusalOf returns an error in reply to a message that refusalInBatch has passed.
func refusalOf(message []byte, reason string) []byte {
	var m envelope
	_ = json.Unmarshal(message, &m)
	return invalidRequest(m.ID, reason)
}

func emptyBatchRefusal() []byte { return invalidRequest(mcp.RequestId{}, "the batch is empty") }

func invalidRequest(id mcp.RequestId, reason string) []byte {
	reply, _ := json.Marshal(mcp.NewJSONRPCError(id, mcp.INVALID_REQUEST, reason, nil)) // the ID came from JSON
	return reply
}
