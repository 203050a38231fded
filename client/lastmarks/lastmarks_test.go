package lastmarks

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestVersion1OpensAndIsWrittenBackWithoutWhatIsPrivate(t *testing.T) {
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.Put("demo://a", "CONTENT")
	server.Put("demo://b", "CONTENT")
	conn, store := server.Connect(client.Options{}), Store{t.TempDir()}
	fixture := strings.ReplaceAll(string(must(os.ReadFile("testdata/marks-1.json"))), "\r\n", "\n")
	if err := os.WriteFile(store.path(conn), []byte(fixture), 0o644); err != nil {
		t.Fatal(err)
	}
	marks := append(must(store.Load(t.Context(), conn)), Mark{URI: "demo://gone"})
	items := append(must(Items(t.Context(), conn, marks)),
		bundle.Item{Conn: conn, Resource: resource.Resource{URI: "postgres://me:hunter2pass@db/x"}},
		bundle.Item{Conn: conn, Resource: resource.Resource{URI: "demo://c?api_key=a8f3k2m9x7q1w5e4"}},
		bundle.Item{Conn: conn, Resource: resource.Resource{URI: "tool:x"}, Fixed: &resource.Reading{}},
		bundle.Item{Resource: resource.Resource{URI: "demo://of-another-server"}})
	if err := store.Save(conn, items); err != nil {
		t.Fatal(err)
	}
	if got := string(must(os.ReadFile(store.path(conn)))); got != fixture {
		t.Errorf("it wrote\n%s", got)
	}
	if mode := must(os.Stat(store.path(conn))).Mode(); runtime.GOOS != "windows" && mode.Perm() != 0o600 {
		t.Errorf("its mode is %v", mode)
	}
}

func TestANewerFileIsLeftAloneAndADamagedOneIsReplaced(t *testing.T) {
	conn, store := mcptest.New(t, mcptest.ModernHTTP).Connect(client.Options{}), Store{t.TempDir()}
	items := []bundle.Item{{Conn: conn, Resource: resource.Resource{URI: "demo://a"}}}
	for text, isNewer := range map[string]bool{`{"version":2,"marks":7}`: true, `{"vers`: false} {
		if err := os.WriteFile(store.path(conn), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := store.Load(t.Context(), conn); err == nil || errors.Is(err, ErrNewer) != isNewer {
			t.Errorf("loading %s: %v", text, err)
		}
		err := store.Save(conn, items)
		isKept := string(must(os.ReadFile(store.path(conn)))) == text
		if isKept != isNewer || (err != nil) != isNewer {
			t.Errorf("saving over %s: %v, and kept is %v", text, err, isKept)
		}
	}
}

func TestACommandIsKnownByItsFoldersAndNotByItsSecrets(t *testing.T) {
	here, there := t.TempDir(), t.TempDir()
	words := func(dir string, command ...string) []string {
		return commandWords(client.Target{Command: command, Dir: dir})
	}
	if !slices.Equal(
		words(here, "srv", "--token", "one", "--api-key=a"), words(there, "srv", "--token", "2", "--api-key=b"),
	) {
		t.Error("a new key makes another server")
	}
	if slices.Equal(words(here, "srv", "."), words(there, "srv", ".")) {
		t.Error("two folders are one server")
	}
}
