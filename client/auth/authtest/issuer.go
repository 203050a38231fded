// Package authtest is a strict OAuth authorization server on loopback, for tests.
package authtest

import (
	"crypto"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"
)

// Issuer approves every well-formed request. Its fields are set before it is used.
type Issuer struct {
	URL string
	// Metadata is served at MetadataPath. A test adds and deletes what it likes.
	Metadata     map[string]any
	MetadataPath string
	// Clients are the registered ones, by ID.
	Clients map[string]Client
	// ExpiresIn is the life of a token in seconds. A negative one has run out on arrival.
	ExpiresIn float64
	// Answer, if set, alters the parameters that the browser is sent back with.
	Answer func(url.Values)

	mu       sync.Mutex
	requests map[string][]url.Values
	// grants are the authorization requests behind each code and token.
	grants     map[string]url.Values
	tokenFault http.HandlerFunc
}

// Client is a registered client.
type Client struct {
	Secret, AuthMethod string
	Key                crypto.PublicKey
}

// NewIssuer starts an issuer that registers clients.
func NewIssuer(t testing.TB) *Issuer {
	i := &Issuer{
		MetadataPath: "/.well-known/oauth-authorization-server", Clients: map[string]Client{}, ExpiresIn: 3600,
		requests: map[string][]url.Values{}, grants: map[string]url.Values{},
	}
	server := httptest.NewServer(i)
	t.Cleanup(server.Close)
	i.URL = server.URL
	i.Metadata = map[string]any{
		"issuer": i.URL, "authorization_endpoint": i.URL + "/authorize", "token_endpoint": i.URL + "/token",
		"registration_endpoint": i.URL + "/register", "revocation_endpoint": i.URL + "/revoke",
		"code_challenge_methods_supported": []string{"S256"},
	}
	return i
}

// Requests are the parameters of each request so far to a path such as "/token".
func (i *Issuer) Requests(path string) []url.Values {
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.Clone(i.requests[path])
}

// Omit takes a field out of the metadata, for a client in another process.
func (i *Issuer) Omit(field string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	delete(i.Metadata, field)
}

// Revoke withdraws the secrets that begin with prefix: "access", "refresh", or "" for all.
func (i *Issuer) Revoke(prefix string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	for secret := range i.grants {
		if strings.HasPrefix(secret, prefix) {
			delete(i.grants, secret)
		}
	}
}

// BreakTokens has fault answer for the token endpoint, until it is called with nil.
func (i *Issuer) BreakTokens(fault http.HandlerFunc) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.tokenFault = fault
}

func (i *Issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i.mu.Lock()
	defer i.mu.Unlock()
	_ = r.ParseForm() // what is missing is refused below
	i.requests[r.URL.Path] = append(i.requests[r.URL.Path], r.Form)
	switch path := r.URL.Path; {
	case path == i.MetadataPath:
		reply(w, http.StatusOK, i.Metadata)
	case path == "/register":
		i.register(w, r)
	case path == "/authorize":
		i.authorize(w, r)
	case path == "/revoke" && i.authenticates(r):
		i.redeem(r.Form.Get("token"))
	case path == "/token" && i.tokenFault != nil:
		i.tokenFault(w, r)
	case path == "/token":
		i.token(w, r)
	default:
		http.NotFound(w, r)
	}
}

func reply(w http.ResponseWriter, status int, body map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body) // the client reports a short answer
}

func refuse(w http.ResponseWriter, code string) {
	reply(w, http.StatusBadRequest, map[string]any{"error": code})
}

func (i *Issuer) register(w http.ResponseWriter, r *http.Request) {
	var request struct {
		AuthMethod string `json:"token_endpoint_auth_method"`
		Type       string `json:"application_type"`
	}
	if json.UnmarshalRead(r.Body, &request) != nil || request.Type != "native" {
		refuse(w, "invalid_client_metadata")
		return
	}
	id, client := "client-"+rand.Text(), Client{AuthMethod: request.AuthMethod}
	if client.AuthMethod != "none" {
		client.Secret = "secret-" + rand.Text()
	}
	i.Clients[id] = client
	reply(w, http.StatusCreated, map[string]any{"client_id": id, "client_secret": client.Secret})
}

