package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

type gate = func(http.ResponseWriter, *http.Request, string) bool

func setGate(server *mcptest.Server, g gate) {
	server.Configure(func(s *mcptest.Settings) { s.Gate = g })
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestEveryTransportAndRevisionIsNegotiated(t *testing.T) {
	t.Parallel()
	for _, kind := range []transport.Kind{transport.Stdio, transport.SSE, transport.StreamableHTTP} {
		for _, protocol := range resource.Protocols {
			way := mcptest.Way{Transport: kind, Protocol: protocol}
			t.Run(way.String(), func(t *testing.T) {
				server := mcptest.New(t, way)
				server.Configure(func(s *mcptest.Settings) { s.PageSize = 2 })
				uris := putMany(server, 7)
				conn := server.Connect(client.Options{})
				wantListing(t, conn, uris...)
				wantText(t, conn, uris[5], "document 5")
				status := conn.Status()
				wantEqual(
					t, []any{status.State, status.Transport, status.Protocol, status.ServerName},
					[]any{client.Connected, kind, protocol, "fake"},
				)
				_, err := conn.Read(t.Context(), "demo://nope")
				wantError(t, err, resource.ErrNotFound, "fake: demo://nope: ")
				wantEqual(t, conn.Probe(t.Context(), uris[0]), nil)
				wantDeviations(t, conn)
			})
		}
	}
}

func TestLegacyServersThatMishandleDiscoverStillConnect(t *testing.T) {
	t.Parallel()
	for name, mishandle := range map[string]func(http.ResponseWriter, *http.Request){
		"500":     func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "boom", 500) },
		"401":     func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(401) },
		"403":     func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(403) },
		"202":     func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(202) },
		"garbage": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>what?") },
		"empty": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":{}}`)
		},
		"hangs":    func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"hangs up": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"no id": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `{"jsonrpc":"2.0","id":null,"error":"no"}`)
		},
		"legacy only": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"error":{"code":-32022,"data":{"supported":["2025-11-25"]}}}`, 400)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := mcptest.New(t, mcptest.HTTP)
			server.Put(hello, "hi")
			setGate(server, func(w http.ResponseWriter, r *http.Request, method string) bool {
				if method == "server/discover" {
					mishandle(w, r)
				}
				return method == "server/discover"
			})
			wantListing(t, server.Connect(client.Options{}), hello)
		})
	}
	t.Run("a process that is too old for skills is never asked", func(t *testing.T) {
		server := mcptest.New(t, mcptest.Way{Transport: transport.Stdio, Protocol: "2025-06-18"})
		server.Handle(
			"server/discover", func(*mcptest.Request) (any, error) { server.Kill(); return nil, mcptest.ErrNoReply },
		)
		conn := server.Connect(client.Options{})
		wantListing(t, conn)
		wantEqual(t, server.Count("server/discover"), 0)
		wantEqual(t, conn.Probe(t.Context(), ""), nil)
		wantDeviations(t, conn, "mishandled-unknown-method")
	})
}

func TestServerThatRefusesOurRevisionIsOfferedOlderOnes(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Way{Transport: transport.Stdio, Protocol: "2024-11-05"})
	server.Handle("initialize", func(r *mcptest.Request) (any, error) {
		if !strings.Contains(string(r.RawParams), "2024-11-05") {
			return nil, &mcptest.Error{Code: -32602, Message: "Unsupported protocol version"}
		}
		return r.Default()
	})
	wantListing(t, server.Connect(client.Options{}))
}

func TestPinnedRevisionIsKept(t *testing.T) {
	t.Parallel()
	target := mcptest.New(t, mcptest.HTTP).Target()
	for protocol, words := range map[string]string{
		"2024-11-05": "speaks 2025-11-25", "1999": "is not known", resource.ModernProtocol: "400",
	} {
		target.Protocol = protocol
		wantError(t, dial(t, target, client.Options{}).Ready(t.Context()), nil, words)
	}
}

func TestWhatIsNotAServerGivesAClearError(t *testing.T) {
	t.Parallel()
	stopped := mcptest.New(t, mcptest.HTTP)
	stopped.Stop()
	for words, target := range map[string]client.Target{
		"that the server is running": stopped.Target(),
		"answers with text/html": {
			URL: serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>hi</html>") }),
		},
		"not an MCP endpoint": {
			URL: serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"status":"ok"}`) }),
		},
		"HTTP 404":          {URL: serve(t, http.NotFound)},
		"HTTP 403":          {URL: serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(403) })},
		"not a valid http":  {URL: "ftp://x"},
		"command not found": {Command: []string{"mcpview-no-such-command"}},
	} {
		target.Name = "docs"
		conn := dial(t, target, client.Options{})
		_, err := gather(conn.Resources(t.Context()))
		wantError(t, err, nil, "docs: ", words)
		wantEqual(t, conn.Status().State, client.Failed)
	}
}

