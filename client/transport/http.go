package transport

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/resource"
)

const (
	typeJSON     = "application/json"
	typeEvents   = "text/event-stream"
	maxRedirects = 10
)

// HTTPOptions say how to reach a server over HTTP. Only URL is needed.
type HTTPOptions struct {
	URL       string
	Header    http.Header
	UserAgent string
	// Authorize wraps the requests to the server's own origin, to add credentials.
	Authorize func(http.RoundTripper) http.RoundTripper
	// TLS has the authorities to trust and a client certificate, which only the server's own origin is shown.
	TLS *tls.Config
	// Dial replaces the network.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// HTTP is a pool of connections to one server, shared by all its sessions. Credentials are added as a request
// leaves, and only for the server's own origin, so no redirect can take them elsewhere.
type HTTP struct {
	options   Options
	address   *url.URL
	header    http.Header
	userAgent string
	// pool has the connections to the server's own origin, and otherPool those that a redirect leads to.
	pool, otherPool *http.Transport
	authorized      http.RoundTripper
	// lacksCertificate is set from a server's request for a client certificate that we do not have, until a response.
	lacksCertificate atomic.Bool
}

// NewHTTP contacts nothing. Its SSE and Streamable methods are Openers.
func NewHTTP(server HTTPOptions, options Options) (*HTTP, error) {
	address, err := url.Parse(server.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("the address is not a valid http:// or https:// URL")
	}
	if server.Dial == nil {
		// Keep-alive probes find a peer that has vanished while its stream is quiet.
		probes := net.KeepAliveConfig{Enable: true, Idle: 10 * time.Second, Interval: 5 * time.Second, Count: 2}
		server.Dial = (&net.Dialer{Timeout: 15 * time.Second, KeepAliveConfig: probes}).DialContext
	}
	h := &HTTP{options: options, address: address, header: server.Header, userAgent: server.UserAgent}
	h.pool = &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         server.Dial,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 10 * time.Second},
		TLSHandshakeTimeout: 15 * time.Second,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     time.Minute,
	}
	h.otherPool = h.pool.Clone()
	h.useTLS(server.TLS)
	h.authorized = h.pool
	if server.Authorize != nil {
		h.authorized = server.Authorize(h.pool)
	}
	return h, nil
}

// SuggestsSSE reports whether the address ends as those of HTTP+SSE servers usually do.
func (h *HTTP) SuggestsSSE() bool { return path.Base(h.address.Path) == "sse" }

// CloseIdleConnections makes the next requests use new connections.
func (h *HTTP) CloseIdleConnections() {
	h.pool.CloseIdleConnections()
	h.otherPool.CloseIdleConnections()
}

// RoundTrip implements http.RoundTripper.
func (h *HTTP) RoundTrip(req *http.Request) (*http.Response, error) {
	if !sameOrigin(h.address, req.URL) {
		return h.otherPool.RoundTrip(req)
	}
	if len(h.header) > 0 {
		req = req.Clone(req.Context())
		serverCookies := req.Header.Get("Cookie")
		for name, values := range h.header {
			req.Header[http.CanonicalHeaderKey(name)] = values
		}
		if given := req.Header.Get("Cookie"); serverCookies != "" && given != serverCookies {
			req.Header.Set("Cookie", given+"; "+serverCookies)
		}
		req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	}
	return h.authorized.RoundTrip(req)
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// sameOrigin also allows the step up from http to https on one host.
func sameOrigin(from, to *url.URL) bool {
	port := func(u *url.URL) string { return u.Scheme + ":" + cmp.Or(u.Port(), defaultPorts[u.Scheme]) }
	stepsUp := port(from) == "http:80" && port(to) == "https:443"
	return strings.EqualFold(from.Hostname(), to.Hostname()) && (port(from) == port(to) || stepsUp)
}

func followRedirect(req *http.Request, via []*http.Request) (err error) {
	first, last := via[0], via[len(via)-1].URL
	if len(via) >= maxRedirects {
		return errors.New("too many redirects")
	}
	if last.Scheme == "https" && req.URL.Scheme != "https" {
		if req.URL.Host != last.Host && req.URL.Host != last.Hostname() {
			const format = "%w: it redirects from https to an unencrypted address, %s://%s"
			return fmt.Errorf(format, ErrUnsafeAddress, req.URL.Scheme, req.URL.Host)
		}
		// A server behind a proxy that ends TLS often names itself with http.
		req.URL.Scheme, req.URL.Host = last.Scheme, last.Host
	}
	req.Header.Del("Referer") // It would repeat a key in the query.
	if !sameOrigin(first.URL, req.URL) {
		req.Header.Del(mcp.HeaderSessionID)
		req.Header.Del("Authorization")
	}
	// net/http turns a POST into a GET after 301 and 302, which servers use to add or remove a last slash.
	lostBody := first.Method == http.MethodPost && req.Method != http.MethodPost
	if lostBody && req.Response.StatusCode != http.StatusSeeOther {
		req.Method, req.ContentLength, req.GetBody = first.Method, first.ContentLength, first.GetBody
		req.Header.Set("Content-Type", typeJSON)
		req.Body, err = first.GetBody()
	}
	return err
}

// httpSession is the part of HTTP that one session has to itself: its cookies. A load balancer's cookie ties the
// session to the replica that has it, so another attempt to connect must not replace it.
type httpSession struct {
	*HTTP
	client *http.Client
}

func (h *HTTP) newSession() httpSession {
	return httpSession{h, &http.Client{Transport: h, CheckRedirect: followRedirect, Jar: &originJar{}}}
}

// do returns only a successful response, with its body decompressed. Any other status is a *StatusError.
func (h httpSession) do(
	ctx context.Context, method string, address *url.URL, header http.Header, body []byte,
) (*http.Response, error) {
	// net/http has no error value for a server that closes a connection just as it is used again.
	var unansweredOnOldConnection atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:              func(info httptrace.GotConnInfo) { unansweredOnOldConnection.Store(info.Reused) },
		GotFirstResponseByte: func() { unansweredOnOldConnection.Store(false) },
	})
	req, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the address is not a valid URL")
	}
	req.Header, req.Close = header, header.Get("Connection") == "close"
	header.Set("User-Agent", h.userAgent)
	header.Set("Accept", typeEvents)
	if method == http.MethodPost {
		header.Set("Accept", typeJSON+", "+typeEvents)
		header.Set("Content-Type", typeJSON)
	}
	response, err := h.client.Do(req)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // The URL may hold a key.
	}
	if err == nil {
		h.lacksCertificate.Store(false)
		return checkResponse(response)
	}
	if plain := h.explainTLS(err); plain != nil {
		return nil, plain
	}
	switch {
	case IsUnreachable(err):
		return nil, fmt.Errorf("%w; check the address, and that the server is running", err)
	case ctx.Err() != nil:
		return nil, err
	// net/http can also hand a request the cancellation of the one that had its connection before.
	case isHangUp(err), unansweredOnOldConnection.Load(), errors.Is(err, context.Canceled):
		return nil, fmt.Errorf("%w: %w", resource.ErrInterrupted, err)
	}
	return nil, err
}

func checkResponse(response *http.Response) (*http.Response, error) {
	err := decompress(response)
	if response.StatusCode >= http.StatusMultipleChoices {
		err = readStatusError(response)
	}
	if err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	return response, nil
}
