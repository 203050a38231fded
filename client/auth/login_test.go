package auth_test

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/client/auth/authtest"
)

const resourcePath = "/.well-known/oauth-protected-resource"

func (w *fixture) serveResource(path, resource, issuer, more string) {
	w.serve(
		path, http.StatusOK, "", fmt.Sprintf(`{"resource":%q,"authorization_servers":[%q]%s}`, resource, issuer, more),
	)
}

// asOwnIssuer makes the server one of revision 2025-03-26.
func (w *fixture) asOwnIssuer() {
	w.mux.Handle("/.well-known/", http.NotFoundHandler())
	for _, path := range []string{"/authorize", "/token", "/register"} {
		w.mux.Handle(path, w.issuer)
	}
}

func (w *fixture) asTenant(metadataPath string) {
	w.serveResource(resourcePath+"/mcp", w.options.ServerURL, w.issuer.URL+"/tenant", "")
	w.issuer.Metadata["issuer"], w.issuer.MetadataPath = w.issuer.URL+"/tenant", metadataPath
}

func (w *fixture) registered(client authtest.Client) {
	w.issuer.Clients["mine"], w.options.ClientID, w.options.ClientSecret = client, "mine", client.Secret
	w.issuer.Metadata["token_endpoint_auth_methods_supported"] = []string{client.AuthMethod}
	delete(w.issuer.Metadata, "registration_endpoint")
}

func TestLoginsThatWork(t *testing.T) {
	for name, arrange := range map[string]func(*fixture){
		"dynamic client": func(*fixture) {},
		"dynamic client with a secret": func(w *fixture) {
			w.issuer.Metadata["token_endpoint_auth_methods_supported"] = []string{"client_secret_post"}
		},
		"public client": func(w *fixture) { w.registered(authtest.Client{AuthMethod: "none"}) },
		"secret as Basic": func(w *fixture) {
			w.registered(authtest.Client{Secret: "s", AuthMethod: "client_secret_basic"})
		},
		"secret in form": func(w *fixture) {
			w.registered(authtest.Client{Secret: "s", AuthMethod: "client_secret_post"})
		},
		"metadata document": func(w *fixture) {
			w.options.MetadataURL = "https://example.com/client.json"
			w.issuer.Clients[w.options.MetadataURL] = authtest.Client{AuthMethod: "none"}
			w.issuer.Metadata["client_id_metadata_document_supported"] = true
			delete(w.issuer.Metadata, "registration_endpoint")
		},
		"metadata document not taken": func(w *fixture) { w.options.MetadataURL = "https://example.com/client.json" },
		"resource metadata at the root, behind a web page": func(w *fixture) {
			w.serve(resourcePath+"/mcp", http.StatusOK, "", "<html>")
			w.serveResource(resourcePath, w.options.ServerURL, w.issuer.URL+"/", "")
		},
		"OpenID":               func(w *fixture) { w.issuer.MetadataPath = "/.well-known/openid-configuration" },
		"tenant":               func(w *fixture) { w.asTenant("/.well-known/oauth-authorization-server/tenant") },
		"OpenID path inserted": func(w *fixture) { w.asTenant("/.well-known/openid-configuration/tenant") },
		"OpenID path appended": func(w *fixture) { w.asTenant("/tenant/.well-known/openid-configuration") },
		"default endpoints":    (*fixture).asOwnIssuer,
		"own metadata": func(w *fixture) {
			w.mux.Handle("/.well-known/", w.issuer)
			w.issuer.Metadata["issuer"] = w.base
		},
		"issuer named in the answer": func(w *fixture) {
			w.issuer.Metadata["authorization_response_iss_parameter_supported"] = true
			w.issuer.Answer = func(answer url.Values) { answer.Set("iss", w.issuer.URL) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t)
			arrange(w)
			session := w.session()
			w.expect(session, "", http.StatusUnauthorized)
			w.expect(w.login(session), "", http.StatusOK)

			// A later run knows nothing of the client but what was stored.
			w.options.ClientID, w.options.ClientSecret, w.options.MetadataURL = "", "", ""
			w.issuer.Revoke("access")
			w.expect(w.session(), "", http.StatusOK)
			w.expect(w.login(w.session()), "", http.StatusOK)
		})
	}
}

