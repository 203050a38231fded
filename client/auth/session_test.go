package auth_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mcpview/mcpview/client/auth"
)

func TestServerWithoutALoginCostsNothing(t *testing.T) {
	w := newFixture(t)
	w.serve("/mcp", http.StatusOK, "", "body")
	w.expect(w.session(), "", http.StatusOK)
	if _, err := os.Stat(w.options.Dir); err == nil || w.keyring.calls > 0 {
		t.Errorf("folder: %v; %d calls of the keyring", err, w.keyring.calls)
	}
}

func TestWhereTheTokenGoes(t *testing.T) {
	w := newFixture(t)
	show := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Header.Get("Authorization"))
	})
	other := httptest.NewServer(show)
	defer other.Close()
	w.mux.Handle("/messages", show)
	w.mux.Handle("/moved", http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	session := w.login(w.session())
	w.options.ServerURL += "?tenant=2"
	for _, c := range []struct {
		session            *auth.Session
		address, own, want string
	}{
		{session, w.base + "/messages", "", "Bearer access"},
		{session, w.base + "/messages", "Bearer mine", "Bearer mine"},
		{session, other.URL, "", ""},
		{session, w.base + "/moved", "", ""},
		{w.session(), w.base + "/messages", "", ""},
	} {
		request, _ := http.NewRequest(http.MethodGet, c.address, nil)
		request.Header.Set("Authorization", c.own)
		response, err := (&http.Client{Transport: c.session.Wrap(http.DefaultTransport)}).Do(request)
		if err != nil {
			t.Fatal(err)
		}
		sent, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if kind, _, _ := strings.Cut(string(sent), "-"); kind != c.want {
			t.Errorf("%s got %q, want %q", c.address, sent, c.want)
		}
	}
}

func TestExpiredTokenIsRenewedBeforeUse(t *testing.T) {
	w := newFixture(t)
	w.issuer.ExpiresIn = -1
	w.expect(w.login(w.session()), "", http.StatusOK)
	if grant := w.lastAsked("/token", "grant_type"); grant != "refresh_token" {
		t.Errorf("the last grant was %s", grant)
	}
}

func TestManyCopiesRefreshOnce(t *testing.T) {
	w := newFixture(t)
	copies := []*auth.Session{w.login(w.session()), w.session(), w.session()}
	w.issuer.Revoke("access")
	var requests sync.WaitGroup
	for i := range 24 {
		requests.Go(func() { w.expect(copies[i%len(copies)], "", http.StatusOK) })
	}
	requests.Wait()
	w.expectRequests("/token", 2)
}

func TestRefreshOutageKeepsTheLoginAndRevocationEndsIt(t *testing.T) {
	w := newFixture(t)
	session := w.login(w.session())
	w.issuer.Revoke("access")
	w.issuer.BreakTokens(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	_, err := w.post(session, "")
	expectError(t, err, "cannot renew the login")
	w.issuer.BreakTokens(nil)
	w.expect(session, "", http.StatusOK)

	w.issuer.Revoke("")
	w.expect(session, "", http.StatusUnauthorized)
	w.expect(w.session(), "", http.StatusUnauthorized)
	w.expectRequests("/token", 4)
}

func TestServerThatTakesNoTokenCostsOneRefresh(t *testing.T) {
	w := newFixture(t)
	w.serve("/mcp", http.StatusUnauthorized, "Bearer", "")
	session := w.login(w.session())
	for range 5 {
		w.expect(session, "", http.StatusUnauthorized)
	}
	w.expectRequests("/token", 2)
}

func TestStorage(t *testing.T) {
	for _, absent := range []bool{false, true} {
		t.Run(fmt.Sprint("no keyring ", absent), func(t *testing.T) {
			w := newFixture(t)
			w.keyring.absent = absent
			session := w.login(w.session())
			path, text := w.file()
			if strings.Contains(text, "access-") != absent || strings.Contains(session.Storage(), path) != absent {
				t.Errorf("%s:\n%s", session.Storage(), text)
			}
			if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("the file's mode is %v", info.Mode())
			}
			if err := w.session().Logout(t.Context()); err != nil || len(w.keyring.secrets) > 0 {
				t.Errorf("%v; the keyring has %v", err, w.keyring.secrets)
			}
			w.expect(w.session(), "", http.StatusUnauthorized)
			if err := session.Logout(t.Context()); !errors.Is(err, auth.ErrNotLoggedIn) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestLockedKeyringLosesNothing(t *testing.T) {
	w := newFixture(t)
	w.login(w.session())
	w.keyring.absent = true
	session := w.session()
	w.expect(session, "", http.StatusUnauthorized)
	w.keyring.absent = false
	w.expect(session, "", http.StatusOK)
}

func TestDamagedFileIsReplacedAndANewerOneIsNot(t *testing.T) {
	w := newFixture(t)
	w.login(w.session())
	path, _ := w.file()
	overwrite := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	overwrite(`{"version":1,"serv`)
	w.expect(w.session(), "", http.StatusUnauthorized)
	w.expect(w.login(w.session()), "", http.StatusOK)
	overwrite(`{"version":2}`)
	expectError(t, w.tryLogin(w.session()), "newer mcpview")
}