func (i *Issuer) authorize(w http.ResponseWriter, r *http.Request) {
	if _, known := i.Clients[r.Form.Get("client_id")]; !known || r.Form.Get("code_challenge_method") != "S256" {
		refuse(w, "invalid_request")
		return
	}
	answer := url.Values{"code": {i.issue("code", r.Form)}, "state": r.Form["state"]}
	if i.Answer != nil {
		i.Answer(answer)
	}
	http.Redirect(w, r, r.Form.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
}

func (i *Issuer) issue(kind string, grant url.Values) string {
	secret := kind + "-" + rand.Text()
	i.grants[secret] = grant
	return secret
}

// redeem makes codes and refresh tokens work once.
func (i *Issuer) redeem(secret string) url.Values {
	defer delete(i.grants, secret)
	return i.grants[secret]
}

func (i *Issuer) token(w http.ResponseWriter, r *http.Request) {
	if !i.authenticates(r) {
		refuse(w, "invalid_client")
		return
	}
	grant, tokens := r.Form, map[string]any{"token_type": "bearer", "expires_in": i.ExpiresIn}
	switch r.Form.Get("grant_type") {
	case "authorization_code":
		grant = i.redeem(r.Form.Get("code"))
		if grant.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.Form.Get("code_verifier")) ||
			grant.Get("redirect_uri") != r.Form.Get("redirect_uri") {
			grant = nil
		}
	case "refresh_token":
		grant = i.redeem(r.Form.Get("refresh_token"))
	}
	if grant == nil || grant.Get("resource") != r.Form.Get("resource") {
		refuse(w, "invalid_grant")
		return
	}
	tokens["access_token"] = i.issue("access", grant)
	if r.Form.Get("grant_type") != "client_credentials" {
		tokens["refresh_token"] = i.issue("refresh", grant)
	}
	reply(w, http.StatusOK, tokens)
}

// authenticates reports whether a client has proved itself in the way that it registered.
func (i *Issuer) authenticates(r *http.Request) bool {
	if id, secret, basic := r.BasicAuth(); basic {
		return i.Clients[id] == Client{Secret: secret, AuthMethod: "client_secret_basic"}
	}
	id := r.Form.Get("client_id")
	client := i.Clients[id]
	if client.AuthMethod == "private_key_jwt" {
		_, err := jwt.Parse(r.Form.Get("client_assertion"), func(*jwt.Token) (any, error) { return client.Key, nil },
			jwt.WithAudience(i.URL), jwt.WithIssuer(id), jwt.WithSubject(id), jwt.WithExpirationRequired())
		return err == nil
	}
	return (client.AuthMethod == "none" || client.AuthMethod == "client_secret_post") &&
		client.Secret == r.Form.Get("client_secret")
}

// Protect lets through to next only this issuer's tokens for the server at path
// /mcp, and serves its metadata. needs, if set, gives the scope that a request takes.
func (i *Issuer) Protect(next http.Handler, needs func(*http.Request) string) http.Handler {
	const metadataPath = "/.well-known/oauth-protected-resource/mcp"
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		resource, scope := "http://"+r.Host+"/mcp", ""
		if r.URL.Path == metadataPath {
			reply(w, http.StatusOK, map[string]any{"resource": resource, "authorization_servers": []string{i.URL}})
			return
		}
		if needs != nil {
			scope = needs(r)
		}
		i.mu.Lock()
		grant := i.grants[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
		i.mu.Unlock()
		challenge := fmt.Sprintf(`Bearer resource_metadata="http://%s%s", scope=%q`, r.Host, metadataPath, scope)
		switch {
		case grant.Get("resource") != resource:
			w.Header().Set("WWW-Authenticate", challenge)
			w.WriteHeader(http.StatusUnauthorized)
		case scope != "" && !slices.Contains(strings.Fields(grant.Get("scope")), scope):
			w.Header().Set("WWW-Authenticate", challenge+`, error="insufficient_scope"`)
			w.WriteHeader(http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// Approve plays a user who approves, and returns where the browser is sent next.
func Approve(t testing.TB, address string) (redirect string) {
	t.Helper()
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := browser.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusFound {
		t.Fatalf("%s answered %s", address, response.Status)
	}
	return response.Header.Get("Location")
}

// Visit approves in a browser on this machine, which reaches the callback.
func Visit(t testing.TB, address string) {
	t.Helper()
	response, err := http.Get(Approve(t, address))
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
}