func TestLoginsThatAreRefused(t *testing.T) {
	answering := func(name, value string) func(*fixture) {
		return func(w *fixture) { w.issuer.Answer = func(answer url.Values) { answer.Set(name, value) } }
	}
	declaring := func(name string, value any) func(*fixture) {
		return func(w *fixture) { w.issuer.Metadata[name] = value }
	}
	for name, c := range map[string]struct {
		arrange func(*fixture)
		want    string
	}{
		"metadata for another path": {func(w *fixture) {
			w.serveResource(resourcePath+"/mcp", w.base+
				"/m", w.issuer.URL, "")
		}, "metadata is for"},
		"metadata for another host": {func(w *fixture) {
			w.serveResource(resourcePath+"/mcp", w.issuer.URL+
				"/mcp", w.issuer.URL, "")
		}, "metadata is for"},
		"issuer under another name": {declaring("issuer", "https://example.com"), "calls itself"},
		"no PKCE":                   {declaring("code_challenge_methods_supported", []string{"plain"}), "PKCE"},
		"not a web address":         {declaring("authorization_endpoint", "file:///bin/sh"), "not a web address"},
		"no TLS": {
			declaring("authorization_endpoint", "http://example.com/authorize"), "needs https",
		},
		"no registration": {declaring("registration_endpoint", nil), auth.ErrNoClient.Error()},
		"promised issuer missing": {
			declaring("authorization_response_iss_parameter_supported", true), "does not name",
		},
		"another issuer answers": {answering("iss", "https://example.com"), "does not name"},
		"the user declines":      {answering("error", "access_denied"), "refused: access_denied"},
		"redirect off this machine": {
			func(w *fixture) { w.options.RedirectURL = "https://example.com/" }, "must be on this machine",
		},
		"credentials without any": {func(w *fixture) { w.options.ClientCredentials = true }, "need a client ID"},
		"no login on offer": {func(w *fixture) {
			w.asOwnIssuer()
			w.serve("/mcp", http.StatusOK, "", "")
		}, "asks for no login"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t)
			c.arrange(w)
			expectError(t, w.tryLogin(w.session()), c.want)
			w.expectRequests("/token", 0)
		})
	}
}

func TestDocumentSizeLimit(t *testing.T) {
	w := newFixture(t)
	w.issuer.Metadata["padding"] = strings.Repeat("x", 1<<20-1000)
	w.login(w.session())
	w.issuer.Metadata["padding"] = strings.Repeat("x", 8<<20)
	expectError(t, w.tryLogin(w.session()), "over 1 MiB")
}

func TestPastedRedirect(t *testing.T) {
	w := newFixture(t)
	login := func(paste func(redirect string) string) error {
		pasted := make(chan string, 2)
		return w.session().Login(t.Context(), client.LoginPrompt{Pasted: pasted, Visit: func(address string) {
			pasted <- "\n"
			pasted <- paste(authtest.Approve(t, address))
		}})
	}
	err := login(func(redirect string) string { return strings.Replace(redirect, "state=", "state=x", 1) })
	expectError(t, err, "does not belong to this login")
	if err := login(func(redirect string) string {
		return ` "` + redirect[:50] + "\r\n" + redirect[50:] +
			`#_=_"`
	}); err != nil {
		t.Fatal(err)
	}
	w.expect(w.session(), "", http.StatusOK)
}

