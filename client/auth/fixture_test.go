package auth_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/client/auth/authtest"
)

// keyring stands in for the system's.
type keyring struct {
	mu      sync.Mutex
	absent  bool
	secrets map[string]string
	calls   int
}

func (k *keyring) use(action func()) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.calls++
	if k.absent {
		return errors.New("no keyring")
	}
	action()
	return nil
}

func (k *keyring) Get(_, account string) (secret string, err error) {
	err = k.use(func() { secret = k.secrets[account] })
	return secret, err
}

func (k *keyring) Set(_, account, secret string) error {
	return k.use(func() { k.secrets[account] = secret })
}

func (k *keyring) Delete(_, account string) error {
	return k.use(func() { delete(k.secrets, account) })
}

// fixture is a protected server that echoes what it is sent, its issuer, and a user's machine.
type fixture struct {
	*testing.T
	issuer  *authtest.Issuer
	mux     *http.ServeMux
	base    string
	keyring *keyring
	options auth.Options
}

func newFixture(t *testing.T) *fixture {
	w := &fixture{
		T: t, issuer: authtest.NewIssuer(t), mux: http.NewServeMux(), keyring: &keyring{secrets: map[string]string{}},
	}
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) })
	w.mux.Handle("/", w.issuer.Protect(echo, func(r *http.Request) string { return r.Header.Get("Needs") }))
	server := httptest.NewServer(w.mux)
	t.Cleanup(server.Close)
	w.base = server.URL
	w.options = auth.Options{ServerURL: w.base + "/mcp", Dir: filepath.Join(t.TempDir(), "logins"), Keyring: w.keyring}
	return w
}

// session is a freshly started copy of mcpview.
func (w *fixture) session() *auth.Session { return auth.New(w.options) }

func (w *fixture) serve(pattern string, status int, challenge, body string) {
	w.mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", challenge)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func (w *fixture) tryLogin(session *auth.Session) error {
	ctx, cancel := context.WithTimeout(w.Context(), time.Minute)
	defer cancel()
	return session.Login(ctx, client.LoginPrompt{Visit: func(address string) { authtest.Visit(w, address) }})
}

func (w *fixture) login(session *auth.Session) *auth.Session {
	w.Helper()
	if err := w.tryLogin(session); err != nil {
		w.Fatal(err)
	}
	return session
}

func (w *fixture) post(session *auth.Session, scope string) (int, error) {
	request, _ := http.NewRequestWithContext(
		w.Context(), http.MethodPost, w.options.ServerURL, strings.NewReader("body"),
	)
	request.Header.Set("Needs", scope)
	response, err := (&http.Client{Transport: session.Wrap(http.DefaultTransport)}).Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if echoed, _ := io.ReadAll(response.Body); response.StatusCode == http.StatusOK && string(echoed) != "body" {
		w.Errorf("the server got %q", echoed)
	}
	return response.StatusCode, nil
}

func (w *fixture) expect(session *auth.Session, scope string, status int) {
	w.Helper()
	if got, err := w.post(session, scope); got != status {
		w.Errorf("got HTTP %d (%v), want %d", got, err, status)
	}
}

func (w *fixture) expectRequests(path string, n int) {
	w.Helper()
	if got := len(w.issuer.Requests(path)); got != n {
		w.Errorf("%s had %d requests, want %d", path, got, n)
	}
}

// lastAsked is a parameter of the latest request to a path of the issuer.
func (w *fixture) lastAsked(path, parameter string) string {
	requests := w.issuer.Requests(path)
	return requests[len(requests)-1].Get(parameter)
}

func (w *fixture) file() (path, text string) {
	w.Helper()
	paths, _ := filepath.Glob(filepath.Join(w.options.Dir, "*.json"))
	if len(paths) != 1 {
		w.Fatalf("the login files are %v", paths)
	}
	data, _ := os.ReadFile(paths[0])
	return paths[0], string(data)
}

func expectError(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want one with %q", err, want)
	}
}
