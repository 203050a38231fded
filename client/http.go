package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/internal/frame"
	"github.com/mcpview/mcpview/client/internal/lenient"
)

const (
	typeJSON     = "application/json"
	typeEvents   = "text/event-stream"
	maxRedirects = 10
)

// web is the HTTP side of a connection. Credentials are added as a request
// leaves, and only for the target's origin, so no redirect can carry them off.
type web struct {
	address    *url.URL
	header     http.Header
	agent      string
	pool       *http.Transport
	authorized http.RoundTripper
}

func newWeb(target Target, version string) (*web, error) {
	address, err := url.Parse(target.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the address is not a valid http:// or https:// URL")
	}
	// Keep-alive probes find a peer that has vanished from under a quiet stream.
	dialer := &net.Dialer{Timeout: 15 * time.Second, KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 10 * time.Second, Interval: 5 * time.Second, Count: 2}}
	w := &web{address: address, header: target.Header, agent: "mcpview/" + version, pool: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         dialer.DialContext,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 10 * time.Second},
		TLSHandshakeTimeout: 15 * time.Second,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     time.Minute,
	}}
	w.authorized = w.pool
	if target.Auth != nil {
		w.authorized = target.Auth.Wrap(w.pool)
	}
	return w, nil
}

// RoundTrip implements http.RoundTripper.
func (w *web) RoundTrip(req *http.Request) (*http.Response, error) {
	if !sameOrigin(w.address, req.URL) {
		return w.pool.RoundTrip(req)
	}
	if len(w.header) > 0 {
		req = req.Clone(req.Context())
		for name, values := range w.header {
			req.Header[http.CanonicalHeaderKey(name)] = values
		}
		req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	}
	return w.authorized.RoundTrip(req)
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// sameOrigin also allows the step up from http to https on one host.
func sameOrigin(from, to *url.URL) bool {
	port := func(u *url.URL) string { return u.Scheme + ":" + cmp.Or(u.Port(), defaultPorts[u.Scheme]) }
	return strings.EqualFold(from.Hostname(), to.Hostname()) && (port(from) == port(to) || port(from) == "http:80" && port(to) == "https:443")
}

func followRedirect(req *http.Request, via []*http.Request) (err error) {
	first := via[0]
	if len(via) >= maxRedirects {
		return errors.New("too many redirects")
	}
	req.Header.Del("Referer") // it would repeat a key in the query
	if !sameOrigin(first.URL, req.URL) {
		req.Header.Del(mcp.HeaderSessionID)
		req.Header.Del("Authorization")
	}
	if first.Method == http.MethodPost && req.Method != http.MethodPost && req.Response.StatusCode != http.StatusSeeOther {
		req.Method, req.ContentLength, req.GetBody = first.Method, first.ContentLength, first.GetBody
		req.Header.Set("Content-Type", typeJSON)
		req.Body, err = first.GetBody()
	}
	return err
}

func (w *web) do(ctx context.Context, method string, address *url.URL, header http.Header, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the address is not a valid URL")
	}
	req.Header = header
	header.Set("User-Agent", w.agent)
	header.Set("Accept", typeEvents)
	if method == http.MethodPost {
		header.Set("Accept", typeJSON+", "+typeEvents)
		header.Set("Content-Type", typeJSON)
	}
	response, err := (&http.Client{Transport: w, CheckRedirect: followRedirect}).Do(req)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the URL, which may hold a key
	}
	switch {
	case err == nil:
		return response, nil
	case isUnreachable(err):
		return nil, fmt.Errorf("%w; check the address, and that the server is running", err)
	case isHangUp(err):
		return nil, fmt.Errorf("%w: %w", errInterrupted, err)
	}
	return nil, err
}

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

// body reads one HTTP response into a session.
type body struct {
	inbox
	// event, if set, sees every server-sent event.
	event func(name, data string)
	// enough, if set, stops the reading early.
	enough func() bool

	events frame.Events
	// start is how the body began.
	start string
}

// read tells JSON from events by the first byte, since servers mislabel both.
func (b *body) read(response *http.Response) error {
	splitter := b.splitter()
	b.events = frame.Events{Data: splitter, LastID: b.events.LastID, Retry: b.events.Retry, Event: func(name, data string) {
		if b.event != nil {
			b.event(name, data)
		}
	}}
	var write func(string)
	defer splitter.Flush()
	return frame.Copy(response.Body, func(chunk string) bool {
		if write == nil {
			if chunk = strings.TrimLeft(chunk, " \t\r\n\ufeff"); chunk == "" {
				return true
			}
			b.start, write = clip(chunk, 100), b.events.Write
			if chunk[0] == '{' || chunk[0] == '[' {
				write = splitter.Write
			}
		}
		write(chunk)
		return b.enough == nil || !b.enough()
	})
}

func mediaType(response *http.Response) string {
	kind, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(kind))
}

var errNotMCP = errors.New("the address is not an MCP endpoint")

func notMCP(response *http.Response) error {
	return fmt.Errorf("%w: it answers with %s; check the path, which often ends in /mcp or /sse", errNotMCP, cmp.Or(mediaType(response), "something else"))
}
