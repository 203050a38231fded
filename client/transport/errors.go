package transport

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/wirelog"
)

// The failures of HTTP transports, for errors.Is.
var (
	ErrSessionExpired  = errors.New("the server has forgotten the session")
	ErrNotMCP          = errors.New("the address is not an MCP endpoint")
	ErrUnknownEncoding = errors.New("the reply is compressed with an encoding that mcpview cannot read")
	// ErrUnsafeAddress is a redirect or message endpoint that would expose what is sent.
	ErrUnsafeAddress = errors.New("the server names an address that is not followed")
)

// IsUnreachable reports whether no connection could be made.
func IsUnreachable(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && (failure.Op == "dial" || failure.Op == "proxyconnect")
}

func isHangUp(err error) bool {
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Op == "read" || failure.Op == "write"
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func notMCP(response *http.Response) error {
	const format = "%w: it answers with %s; check the path, which often ends in /mcp or /sse"
	return fmt.Errorf(format, ErrNotMCP, cmp.Or(mediaType(response), "something else"))
}

// StatusError is an HTTP response that is not a success. It wraps resource.ErrNeedsLogin, or else the
// *resource.RPCError in its body, if there is one.
type StatusError struct {
	Status int
	// RetryAfter is how long the server asks to be left alone, or 0.
	RetryAfter time.Duration

	// reason is the server's own words.
	reason     string
	needsLogin bool
	refusal    *resource.RPCError
}

func readStatusError(response *http.Response) *StatusError {
	// A body that never ends must not hold up the error.
	defer time.AfterFunc(time.Second, func() { _ = response.Body.Close() }).Stop()
	data, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	body := strings.TrimSpace(string(data))

	e := &StatusError{Status: response.StatusCode, RetryAfter: parseRetryAfter(response.Header.Get("Retry-After"))}
	lacksScope := strings.Contains(response.Header.Get("WWW-Authenticate"), "insufficient_scope")
	e.needsLogin = e.Status == http.StatusUnauthorized || e.Status == http.StatusForbidden && lacksScope
	saysNothing := strings.HasPrefix(body, "<") || strings.EqualFold(body, http.StatusText(e.Status))
	if failure := lenient.Value(body).Get("error"); failure.Get("code") != "" {
		e.refusal = decode.RPCError(failure)
		e.reason = e.refusal.Error()
	} else if !saysNothing {
		e.reason = wirelog.Clip(strings.Join(strings.Fields(body), " "), 300)
	}
	return e
}

func parseRetryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 16); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

func (e *StatusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status)))
	if e.reason == "" || e.needsLogin { // The reason for a refused token may repeat it.
		return text
	}
	return text + ": " + e.reason
}

func (e *StatusError) Unwrap() error {
	switch {
	case e.needsLogin:
		return resource.ErrNeedsLogin
	case e.refusal != nil:
		return e.refusal
	}
	return nil
}

func (e *StatusError) isAboutSession() bool {
	words := strings.ToLower(e.reason)
	return strings.Contains(words, "session") || strings.Contains(words, "not initialized")
}

// meansSessionExpired recognises the 404 of the specification, and the 400 that many servers send in its place.
// Either may also be about the request, which the JSON-RPC error in the body then says.
func (e *StatusError) meansSessionExpired() bool {
	const serverError, sessionNotFound = -32000, -32001 // as the TypeScript SDK uses them
	aboutSession := e.isAboutSession()
	switch e.Status {
	case http.StatusNotFound, http.StatusGone:
		return aboutSession || e.refusal == nil || e.refusal.Code == serverError || e.refusal.Code == sessionNotFound
	case http.StatusBadRequest:
		return aboutSession || e.reason == ""
	}
	return false
}

// Status is the HTTP status that err is or wraps, or 0.
func Status(err error) int {
	if failure, ok := errors.AsType[*StatusError](err); ok {
		return failure.Status
	}
	return 0
}

// IsBusy reports a refusal that is worth waiting out.
func IsBusy(err error) bool {
	switch Status(err) {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// WantsSession reports a refusal that only says that the request belongs to no session.
func WantsSession(err error) bool {
	failure, ok := errors.AsType[*StatusError](err)
	return ok && failure.isAboutSession()
}

func meansSessionExpired(err error) bool {
	failure, ok := errors.AsType[*StatusError](err)
	return ok && failure.meansSessionExpired()
}
