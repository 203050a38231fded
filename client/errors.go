package client

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/support/lenient"
)

// Kinds of failure, for errors.Is.
var (
	ErrNotFound   = errors.New("not found")
	ErrIncomplete = errors.New("the listing is incomplete")
	ErrTooLarge   = errors.New("the reply is too large")
	ErrNeedsLogin = errors.New("login needed")
	ErrNeedsInput = errors.New("the server asks for input")
	ErrTimeout    = errors.New("no reply")
	ErrClosed     = errors.New("the connection is closed")
)

var (
	errSessionExpired = errors.New("the server has forgotten the session")
	errInterrupted    = errors.New("the reply was cut short")
	errSilent         = errors.New("the server has stopped answering")
	errRefusing       = errors.New("the server refuses the session's requests")
	errRedialing      = errors.New("the connection was restarted")
)

// RPCError is an error that a server answered with.
type RPCError struct {
	Code    int
	Message string
	Data    jsontext.Value
}

func (e *RPCError) Error() string {
	text := fmt.Sprintf("%s (error %d)", clip(e.Message, maxQuote), e.Code)
	data := lenient.Value(e.Data)
	if e.Code == mcp.URL_ELICITATION_REQUIRED {
		for visit := range data.Get("elicitations").Elements() {
			text += "; open " + visit.Get("url").String() + " and try again"
		}
	} else if detail := data.String(); detail != "" && !strings.Contains(e.Message, detail) {
		text += ": " + clip(detail, maxQuote)
	}
	return text
}

// Is makes a server's demand for a form that cannot be shown an ErrNeedsInput.
func (e *RPCError) Is(target error) bool {
	return target == ErrNeedsInput && e.Code == mcp.MISSING_REQUIRED_CLIENT_CAPABILITY && strings.Contains(string(e.Data), "elicitation")
}

func parseRPCError(value lenient.Value) *RPCError {
	if !value.IsObject() {
		return &RPCError{Message: value.Word()}
	}
	code, _ := value.Get("code").Number()
	e := &RPCError{Code: int(code), Message: value.Get("message").Word(), Data: value.Get("data").JSON()}
	if e.Message == "" {
		e.Message = "the server gave no reason"
	}
	return e
}

func hasCode(err error, code int) bool {
	refusal, ok := errors.AsType[*RPCError](err)
	return ok && refusal.Code == code
}

func isUnknownMethod(err error) bool { return hasCode(err, mcp.METHOD_NOT_FOUND) }

// lostError is the failure of a request whose session ended.
type lostError struct{ error }

func (e lostError) Unwrap() error { return e.error }

func isLost(err error) bool {
	_, lost := errors.AsType[lostError](err)
	return lost
}

// namedError is an error as callers get it: it names the server and the
// subject, and holds no secret.
type namedError struct {
	text  string
	cause error
}

func (e *namedError) Error() string { return e.text }
func (e *namedError) Unwrap() error { return e.cause }

func (c *Conn) failure(subject string, cause error) error {
	if cause == nil {
		return nil
	}
	text := c.secrets.Replace(cause.Error())
	if subject != "" {
		text = subject + ": " + text
	}
	if name := c.Name(); name != "" {
		text = c.secrets.Replace(name) + ": " + text
	}
	return &namedError{text, cause}
}

// maxQuote bounds how much of a server's words an error repeats.
const maxQuote = 1000

// clip copies, so that the start of a large message does not keep it alive.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
