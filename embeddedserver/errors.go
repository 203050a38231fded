package embeddedserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/resource"
)

// The errors that clients get only as text, so that their advice must come from Options.Explain.
var (
	// ErrPartial marks the error of a listing that is complete except for what the error names.
	ErrPartial = errors.New("some of it cannot be read")
	// ErrHostNotAllowed refuses an HTTP request for a host name that is not in Guard.Hosts.
	ErrHostNotAllowed = errors.New("is not allowed")
)

// NotFound returns a resource.ErrNotFound with a reason. Only the reason is sent, since clients say "not found"
// themselves, from the error's code.
func NotFound(format string, args ...any) error { return notFoundError{fmt.Sprintf(format, args...)} }

type notFoundError struct{ reason string }

func (e notFoundError) Error() string { return resource.ErrNotFound.Error() + ": " + e.reason }
func (e notFoundError) Unwrap() error { return resource.ErrNotFound }

// readError is a failed read in the form that mcp-go sends.
type readError struct {
	error
	uri     string
	refusal resource.Refusal
}

func (e readError) JSONRPCError() mcp.JSONRPCError {
	message := e.Error()
	if missing, ok := errors.AsType[notFoundError](e.error); ok {
		message = missing.reason
	}
	data := struct {
		URI    string `json:"uri"`
		Reason string `json:"reason"`
	}{e.uri, e.refusal.Reason}
	return mcp.NewJSONRPCError(mcp.NewRequestId(nil), e.refusal.Code, message, data)
}

// wireError gives err the code that the request's protocol revision expects.
func wireError(ctx context.Context, uri string, err error) error {
	refusal := resource.RefusalFor(err)
	if refusal.Code == resource.CodeResourceNotFound && server.IsModernRequest(ctx) {
		refusal.Code = resource.CodeInvalidParams
	}
	return server.NewHandlerError(readError{err, uri, refusal})
}
