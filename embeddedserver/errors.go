package embeddedserver

import (
	"context"
	"errors"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// The ways in which a read fails. Any other error is reported as one of I/O.
var (
	ErrNotFound   = errors.New("not found")
	ErrWithheld   = errors.New("not served") // by the operator's choice; it has the code of ErrNotFound
	ErrInvalidURI = errors.New("invalid URI")
	ErrDenied     = errors.New("permission denied")
	ErrNotAFile   = errors.New("not a file")
	ErrTooLarge   = errors.New("too large")
)

// ErrPartial marks the error of a listing that is complete except for what the error names.
var ErrPartial = errors.New("some of it cannot be read")

// The codes that MCP does not define lie outside the range that JSON-RPC reserves.
var failures = []struct {
	kind   error
	code   int
	reason string
}{
	{ErrNotFound, mcp.RESOURCE_NOT_FOUND, "not-found"},
	{ErrWithheld, mcp.RESOURCE_NOT_FOUND, "withheld"},
	{ErrInvalidURI, mcp.INVALID_PARAMS, "invalid-uri"},
	{ErrDenied, -31001, "permission-denied"},
	{ErrNotAFile, -31002, "not-a-file"},
	{ErrTooLarge, -31003, "too-large"},
}

type readError struct {
	error
	code int
	data readErrorData
}

type readErrorData struct {
	URI    string `json:"uri"`
	Reason string `json:"reason"`
}

func (e readError) JSONRPCError() mcp.JSONRPCError {
	message := strings.TrimPrefix(e.Error(), ErrNotFound.Error()+": ") // clients say that themselves, from the code
	return mcp.NewJSONRPCError(mcp.NewRequestId(nil), e.code, message, e.data)
}

// wireError gives err the code that the request's protocol revision expects.
func wireError(ctx context.Context, uri string, err error) error {
	wire := readError{err, mcp.INTERNAL_ERROR, readErrorData{uri, "io"}}
	for _, failure := range failures {
		if errors.Is(err, failure.kind) {
			wire.code, wire.data.Reason = failure.code, failure.reason
			break
		}
	}
	if wire.code == mcp.RESOURCE_NOT_FOUND && server.IsModernRequest(ctx) {
		wire.code = mcp.INVALID_PARAMS
	}
	return server.NewHandlerError(wire)
}
