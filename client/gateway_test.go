package client_test

import (
	"compress/gzip"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
)

func TestStreamIsOpenBeforeTheFirstRead(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.HTTP)
	server.Put(hello, "hi")
	var opened atomic.Bool
	setGate(server, func(_ http.ResponseWriter, r *http.Request, method string) bool {
		opened.CompareAndSwap(false, r.Method == http.MethodGet)
		if method == "resources/read" && !opened.Load() {
			t.Error("a request that the server made now would be lost")
		}
		return false
	})
	wantText(t, server.Connect(client.Options{}), hello, "hi")
}

func TestCookiesGoBackBesideTheUsersOwn(t *testing.T) {
	t.Parallel()
	for _, way := range []mcptest.Way{mcptest.SSE, mcptest.HTTP, mcptest.ModernHTTP} {
		server := mcptest.New(t, way)
		server.Put(hello, "hi")
		setGate(server, func(w http.ResponseWriter, r *http.Request, method string) bool {
			w.Header().Set("Set-Cookie", "replica=a; Path=/")
			if method == "resources/read" {
				wantEqual(t, r.Header.Get("Cookie"), "user=me; replica=a")
			}
			return false
		})
		target := server.Target()
		target.Header = http.Header{"Cookie": {"user=me"}}
		wantText(t, dial(t, target, client.Options{}), hello, "hi")
	}
}

func TestCompressedReplyIsReadOrNamed(t *testing.T) {
	t.Parallel()
	for encoding, want := range map[string]string{"gzip": "<nil>", "br": "cannot read: br"} {
		address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			body := gzip.NewWriter(w)
			defer body.Close()
			fmt.Fprint(body, `{"jsonrpc":"2.0","id":1,"result":{"supportedVersions":["2026-07-28"],"capabilities":{}}}`)
		})
		target := client.Target{URL: address, Header: http.Header{"Accept-Encoding": {"br, gzip"}}}
		if got := fmt.Sprint(dial(t, target, client.Options{}).Ready(t.Context())); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", encoding, got, want)
		}
	}
}

func TestTLSFailuresArePlain(t *testing.T) {
	t.Parallel()
	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.Config.ErrorLog, secure.TLS = log.New(io.Discard, "", 0), &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	secure.StartTLS()
	defer secure.Close()
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(secure.Certificate())
	both := &tls.Config{RootCAs: trust.RootCAs, Certificates: secure.TLS.Certificates}
	for words, target := range map[string]client.Target{
		"authority that is not trusted": {URL: secure.URL},
		"wants a client certificate":    {URL: secure.URL, TLS: trust},
		"is not for localhost":          {URL: strings.Replace(secure.URL, "127.0.0.1", "localhost", 1), TLS: both},
		"does not use TLS":              {URL: strings.Replace(serve(t, http.NotFound), "http", "https", 1)},
		"HTTP 404":                      {URL: secure.URL, TLS: both},
	} {
		wantError(t, dial(t, target, client.Options{}).Ready(t.Context()), nil, words)
	}
}

func TestRefusalThatOnlyAsksForASessionHidesNoOther(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.HTTP)
	setGate(server, func(w http.ResponseWriter, _ *http.Request, method string) bool {
		said := "Mcp-Session-Id header is required"
		if method == "initialize" {
			said = "Server already initialized"
		}
		http.Error(w, `{"error":{"code":-32600,"message":"`+said+`"}}`, http.StatusBadRequest)
		return true
	})
	wantError(t, server.Connect(client.Options{}).Ready(t.Context()), nil, "already initialized")
}