// switchedAuth sends a token once it has one.
type switchedAuth struct {
	next     http.RoundTripper
	loggedIn atomic.Bool
}

func (a *switchedAuth) Wrap(next http.RoundTripper) http.RoundTripper { a.next = next; return a }

func (a *switchedAuth) Login(context.Context, client.LoginPrompt) error {
	a.loggedIn.Store(true)
	return nil
}

func (a *switchedAuth) RoundTrip(r *http.Request) (*http.Response, error) {
	if a.loggedIn.Load() {
		r.Header.Set("Authorization", "Bearer open-sesame")
	}
	return a.next.RoundTrip(r)
}

func TestLoginIsAskedForAndThenUsed(t *testing.T) {
	t.Parallel()
	for _, way := range []mcptest.Way{mcptest.SSE, mcptest.HTTP, mcptest.ModernHTTP} {
		server := mcptest.New(t, way)
		server.Put(hello, "hi")
		setGate(server, func(w http.ResponseWriter, r *http.Request, _ string) bool {
			refused := r.Header.Get("Authorization") != "Bearer open-sesame"
			if refused {
				w.WriteHeader(http.StatusUnauthorized)
			}
			return refused
		})
		target := server.Target()
		target.Auth = &switchedAuth{}
		conn := dial(t, target, client.Options{})
		listing := followResources(t, conn)
		wantError(t, conn.Ready(t.Context()), resource.ErrNeedsLogin, "401")
		wantEqual(t, target.Auth.Login(t.Context(), client.LoginPrompt{}), nil)
		conn.Reconnect()
		wantEqual(t, conn.Ready(t.Context()), nil)
		listing.shows(hello)
	}
}

func TestCredentialsDoNotFollowARedirectToAnotherOrigin(t *testing.T) {
	t.Parallel()
	for _, status := range []int{301, 302, 307, 308} {
		for _, way := range []mcptest.Way{mcptest.SSE, mcptest.HTTP, mcptest.ModernHTTP} {
			server := mcptest.New(t, way)
			setGate(server, func(_ http.ResponseWriter, r *http.Request, _ string) bool {
				if all := fmt.Sprint(r.Header); strings.Contains(all, "sesame") {
					t.Errorf("the other origin got %s", all)
				}
				return false
			})
			auth := &switchedAuth{}
			auth.loggedIn.Store(true)
			address := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("X-Key") != "sesame-key" {
					t.Error("the first origin lacks the header")
				}
				http.Redirect(w, r, server.Target().URL, status)
			})
			wantListing(t, dial(t, client.Target{URL: address +
				"?key=sesame", Auth: auth, Header: http.Header{"X-Key": {"sesame-key"}}}, client.Options{}))
		}
	}
}

func TestMessageEndpoints(t *testing.T) {
	t.Parallel()
	connect := func(t *testing.T, format string) *client.Conn {
		server := mcptest.New(t, mcptest.SSE)
		server.Configure(func(s *mcptest.Settings) {
			s.Endpoint = func(path string) string { return fmt.Sprintf(format, path[1:]) }
		})
		behind := ok(url.Parse(strings.TrimSuffix(server.Target().URL, "/mcp")))(t)
		address := serve(t, http.StripPrefix("/team/docs", httputil.NewSingleHostReverseProxy(behind)).ServeHTTP)
		return dial(t, client.Target{URL: address + "/team/docs/mcp"}, client.Options{})
	}
	for format, deviation := range map[string]string{
		"event: endpoint\ndata: /team/docs/%s\n\n":          "",
		"event: endpoint\ndata: %s\n\n":                     "",
		"\ufeff: hi\r\rdata:%s\revent:endpoint\r\r":         "",
		"event: endpoint\ndata: \"/team/docs/%s\"\n\n":      "",
		"event: endpoint\ndata: /%s\n\n":                    "wrong-endpoint",
		"event: ping\ndata: 1\n\ndata: /team/docs/%s\r\n\n": "wrong-endpoint",
	} {
		conn := connect(t, format)
		wantListing(t, conn)
		// The reply may overtake the POST whose success reveals the deviation.
		mcptest.Eventually(t, "the deviation is recorded", func() bool {
			return deviation == "" ||
				len(conn.Deviations()) > 0
		})
		wantDeviations(t, conn, deviation)
	}
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the other origin was contacted") })
	wantError(t, connect(t, "event: endpoint\ndata: "+other+"/%s\n\n").Ready(t.Context()), nil, "another origin")
}

