package resource

import (
	"errors"
	"strings"
)

// UnsupportedByClient is how the TypeScript SDK and FastMCP say that a client lacks a capability. The legacy era has no
// code for it.
const UnsupportedByClient = "Client does not support"

// ErrNeedsRoots is the kind of a refusal by a server that wants roots, when none are offered.
var ErrNeedsRoots = errors.New("the server needs roots")

// NeedsCapability reports whether a server refused a request for want of something that mcpview has not offered.
func NeedsCapability(err error) bool {
	refusal, ok := errors.AsType[*RPCError](err)
	return ok && (refusal.Code == CodeMissingCapability || strings.Contains(refusal.Message, UnsupportedByClient))
}

// lacks reports whether the refusal is for want of one capability.
func (e *RPCError) lacks(capability string) bool {
	if e.Code == CodeMissingCapability {
		return strings.Contains(string(e.Data), capability)
	}
	_, what, _ := strings.Cut(e.Message, UnsupportedByClient)
	return strings.Contains(what, capability)
}
