package resource

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// The kinds of failure, for errors.Is. An error says what happened. Which flag or key would help is for the front
// end to add.
var (
	ErrNotFound   = errors.New("not found")
	ErrIncomplete = errors.New("the listing is incomplete")
	ErrTooLarge   = errors.New("the reply is too large")
	ErrTimeout    = errors.New("no reply")
	// ErrInterrupted means that the request may or may not have been carried out.
	ErrInterrupted = errors.New("the reply was cut short")
	ErrClosed      = errors.New("the connection is closed")
	ErrNeedsLogin  = errors.New("login needed")
	ErrNeedsInput  = errors.New("the server asks for input")
	// ErrNobodyToAsk comes with ErrNeedsInput when the connection has no way to reach the user.
	ErrNobodyToAsk = errors.New("there is no terminal to ask on")
	// ErrWrongProtocol and ErrWrongTransport mean that the server does not speak the one that was pinned.
	ErrWrongProtocol  = errors.New("the pinned protocol revision is refused")
	ErrWrongTransport = errors.New("the server speaks HTTP+SSE")
	// ErrUnknownAuthority and ErrNeedsCertificate are the failures of TLS that the user can mend.
	ErrUnknownAuthority = errors.New("the server's certificate is signed by an authority that is not trusted")
	ErrNeedsCertificate = errors.New("the server wants a client certificate")
)

// The reasons for which mcpview's own server refuses a read, beside ErrNotFound. A provider returns them, the server
// sends them as a Refusal, and the RPCError that arrives is of the same kind again.
var (
	// ErrWithheld means that the operator chose not to serve it. At the client it is an ErrNotFound too.
	ErrWithheld   = errors.New("not served")
	ErrInvalidURI = errors.New("invalid URI")
	ErrDenied     = errors.New("permission denied")
	ErrNotAFile   = errors.New("not a file")
	// ErrFileTooLarge is about the server's limit on a file or a stream. ErrTooLarge is about the client's.
	ErrFileTooLarge = errors.New("too large")
	// ErrBadTable means that a part of a database cannot be read, though the rest may be.
	ErrBadTable = errors.New("the table cannot be read")
)

// Refusal is how a kind of error is sent: as a code, and as the member "reason" of the error's data.
type Refusal struct {
	Code   int
	Reason string
}

// The codes that MCP does not define lie outside the range that JSON-RPC reserves.
var refusals = []struct {
	kind error
	Refusal
}{
	{ErrNotFound, Refusal{CodeResourceNotFound, "not-found"}},
	{ErrWithheld, Refusal{CodeResourceNotFound, "withheld"}},
	{ErrInvalidURI, Refusal{CodeInvalidParams, "invalid-uri"}},
	{ErrDenied, Refusal{-31001, "permission-denied"}},
	{ErrNotAFile, Refusal{-31002, "not-a-file"}},
	{ErrFileTooLarge, Refusal{-31003, "too-large"}},
	{ErrBadTable, Refusal{CodeInternalError, "bad-table"}},
}

// RefusalFor says how to send the error of a read. An error of no known kind is one of I/O.
func RefusalFor(err error) Refusal {
	for _, known := range refusals {
		if errors.Is(err, known.kind) {
			return known.Refusal
		}
	}
	return Refusal{CodeInternalError, "io"}
}

// Error is a failure as a connection reports it. Its text holds no secret.
type Error struct {
	// Server is the server's name. Subject is a URI, or words such as "tool add". Either may be empty.
	Server, Subject string
	// Reason is the text of Cause, with secrets masked.
	Reason string
	Cause  error
}

func (e *Error) Error() string {
	text := e.Reason
	for _, prefix := range []string{e.Subject, e.Server} {
		if prefix != "" {
			text = prefix + ": " + text
		}
	}
	return text
}

func (e *Error) Unwrap() error { return e.Cause }

// OutputError is the failure of a request, with what the server's process printed meanwhile.
type OutputError struct {
	Failure error
	Output  string
}

func (e *OutputError) Error() string {
	return e.Failure.Error() + "; meanwhile the server printed:" + e.Output
}

func (e *OutputError) Unwrap() error { return e.Failure }

// The JSON-RPC error codes that mcpview acts on.
const (
	CodeInvalidRequest      = -32600
	CodeMethodNotFound      = -32601
	CodeInvalidParams       = -32602
	CodeInternalError       = -32603
	CodeResourceNotFound    = -32002
	CodeHeaderMismatch      = -32020
	CodeMissingCapability   = -32021
	CodeUnsupportedProtocol = -32022
	CodeVisitURL            = -32042
)

// RPCError is an error that a server answered with.
type RPCError struct {
	Code    int
	Message string
	Data    jsontext.Value
}

func (e *RPCError) Error() string {
	text := fmt.Sprintf("%s (error %d)", e.Message, e.Code)
	data := lenient.Value(e.Data)
	if e.Code == CodeVisitURL {
		for visit := range data.Get("elicitations").Elements() {
			text += "; open " + visit.Get("url").String() + " and try again"
		}
	} else if needed := capabilityNames(data.Get("requiredCapabilities")); e.Code == CodeMissingCapability &&
		needed != "" {
		text += fmt.Sprintf("; the request needs a client with %.200s, which mcpview has not offered", needed)
	} else if detail := data.String(); detail != "" && !strings.Contains(e.Message, detail) {
		text += fmt.Sprintf(": %.1000s", detail)
	}
	return text
}

func capabilityNames(capabilities lenient.Value) string {
	var names []string
	for name, value := range capabilities.Members() {
		if name == "extensions" {
			name = capabilityNames(value)
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// Is recognises the kind of a Refusal. A server's demand for a form that cannot be shown is an ErrNeedsInput.
func (e *RPCError) Is(target error) bool {
	switch target {
	case ErrNeedsInput, ErrNobodyToAsk:
		return e.lacks("elicitation")
	case ErrNeedsRoots:
		return e.lacks("roots")
	}
	for _, known := range refusals {
		if known.kind == target {
			// The modern era sends CodeInvalidParams for a missing resource.
			sameCode := e.Code == known.Code || known.Code == CodeResourceNotFound && e.Code == CodeInvalidParams
			return sameCode && lenient.Value(e.Data).Get("reason").String() == known.Reason
		}
	}
	return false
}

// HasCode reports whether err is, or wraps, an RPCError with this code.
func HasCode(err error, code int) bool {
	refusal, ok := errors.AsType[*RPCError](err)
	return ok && refusal.Code == code
}

// PublicReason words the failure of a request for other people. Only a server's own answer is quoted, and the caller
// must mask that. Any other failure may hold the server's address, its command or its standard error.
func PublicReason(err error, otherwise string) string {
	if answer, ok := errors.AsType[*RPCError](err); ok {
		return answer.Message
	}
	for _, kind := range []error{
		ErrNotFound, ErrNeedsLogin, ErrNeedsInput, ErrTimeout, ErrTooLarge, ErrIncomplete, ErrInterrupted,
		context.Canceled,
	} {
		if errors.Is(err, kind) {
			return kind.Error()
		}
	}
	return otherwise
}
