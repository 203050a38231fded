package auth

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"strings"
	"testing"
	"testing/synctest"
)

// oneKey is a keyring with the same key for everything.
type oneKey struct {
	Keyring
	key   string
	stuck chan struct{}
}

func (k oneKey) Get(string, string) (string, error) {
	if k.stuck != nil {
		<-k.stuck
	}
	return k.key, nil
}

func TestStoredLoginsStillOpen(t *testing.T) {
	for _, fixture := range []string{"plain", "sealed"} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS("testdata/"+fixture)); err != nil {
			t.Fatal(err)
		}
		session := New(Options{
			ServerURL: "https://MCP.example.com:443/mcp/", Dir: dir, Keyring: oneKey{key: strings.Repeat("01", 32)},
		})
		got, err := session.current(t.Context())
		if err != nil || got.AccessToken != "example-access" || got.RefreshToken != "example-refresh" ||
			got.Client.ID != "example-client" {
			t.Errorf("%s: %+v, %v", fixture, got, err)
		}
	}
}

func TestStuckKeyringIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan struct{})
		defer close(stuck)
		keys := newKeyStore(oneKey{key: "01", stuck: stuck})
		if key := keys.get("a"); key != nil || keys.ring != nil {
			t.Errorf("got %x, and the keyring is %v", key, keys.ring)
		}
	})
}

func TestRemoteServerMayNotPointToThisMachine(t *testing.T) {
	session := New(Options{ServerURL: "https://mcp.example.com"})
	for address, want := range map[string]bool{
		"https://login.example.com": true, "http://login.example.com": false,
		"http://127.0.0.1:1": false, "https://LOCALHOST": false, "https://[::1]": false,
	} {
		if _, err := session.checkAddress(address); (err == nil) != want {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestBearerParameters(t *testing.T) {
	for header, want := range map[string]map[string]string{
		`Bearer`: {},
		`bearer Scope="a b",resource_metadata=https://h/p?q=1`: {
			"scope": "a b", "resource_metadata": "https://h/p?q=1",
		},
		`Basic realm="x, scope=no", Bearer error = "e" scope="\"q\""`:   {"error": "e", "scope": `"q"`},
		`Negotiate abc==, Bearer scope=a, DPoP scope="b", algs="ES256"`: {"scope": "a"},
		`Bearer scope="unclosed`: {"scope": "unclosed"},
	} {
		if got := bearerParameters(header); !maps.Equal(got, want) {
			t.Errorf("%s: got %q", header, got)
		}
	}
}

func FuzzBearerParameters(f *testing.F) {
	f.Add(`a "b" \, c=d`)
	f.Fuzz(func(t *testing.T, text string) {
		bearerParameters(text)
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
		if got := bearerParameters(fmt.Sprintf(`Basic realm="%s", Bearer scope="%[1]s"`, quoted)); len(got) != 1 ||
			got["scope"] != text {
			t.Errorf("got %q", got)
		}
	})
}

func FuzzPastedQuery(f *testing.F) {
	f.Add("a b?#&")
	f.Fuzz(func(t *testing.T, text string) {
		pastedQuery(text)
		if got := pastedQuery("<http://127.0.0.1/callback?code=" + url.QueryEscape(text) +
			">\n").Get("code"); got != text {
			t.Errorf("got %q", got)
		}
	})
}
