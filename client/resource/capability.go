package resource

import (
	"errors"
	"strings"
)

// UnsupportedByClient is how the TypeScript SDK and FastMCP say that a client lacks a capability. The legacy era has no
// code for it.
const UnsupportedByClient = "Client does not support"

// NeedsCapability reports whether a server refused a request for want of something that mcpview has not offered.
func NeedsCapability(err error) bool {
	refusal, ok := errors.AsType[*RPCError](err)
	return ok && (refusal.Code == CodeMissingCapability || strings.Contains(refusal.Message, UnsupportedByClient))
}
