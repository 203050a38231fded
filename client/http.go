package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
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

var errDowngrade = errors.New("the server redirects from https to an unencrypted address")

func followRedirect(req *http.Request, via []*http.Request) (err error) {
	first := via[0]
	if len(via) >= maxRedirects {
		return errors.New("too many redirects")
	}
	if last := via[len(via)-1].URL; last.Scheme == "https" && req.URL.Scheme != "https" {
		// A server behind a proxy that ends TLS often names itself with http.
		if req.URL.Host != last.Host && req.URL.Host != last.Hostname() {
			return fmt.Errorf("%w, to %s://%s, which is not followed", errDowngrade, req.URL.Scheme, req.URL.Host)
		}
		req.URL.Scheme, req.URL.Host = last.Scheme, last.Host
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
	req.Header, req.Close = header, header.Get("Connection") == "close"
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
	// net/http can hand a request the cancellation of the one that had its connection before.
	case isHangUp(err), errors.Is(err, context.Canceled) && ctx.Err() == nil:
		return nil, fmt.Errorf("%w: %w", errInterrupted, err)
	}
	return nil, err
}