func TestStrayRequestDoesNotEndTheLoginAndCancellingKeepsTheOldOne(t *testing.T) {
	w := newFixture(t)
	session := w.login(w.session())
	ctx, cancel := context.WithCancel(t.Context())
	err := session.Login(ctx, client.LoginPrompt{Visit: func(address string) {
		response, err := http.Get(strings.Replace(authtest.Approve(t, address), "state=", "state=x", 1))
		if err != nil || response.StatusCode != http.StatusBadRequest {
			t.Fatalf("the callback answered %v, %v", response, err)
		}
		response.Body.Close()
		cancel()
	}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	w.expect(w.session(), "", http.StatusOK)
}

func TestScopeSelection(t *testing.T) {
	for _, c := range []struct{ name, own, demanded, listed, want string }{
		{"none", "", "", `[]`, ""},
		{"listed", "", "", `["a","b"]`, "a b offline_access"},
		{"demanded", "", "c", `["a","b"]`, "c offline_access"},
		{"the user's", "mine", "c", `["a","b"]`, "mine c offline_access"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newFixture(t)
			w.options.Scopes, w.issuer.Metadata["scopes_supported"] = strings.Fields(c.own), []string{"offline_access"}
			w.serveResource(resourcePath+"/mcp", w.options.ServerURL, w.issuer.URL, `,"scopes_supported":`+c.listed)
			session := w.session()
			w.expect(session, c.demanded, http.StatusUnauthorized)
			w.login(session)
			if got := w.lastAsked("/authorize", "scope"); got != c.want {
				t.Errorf("asked for %q, want %q", got, c.want)
			}
		})
	}
}

func TestStepUpCarriesOverToTheNextRun(t *testing.T) {
	w := newFixture(t)
	first := w.session()
	w.expect(first, "read", http.StatusUnauthorized)
	w.expect(w.login(first), "write", http.StatusForbidden)
	w.login(w.session())
	w.expect(first, "write", http.StatusOK)
	w.expect(first, "read", http.StatusOK)
	w.expectRequests("/register", 1)
}

func TestStepUpGivesUp(t *testing.T) {
	w := newFixture(t)
	w.serve("/mcp", http.StatusForbidden, `Bearer error="insufficient_scope", scope="admin"`, "")
	session := w.session()
	w.login(w.login(session))
	if err := w.tryLogin(session); !errors.Is(err, auth.ErrStillRefused) {
		t.Errorf("got %v", err)
	}
	w.expectRequests("/authorize", 2)
}

func TestClientsStayWithTheirIssuer(t *testing.T) {
	w, other := newFixture(t), authtest.NewIssuer(t)
	w.registered(authtest.Client{Secret: "s", AuthMethod: "client_secret_post"})
	w.login(w.session())
	w.serveResource(resourcePath+"/mcp", w.options.ServerURL, other.URL, "")
	expectError(t, w.tryLogin(w.session()), "belongs to "+w.issuer.URL)
	if len(other.Requests("/authorize"))+len(other.Requests("/token")) > 0 {
		t.Error("the client was shown to another issuer")
	}
}

func TestClientCredentials(t *testing.T) {
	curve, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	prime, _ := rsa.GenerateKey(rand.Reader, 1024)
	_, edwards, _ := ed25519.GenerateKey(nil)
	for name, key := range map[string]crypto.Signer{"secret": nil, "ECDSA": curve, "RSA": prime, "Ed25519": edwards} {
		t.Run(name, func(t *testing.T) {
			w := newFixture(t)
			w.options.ClientCredentials = true
			w.registered(authtest.Client{Secret: "s", AuthMethod: "client_secret_basic"})
			if key != nil {
				w.registered(authtest.Client{AuthMethod: "private_key_jwt", Key: key.Public()})
				w.options.PrivateKeyFile = filepath.Join(t.TempDir(), "key.pem")
				der, _ := x509.MarshalPKCS8PrivateKey(key)
				if err := os.WriteFile(
					w.options.PrivateKeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), 0o600,
				); err != nil {
					t.Fatal(err)
				}
			}
			session := w.session()
			w.expect(session, "read", http.StatusOK)
			w.expect(session, "write", http.StatusOK)
			w.issuer.Revoke("")
			w.expect(w.session(), "read", http.StatusOK)
			w.expectRequests("/token", 3)
			w.expectRequests("/authorize", 0)
		})
	}
}

func TestErrorsHoldNoSecrets(t *testing.T) {
	w := newFixture(t)
	w.options.ServerURL += "?key=hunter2"
	w.registered(authtest.Client{Secret: "hunter2", AuthMethod: "client_secret_post"})
	w.issuer.BreakTokens(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error":"invalid_request","error_description":%q}`, r.Form.Encode())
	})
	err := w.tryLogin(w.session())
	expectError(t, err, "invalid_request")
	if text := err.Error(); strings.Contains(text, "hunter2") || strings.Contains(text, w.lastAsked("/token", "code")) {
		t.Error(text)
	}
}

func TestSecretsDoNotFollowARedirect(t *testing.T) {
	w, other := newFixture(t), authtest.NewIssuer(t)
	w.issuer.BreakTokens(http.RedirectHandler(other.URL+"/token", http.StatusTemporaryRedirect).ServeHTTP)
	expectError(t, w.tryLogin(w.session()), "HTTP 307")
	if len(other.Requests("/token")) > 0 {
		t.Error("the code was sent on")
	}
}

func TestWhatTheBrowserIsGiven(t *testing.T) {
	t.Setenv("SSH_CONNECTION", "set")
	expectError(t, auth.OpenBrowser("https://example.com"), "over SSH")
	for _, address := range []string{
		"file:///etc/passwd", "javascript:alert(1)", "--help", "https:opaque", "ms-settings://x", "",
	} {
		expectError(t, auth.OpenBrowser(address), "only http and https")
	}
	for address, suspect := range map[string]bool{
		"https://example.com/a": false, "http://localhost:1": false,
		"http://example.com": true, "https://xn--e1a.example": true, "https://ехample.com": true,
		"https://bank.example@example.com": true,
	} {
		if site, err := auth.SiteOf(address); err != nil || (site.Warning != "") != suspect {
			t.Errorf("%s: %+v, %v", address, site, err)
		}
	}
}
