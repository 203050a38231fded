package workspace

import (
	"errors"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

// newIsolated returns a workspace with an empty home and current folder. A path resolves to a target of its name.
func newIsolated(t *testing.T, overrides Overrides) *Workspace {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	t.Chdir(t.TempDir())
	openPath := func(path string) (client.Target, error) { return client.Target{Name: "path " + path}, nil }
	w := New(Options{OpenPath: openPath, Overrides: overrides})
	t.Cleanup(w.Close)
	return w
}

// newConnected returns a workspace with these servers, all added as "docs".
func newConnected(t *testing.T, servers ...*mcptest.Server) *Workspace {
	t.Helper()
	w := New(Options{})
	t.Cleanup(w.Close)
	for _, server := range servers {
		target := server.Target()
		target.Name = "docs"
		_, err := w.Add(t.Context(), target)
		must(t, err)
	}
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestNamesAreNumberedAndFreedByRemove(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	w := newConnected(t, server, server, server)
	wantEqual(t, Names(w.Conns()), "docs, docs-2, docs-3")
	first := w.Conns()[0]
	w.Remove(first)
	_, err := w.Add(t.Context(), first.Target())
	must(t, err)
	wantEqual(t, Names(w.Conns()), "docs-2, docs-3, docs")

	w.Close()
	wantEqual(t, first.Status().State, client.Closed)
	if _, err := w.Add(t.Context(), first.Target()); !errors.Is(err, resource.ErrClosed) {
		t.Errorf("adding after Close gives %v", err)
	}
}

func TestACommandStartsAgainOnlyAfterItsOldCopyHasExited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := New(Options{})
		defer w.Close()
		exit := make(chan struct{})
		target := client.Target{Name: "notes", Command: []string{"./no-such-program"}, Release: func() { <-exit }}
		old, err := w.Add(t.Context(), target)
		must(t, err)
		w.Remove(old)
		wantEqual(t, w.OldCopy(target) == old, true)

		go func() { _, _ = w.Add(t.Context(), target) }()
		synctest.Wait()
		wantEqual(t, len(w.Conns()), 0)
		if _, err := w.Add(t.Context(), target); !errors.Is(err, ErrAlreadyWaiting) {
			t.Errorf("a second start gives %v", err)
		}
		close(exit)
		synctest.Wait()
		wantEqual(t, Names(w.Conns()), "notes")
	})
}

func TestWordsBecomeServers(t *testing.T) {
	w := newIsolated(t, Overrides{})
	must(t, os.Mkdir("docs", 0o700))
	words := []string{"https://me:hunter2@a.test/1", "docs", "docs", "./new", "missing"}
	targets, err := w.Resolve(words, []string{"uv", "run", "wiki"})
	var names []string
	for _, target := range targets {
		names = append(names, target.Name)
	}
	wantEqual(t, names, []string{"a.test", "path docs", "path ./new", "wiki"})
	if unknown, ok := errors.AsType[*UnknownServerError](err); !ok || unknown.Word != "missing" {
		t.Errorf("got %v", err)
	}

	typed, err := w.ResolveTyped("https://b.test/mcp")
	must(t, err)
	must(t, typed.Save("docs"))
	for _, word := range []string{"docs", "", "https://"} {
		if _, err := w.Resolve([]string{word}, nil); !errors.As(err, new(*BadWordError)) {
			t.Errorf("%q gives %v", word, err)
		}
	}
}

func TestCommandsGetShortNames(t *testing.T) {
	for line, want := range map[string]string{
		"npx -y @scope/server-everything@1.2 stdio": "server-everything",
		"/usr/bin/python3.12 -B /srv/notes.py":      "notes.py",
		"env TOKEN=hunter2 uv run wiki":             "wiki",
		"go run .":                                  "go",
		"./bin/server.exe --port 1":                 "server",
	} {
		wantEqual(t, commandName(strings.Fields(line)), want)
	}
}

func TestTheHeaderStaysWithTheFirstServers(t *testing.T) {
	w := newIsolated(t, Overrides{Header: http.Header{"X-Key": {"k"}}})
	var got []string
	for _, address := range []string{"https://a.test/1", "https://b.test/1", "http://a.test/1", "https://a.test/2"} {
		typed, err := w.ResolveTyped(address)
		must(t, err)
		got = append(got, typed.Target.Header.Get("X-Key"))
	}
	wantEqual(t, got, []string{"k", "", "", "k"})
}

func TestATypedCommandIsTheSameOnceSaved(t *testing.T) {
	w := newIsolated(t, Overrides{Env: []string{"FLAG=1"}})
	t.Setenv("NOTES_KEY", "hunter2")
	typed, err := w.ResolveTyped(`KEY=${NOTES_KEY} ~/bin/notes 'a b' x=y`)
	must(t, err)
	wantEqual(t, typed.Target.Env, []string{"KEY=hunter2", "FLAG=1"})
	wantEqual(t, typed.Target.Command[1:], []string{"a b", "x=y"})
	must(t, typed.Save("notes"))

	saved, err := w.ResolveTyped("notes")
	must(t, err)
	wantEqual(t, saved.Target, typed.Target)
	wantEqual(t, []bool{typed.CanSave, saved.CanSave}, []bool{true, false})
	file, err := os.ReadFile(w.Config().Servers[0].Source)
	must(t, err)
	if strings.Contains(string(file), "hunter2") || strings.Contains(string(file), "FLAG") {
		t.Errorf("more was saved than was typed:\n%s", file)
	}
}

func TestACheckoutsServerNeedsApproval(t *testing.T) {
	w := newIsolated(t, Overrides{})
	must(t, os.WriteFile(".mcp.json", []byte(`{"mcpServers": {"wiki": {"command": "wiki"}}}`), 0o600))
	server := w.Config().Servers[0]
	if _, err := w.ResolveDefined(server); err == nil {
		t.Fatal("it was resolved without approval")
	}
	target, err := w.Approve(server)
	must(t, err)
	wantEqual(t, target.Command, []string{"wiki"})
}

func TestTheFirstServerThatHasAURIAnswers(t *testing.T) {
	first, second := serverWith(t, "a://1"), serverWith(t, "a://1", "a://2")
	w := newConnected(t, first, second)
	reads := slices.Collect(w.ReadFrom(t.Context(), w.Conns(), []string{"a://2", "a://1", "a://3"}))
	wantEqual(t, []string{reads[0].Conn.Name(), reads[1].Conn.Name()}, []string{"docs-2", "docs"})
	wantEqual(t, errors.Is(reads[2].Err, resource.ErrNotFound), true)
}

func TestAToolThatTwoServersHaveIsRefused(t *testing.T) {
	first, second := serverWith(t), serverWith(t)
	schema := []byte(`{"type":"object"}`)
	first.PutTool(mcptest.Tool{Name: "both", InputSchema: schema})
	second.PutTool(mcptest.Tool{Name: "both", InputSchema: schema})
	second.PutTool(mcptest.Tool{Name: "one", InputSchema: schema})
	tools, err := newConnected(t, first, second).Tools(t.Context())
	must(t, err)
	one, err := tools.Find("one")
	must(t, err)
	wantEqual(t, one.Conn.Name(), "docs-2")
	_, err = tools.Find("both")
	wantEqual(t, errors.As(err, new(*AmbiguousNameError)), true)
	_, err = tools.Find("none")
	wantEqual(t, errors.As(err, new(*UnknownNameError)), true)
}
