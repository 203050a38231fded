// Package auth logs in to MCP servers with OAuth, and keeps those logins.
//
// A Session wraps one server's HTTP transport. It adds and renews the token by itself, but involves the user only
// when Login is called. A token goes only to the server's own origin, and no error holds one. Any number of
// goroutines and processes may share a stored login.
package auth

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/crash"
)

// Options say whom a Session logs in to, and as what. Only ServerURL is needed
// where the authorization server registers clients by itself.
type Options struct {
	ServerURL string
	// ClientID names a pre-registered client, which may prove itself with a
	// secret or with the PEM key in PrivateKeyFile.
	ClientID, ClientSecret, PrivateKeyFile string
	// MetadataURL is the address of a client ID metadata document.
	MetadataURL string
	// RedirectURL is the loopback address that the client was registered with.
	// The default is http://127.0.0.1:PORT/callback, on any free port.
	RedirectURL string
	// Scopes replace those that the server lists. Those that it demands are added.
	Scopes []string
	// ClientCredentials logs in as the client itself, with no user or browser.
	ClientCredentials bool
	Exceptions

	// Header and TLS are the server's own. A login's requests need them to pass the same gateway.
	Header http.Header
	TLS    *tls.Config

	// Dir is where logins are kept. The default is logins in mcpview's config folder.
	Dir string
	// Keyring replaces the system's.
	Keyring Keyring
}

// Session holds the login to one server. It is a client.Authorizer.
type Session struct {
	options Options
	server  *url.URL
	store   *store

	// login is nil until the store has been read. What it points to never changes.
	login   atomic.Pointer[login]
	refusal atomic.Pointer[challenge]
	masker  atomic.Pointer[secrets.Masker]
	// renewedAt is when a token that the server has yet to accept was fetched.
	renewedAt atomic.Pointer[time.Time]

	// editLock is held while the login is replaced, and guards the rest. It is a channel so that a wait can end.
	editLock chan struct{}
	// granted counts this session's logins by their scopes.
	granted map[string]int
	// remembered has the secrets that masker knows, the newest first.
	remembered []string
}

// renewalPause keeps a server that refuses every token from causing a refresh for each request.
const renewalPause = time.Minute

// New returns the session for a server. It does no I/O.
func New(options Options) *Session {
	server, err := url.Parse(options.ServerURL)
	if err != nil {
		server = &url.URL{} // no request matches it, and Login refuses it
	}
	return &Session{
		options: options, server: server, store: newStore(server, options),
		editLock: make(chan struct{}, 1), granted: map[string]int{},
	}
}

// Options are those that the session was made with.
func (s *Session) Options() Options { return s.options }

// Wrap adds the access token to requests for the server's own origin, unless
// they have an Authorization header, and renews it when it has run out.
func (s *Session) Wrap(next http.RoundTripper) http.RoundTripper { return &transport{s, next} }

type transport struct {
	*Session
	next http.RoundTripper
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if origin(request.URL) != origin(t.server) || request.Header.Get("Authorization") != "" {
		return t.next.RoundTrip(request)
	}
	ctx := request.Context()
	used, err := t.current(ctx)
	if err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, err
	}
	response, refusal, err := t.send(request, used)
	if refusal == nil {
		return response, err
	}
	renewed, err := t.renew(ctx, used, refusal)
	if err != nil {
		response.Body.Close()
		return nil, err
	}
	if renewed.AccessToken == "" || renewed.AccessToken == used.AccessToken {
		return response, nil
	}
	// The server did not act on a request that it refused, so even a tool call may go again.
	again, ok := repeated(request)
	if !ok {
		return response, nil
	}
	response.Body.Close()
	response, _, err = t.send(again, renewed)
	return response, err
}

// send also returns the challenge, if the response asks for a login.
func (t *transport) send(request *http.Request, with *login) (*http.Response, *challenge, error) {
	if with.AccessToken != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+with.AccessToken)
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	refusal := challengeOf(response)
	if refusal != nil {
		t.refusal.Store(refusal)
		if with.AccessToken == "" {
			t.store.saveRefusal(refusal)
		}
	} else if response.StatusCode < http.StatusMultipleChoices {
		t.renewedAt.Store(nil)
	}
	return response, refusal, nil
}

