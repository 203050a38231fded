package client

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/support/lenient"
)

func isUnreachable(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && (failure.Op == "dial" || failure.Op == "proxyconnect")
}

func isHangUp(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && (failure.Op == "read" || failure.Op == "write") || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		strings.Contains(err.Error(), "server closed idle connection") // net/http does not export this one
}

// statusError is an HTTP response that is not a success.
type statusError struct {
	status     int
	reason     string
	needsLogin bool
	retryAfter time.Duration
	// refusal is the JSON-RPC error in the body, if there is one.
	refusal *RPCError
}

func readStatusError(response *http.Response) *statusError {
	// A body that never ends must not hold up the error.
	defer time.AfterFunc(time.Second, func() { _ = response.Body.Close() }).Stop()
	data, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	body := strings.TrimSpace(string(data))
	e := &statusError{status: response.StatusCode}
	e.needsLogin = e.status == http.StatusUnauthorized ||
		e.status == http.StatusForbidden && strings.Contains(response.Header.Get("WWW-Authenticate"), "insufficient_scope")
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		e.retryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(response.Header.Get("Retry-After")); err == nil {
		e.retryAfter = max(0, time.Until(date))
	}
	if failure := lenient.Value(body).Get("error"); failure.Get("code") != "" {
		e.refusal = parseRPCError(failure)
		e.reason = e.refusal.Error()
	} else if !strings.HasPrefix(body, "<") && !e.needsLogin && !strings.EqualFold(body, http.StatusText(e.status)) {
		e.reason = clip(strings.Join(strings.Fields(body), " "), 300)
	}
	return e
}

func (e *statusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.status, http.StatusText(e.status)))
	switch {
	case e.needsLogin: // the reason may repeat the token
		return text + "; log in with `mcpview login`, or give a key with -H 'Authorization: Bearer …'"
	case e.reason != "":
		return text + ": " + e.reason
	}
	return text
}

func (e *statusError) Unwrap() error {
	switch {
	case e.needsLogin:
		return ErrNeedsLogin
	case e.refusal != nil:
		return e.refusal
	}
	return nil
}

// forgotSession recognises 404, and the 400 that many servers send in its place.
func (e *statusError) forgotSession() bool {
	aboutSession := strings.Contains(strings.ToLower(e.reason), "session") || strings.Contains(e.reason, "not initialized")
	switch e.status {
	case http.StatusNotFound, http.StatusGone:
		return aboutSession || e.refusal == nil || e.refusal.Code == -32000 || e.refusal.Code == -32001
	case http.StatusBadRequest:
		return aboutSession || e.reason == ""
	}
	return false
}

// busy reports a refusal that is worth waiting out.
func (e *statusError) busy() bool {
	return e.status == http.StatusTooManyRequests || e.status >= http.StatusBadGateway && e.status <= http.StatusGatewayTimeout
}

func hasStatus(err error, status int) bool {
	failure, ok := errors.AsType[*statusError](err)
	return ok && failure.status == status
}

func isBusy(err error) bool {
	status, ok := errors.AsType[*statusError](err)
	return ok && status.busy()
}

// mayBeExpiredSession recognises the many refusals that servers and gateways give for a session that is gone.
func mayBeExpiredSession(err error) bool {
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrNeedsLogin) || isUnknownMethod(err) || isBusy(err) {
		return false
	}
	if _, refused := errors.AsType[*statusError](err); refused {
		return true
	}
	refusal, refused := errors.AsType[*RPCError](err)
	return refused && strings.Contains(strings.ToLower(refusal.Message), "session")
}