func TestServerThatOpensItsEventStreamForAPostIsFoundToBeSSE(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.SSE)
	setGate(server, func(_ http.ResponseWriter, r *http.Request, _ string) bool {
		if r.URL.Path == "/mcp" {
			r.Method = http.MethodGet
		}
		return false
	})
	conn := server.Connect(client.Options{})
	wantListing(t, conn)
	wantEqual(t, conn.Status().Transport, transport.SSE)
}

func TestOnlyWhatIsOfferedIsAskedFor(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.HTTP)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":null}` })
	server.Put(hello, "hi")
	conn := server.Connect(client.Options{})
	wantListing(t, conn)
	wantEqual(t, len(ok(gather(conn.Tools(t.Context())))(t)), 0)
	wantEqual(t, len(ok(gather(conn.Directory(t.Context(), hello)))(t)), 0)
	wantEqual(t, len(ok(conn.Complete(t.Context(), resource.Completion{Prompt: "p"}))(t)), 0)
	_, err := conn.Read(t.Context(), hello)
	wantError(t, err, resource.ErrNotFound, "offers no resources")
	for _, method := range []string{
		"resources/list", "resources/read", "tools/list", "resources/directory/read", "completion/complete",
	} {
		wantEqual(t, server.Count(method), 0)
	}
}

func TestCloseEndsEverything(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "hi")
		target, released := server.Target(), 0
		target.Release = func() { released++ }
		conn := dial(t, target, client.Options{})
		statuses := record(t, conn.FollowStatus)
		for range conn.Follow(t.Context(), hello, resource.FollowOptions{}) {
			statuses.until("a subscription", func(s client.Status) bool { return s.Subscriptions == 1 })
			wantEqual(t, conn.Close(), nil)
		}
		wantEqual(t, conn.Close(), nil)
		wantEqual(t, released, 1)
		statuses.until("closed", func(s client.Status) bool { return s.State == client.Closed })
		_, err := conn.Read(t.Context(), hello)
		wantError(t, err, resource.ErrClosed)
		mcptest.Eventually(t, "no subscription", func() bool { return server.Subscriptions() == 0 })
	})
}

// trusting makes a connection accept the certificate of a test server.
type trusting struct{ server *httptest.Server }

func (a trusting) Wrap(http.RoundTripper) http.RoundTripper { return a.server.Client().Transport }

func (a trusting) Login(context.Context, client.LoginPrompt) error { return errors.ErrUnsupported }

func TestHTTPSIsNeverFollowedToHTTP(t *testing.T) {
	t.Parallel()
	plain := mcptest.New(t, mcptest.ModernHTTP)
	secure := httptest.NewTLSServer(http.RedirectHandler(plain.Target().URL, http.StatusTemporaryRedirect))
	defer secure.Close()
	conn := dial(t, client.Target{URL: secure.URL, Auth: trusting{secure}}, client.Options{})
	wantError(t, conn.Ready(t.Context()), nil, "from https to an unencrypted address")
	wantEqual(t, plain.Count("server/discover"), 0)
}

func TestRedirectToItsOwnHostStaysOnHTTPS(t *testing.T) {
	t.Parallel()
	secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/mcp/" {
			http.Redirect(w, r, "http://"+r.Host+"/mcp", http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(
			w, `{"jsonrpc":"2.0","id":1,"result":{"supportedVersions":["2026-07-28"],"capabilities":{}}}`,
		)
	}))
	defer secure.Close()
	target := client.Target{URL: secure.URL + "/mcp/", Auth: trusting{secure}, Protocol: resource.ModernProtocol}
	wantEqual(t, dial(t, target, client.Options{}).Ready(t.Context()), nil)
}
