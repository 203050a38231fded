package auth_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/client/auth/authtest"
)

// issuerBehind moves the issuer's token endpoint to a server of the test's own.
func (w *fixture) issuerBehind(server *httptest.Server) {
	w.Cleanup(server.Close)
	w.issuer.Metadata["token_endpoint"] = server.URL + "/token"
}

func TestHeadersGoToTheServersOriginOnly(t *testing.T) {
	w := newFixture(t)
	w.options.Header = http.Header{"X-Gate": {"open"}}
	w.mux.HandleFunc(resourcePath+"/mcp", func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Gate") == "open" {
			fmt.Fprintf(out, `{"authorization_servers":[%q]}`, w.issuer.URL)
		}
	})
	w.issuerBehind(httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Gate") != "" {
			t.Error("the issuer got the server's header")
		}
		w.issuer.ServeHTTP(out, r)
	})))
	w.expect(w.login(w.session()), "", http.StatusOK)
}

func TestAnIssuerGetsTheCertificateOnlyIfItNeedsIt(t *testing.T) {
	for policy, want := range map[tls.ClientAuthType]bool{
		tls.RequestClientCert: false, tls.RequireAnyClientCert: true,
	} {
		w := newFixture(t)
		var shown atomic.Bool
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			shown.Store(len(r.TLS.PeerCertificates) > 0)
			w.issuer.ServeHTTP(out, r)
		}))
		server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: policy}, log.New(io.Discard, "", 0)
		server.StartTLS()
		w.issuerBehind(server)
		w.options.TLS = &tls.Config{RootCAs: x509.NewCertPool(), Certificates: server.TLS.Certificates}
		w.options.TLS.RootCAs.AddCert(server.Certificate())
		w.login(w.session())
		if shown.Load() != want {
			t.Errorf("with %v, shown = %v", policy, !want)
		}
	}
}

func TestTheChallengeComesFromTheRequestThatIsRefused(t *testing.T) {
	for _, refused := range []string{"resources/list", "body"} {
		w := newFixture(t)
		w.mux.Handle("/.well-known/", http.NotFoundHandler())
		w.serveResource("/elsewhere", w.options.ServerURL, w.issuer.URL, "")
		w.mux.HandleFunc("/mcp", func(out http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			_, id, _ := strings.Cut(string(body), `"id":`)
			id, _, _ = strings.Cut(id, ",")
			out.Header().Set("Content-Type", "application/json")
			switch {
			case strings.Contains(string(body), refused):
				out.Header().Set("WWW-Authenticate", `Bearer resource_metadata="/elsewhere", scope="notes"`)
				out.WriteHeader(http.StatusUnauthorized)
			case strings.Contains(string(body), `"initialize"`):
				fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,"result":{"protocolVersion":"2025-11-25",
					"capabilities":{"resources":{}},"serverInfo":{"name":"s","version":"1"}}}`, id)
			case id != "":
				fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"no"}}`, id)
			default:
				out.WriteHeader(http.StatusAccepted)
			}
		})
		if refused == "body" { // Only an earlier run can have met this refusal.
			w.expect(w.session(), "", http.StatusUnauthorized)
		}
		w.login(w.session())
		if got := w.lastAsked("/authorize", "scope"); got != "notes" {
			t.Errorf("%s: asked for %q", refused, got)
		}
	}
}

func TestLifetimesAsIssuersWriteThem(t *testing.T) {
	for _, answer := range []string{
		`{"access_token":"a","expires_in":3599.9}`, `{"access_token":"a","expires_in":"3600.0"}`,
		`{"access_token":"a","expires_in":1e30}`, `access_token=a&expires_in=3600`,
	} {
		w := newFixture(t)
		w.keyring.absent = true
		w.issuer.BreakTokens(func(out http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(out, answer) })
		w.login(w.session())
		if _, text := w.file(); !strings.Contains(text, `"renewAt": "2`) {
			t.Errorf("%s gave %s", answer, text)
		}
	}
}

func TestARefusalNamesItsExceptionWhichIsRemembered(t *testing.T) {
	for flag, arrange := range map[string]func(*fixture){
		"--assume-pkce": func(w *fixture) { delete(w.issuer.Metadata, "code_challenge_methods_supported") },
		"--issuer https://id.example/{tenantid}/v2": func(w *fixture) {
			w.issuer.Metadata["issuer"] = "https://id.example/{tenantid}/v2"
			w.issuer.Answer = func(answer url.Values) { answer.Set("iss", "https://id.example/ours/v2") }
		},
		"--issuer 'https://id.example/$(x)'": func(w *fixture) {
			w.issuer.Metadata["issuer"] = "https://id.example/$(x)"
		},
		"--no-resource": func(w *fixture) {
			w.issuerBehind(httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
				if r.FormValue("resource") != "" {
					http.Error(out, `{"error":"invalid_target"}`, http.StatusBadRequest)
					return
				}
				w.issuer.ServeHTTP(out, r)
			})))
		},
	} {
		t.Run(flag, func(t *testing.T) {
			w := newFixture(t)
			arrange(w)
			rule, ok := errors.AsType[*auth.RuleError](w.tryLogin(w.session()))
			if !ok || rule.Flag() != flag {
				t.Fatalf("got %v", rule)
			}
			w.options.Exceptions = rule.Lift
			w.login(w.session())
			w.options.Exceptions = auth.Exceptions{}
			if err := w.login(w.session()).Logout(t.Context()); err != nil {
				t.Error(err)
			}
			if w.tryLogin(w.session()) == nil {
				t.Error("the exception outlived the login")
			}
		})
	}
}

func TestAnotherHostCannotUseARememberedIssuer(t *testing.T) {
	w, other := newFixture(t), authtest.NewIssuer(t)
	w.options.Issuer = "https://id.example"
	w.issuer.Metadata["issuer"], other.Metadata["issuer"] = w.options.Issuer, w.options.Issuer
	w.login(w.session())
	w.options.Issuer = ""
	w.serveResource(resourcePath+"/mcp", w.options.ServerURL, other.URL, "")
	expectError(t, w.tryLogin(w.session()), "calls itself")
}

func TestLogoutRevokes(t *testing.T) {
	w := newFixture(t)
	w.keyring.absent = true
	w.registered(authtest.Client{Secret: "s", AuthMethod: "client_secret_basic"})
	w.login(w.session())
	path, copied := w.file()
	if err := w.session().Logout(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(copied), 0o600); err != nil {
		t.Fatal(err)
	}
	w.expect(w.session(), "", http.StatusUnauthorized)

	w.issuer.Metadata["revocation_endpoint"] = w.issuer.URL + "/missing"
	err := w.login(w.session()).Logout(t.Context())
	if left, _ := filepath.Glob(filepath.Join(w.options.Dir, "*.json")); !errors.Is(err, auth.ErrNotRevoked) ||
		left != nil {
		t.Errorf("got %v, and %v is left", err, left)
	}
}
