package gateway_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/embeddedserver/gateway"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

// serveSaved serves a selection file of the remotes, which are called fake, fake-2 and so on.
func serveSaved(t *testing.T, text string, remotes ...*mcptest.Server) (f *servertest.Fixture, path string) {
	path = filepath.Join(t.TempDir(), "chosen")
	write(t, path, text)
	servers := workspace.New(workspace.Options{})
	t.Cleanup(servers.Close)
	for _, remote := range remotes {
		if _, err := servers.Add(t.Context(), remote.Target()); err != nil {
			t.Fatal(err)
		}
	}
	file, err := gateway.OpenSelection(path)
	if err != nil {
		t.Fatal(err)
	}
	return servertest.Start(t, gateway.NewSaved(servers, bundle.Options{}, file)), path
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestTheNextRequestSeesAnEdit(t *testing.T) {
	t.Parallel()
	remote := mcptest.New(t, mcptest.HTTP)
	remote.Put("demo://a", "ONE\nTWO\n")
	remote.Put("demo://b", "bee")
	f, path := serveSaved(t, "demo://a\n", remote)
	wantText(t, f, "demo://a", "ONE\nTWO\n")
	write(t, path, "demo://b\n") // It has the same size, and may have the same time.
	f.WantRefusal("demo://a", "not-found")
	wantText(t, f, "demo://b", "bee")
	write(t, path, "\ufeffdemo://a\t\t2-2\r\n# a note")
	wantText(t, f, "demo://a", "TWO\n")
	wantListed(t, f, "demo://a")

	subscriber := f.Subscribe("demo://a")
	write(t, path, "")
	subscriber.Await("demo://a", servertest.ListChanged)
	wantListed(t, f, "")
}

func TestASelectionThatCannotBeReadServesNothing(t *testing.T) {
	t.Parallel()
	remote := mcptest.New(t, mcptest.HTTP)
	remote.Put("demo://a", "ONE\nTWO\n")
	const good = "demo://a\t\t2-2\n"
	f, path := serveSaved(t, good, remote)
	for _, spoil := range []func(){
		func() { write(t, path, "demo://a\t\t2-x\n") },
		func() { _ = os.Remove(path) },
	} {
		wantText(t, f, "demo://a", "TWO\n")
		warnings := len(f.Warnings())
		spoil()
		f.WantRefusal("demo://a", "not-found")
		if uris, problem := listed(t.Context(), f); uris != "" || problem == "" || len(f.Warnings()) == warnings {
			t.Errorf("listed %q with the problem %q, and warned %v", uris, problem, f.Warnings())
		}
		write(t, path, good)
	}
	wantText(t, f, "demo://a", "TWO\n")
}

func TestASilentServerHoldsUpNoOtherPartOfASelection(t *testing.T) {
	t.Parallel()
	silent, good := mcptest.New(t, mcptest.HTTP), mcptest.New(t, mcptest.HTTP)
	silent.Handle("resources/list", mcptest.Fail(mcptest.ErrNoReply))
	good.Put("demo://notes/a", "a")
	good.Put("demo://other", "b")
	f, _ := serveSaved(t, "demo://x\tfake\ndemo://notes/**\tfake-2\n", silent, good)
	wantText(t, f, "demo://notes/a", "a")
	good.Put("demo://notes/new", "c")
	awaitListed(t, f, "demo://notes/a demo://notes/new")
}