// current returns the login to use now, which is empty if there is none.
func (s *Session) current(ctx context.Context) (*login, error) {
	held := s.login.Load()
	if held == nil {
		if !s.store.exists() {
			return &login{}, nil
		}
		var err error
		held, err = s.editLogin(ctx, unchanged)
		if err != nil {
			return nil, err
		}
	}
	if held.expired() && held.renewable() {
		return s.renew(ctx, held, nil)
	}
	return held, nil
}

// unchanged is the edit that only reads the stored login.
func unchanged(context.Context, login) (*login, error) { return nil, nil }

// renew gets a token other than the used one, if that can be done without the user.
func (s *Session) renew(ctx context.Context, used *login, refusal *challenge) (*login, error) {
	if !s.options.ClientCredentials && !s.store.exists() {
		s.login.Store(nil)
		return &login{}, nil
	}
	return s.editLogin(ctx, func(ctx context.Context, stored login) (*login, error) {
		if stored.AccessToken != "" && stored.AccessToken != used.AccessToken && !stored.expired() {
			return nil, nil // another request, or another copy of mcpview, has renewed it already
		}
		if refusal != nil && refusal.needsScope && stored.Issuer != "" {
			wanted := union(stored.Scopes, stored.Wanted, refusal.scopes)
			if len(wanted) == len(union(stored.Scopes, stored.Wanted)) {
				return nil, nil
			}
			// The scopes are stored, since the user may log in from another process, which has seen no refusal.
			stored.Wanted = union(stored.Wanted, refusal.scopes)
			if !stored.ClientCredentials {
				return &stored, nil
			}
		} else if at := s.renewedAt.Load(); refusal != nil && at != nil && time.Since(*at) < renewalPause {
			return nil, nil
		}
		renewed, err := s.fetchToken(ctx, stored, refusal)
		if renewed != nil {
			s.renewedAt.Store(new(time.Now()))
		}
		return renewed, err
	})
}

// fetchToken uses whichever grant needs no user. It returns nil if there is none.
func (s *Session) fetchToken(ctx context.Context, stored login, refusal *challenge) (*login, error) {
	if stored.Client.ID == s.options.ClientID && s.options.ClientSecret != "" {
		stored.ClientSecret = s.options.ClientSecret // it may have been rotated
	}
	switch {
	case stored.ClientCredentials:
		return s.grantToClient(ctx, stored)
	case stored.RefreshToken != "":
		return s.refresh(ctx, stored)
	case s.options.ClientCredentials && refusal != nil:
		next, _, err := s.prepare(ctx, stored, refusal)
		if err != nil {
			return nil, err
		}
		return s.grantToClient(ctx, next)
	}
	return nil, nil
}

// editLogin reads the stored login and saves what edit makes of it, if anything,
// while no other goroutine or process can. Once begun it goes on after ctx ends: a
// refresh token works only once, so the new one must be saved.
func (s *Session) editLogin(ctx context.Context, edit func(context.Context, login) (*login, error)) (*login, error) {
	select {
	case s.editLock <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	var result *login
	done := make(chan error, 1)
	go func() {
		defer crash.Guard()
		defer func() { <-s.editLock }()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Minute)
		defer cancel()
		var err error
		result, err = s.store.update(ctx, edit)
		if err == nil {
			s.rememberSecrets(result)
			s.login.Store(result)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Storage says where the login is kept, for the user.
func (s *Session) Storage() string {
	if held := s.login.Load(); held != nil && held.key != nil {
		return "the system keyring protects the tokens"
	}
	return fmt.Sprintf("no keyring is in use, so the tokens are in %s", s.store.path)
}

// union joins lists of scopes, keeping the order in which they first appear.
func union(lists ...[]string) (all []string) {
	seen := map[string]bool{}
	for _, scope := range slices.Concat(lists...) {
		if !seen[scope] {
			seen[scope], all = true, append(all, scope)
		}
	}
	return all
}
