// Package decode turns what a server sends into the types of package resource.
//
// Servers are sloppy, so it takes all that can be understood: a wrong field costs that field, and a wrong entry
// costs that entry. Each guess stands with its reason, and is recorded as a deviation. What might hide content is
// an error instead, so that nothing is shown as empty when it is not.
//
// It does no I/O. Strings in its results are mostly substrings of the message, which is not copied.
package decode

import (
	"fmt"
	"slices"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/wirelog"
)

// MetaPrefix starts the keys of _meta and of extensions that the specification defines.
const MetaPrefix = "io.modelcontextprotocol/"

// MaxQuote bounds how much of a server's words an error repeats.
const MaxQuote = 1000

// Decoder decodes the results of one session.
type Decoder struct {
	Deviations *deviation.List
	// ArgumentHeaders is set when a tool's schema can have arguments repeated in HTTP headers.
	ArgumentHeaders bool
}

// describe shows a wrong value in a message.
func describe(value lenient.Value) string {
	if value == "" {
		return "missing"
	}
	return wirelog.Clip(string(value), 80)
}

// The members that only describe a part or a result.
var (
	partMetadata = []string{
		"uri", "type", "mimeType", "mime_type", "name", "title", "description", "size", "annotations", "icons", "_meta",
	}
	resultMetadata = []string{
		"resultType", "ttlMs", "cacheScope", "nextCursor", "next_cursor", "isError", "description", "_meta",
	}
	emptyValues = []lenient.Value{"null", `""`, "[]", "{}", "0", "false"}
)

// checkEmpty is for an object that lacks the member wanted. It may count as empty only if it has nothing else that
// could be its content.
func checkEmpty(object lenient.Value, wanted string, metadata []string) error {
	if object != "" && !object.IsObject() && !slices.Contains(emptyValues, object) {
		return fmt.Errorf("the reply has no usable %s, but is %s, which mcpview cannot read", wanted, describe(object))
	}
	for name, value := range object.Members() {
		if !slices.Contains(metadata, name) && !slices.Contains(emptyValues, value) {
			return fmt.Errorf("the reply has no usable %s, but has %.80q, which mcpview cannot read", wanted, name)
		}
	}
	return nil
}
