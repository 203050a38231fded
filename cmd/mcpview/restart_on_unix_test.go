//go:build unix

package main

import (
	"context"
	"maps"
	"os"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/saves"
)

// authored is the command of a server that runs the shell script in a file as it starts.
func authored(t *testing.T, script string) []string {
	server := mcptest.New(t, mcptest.Stdio)
	server.Put("demo://a.txt", "it is up")
	wrapper := []string{"--", "sh", "-c", ". ./" + script + `; exec "$@"`, "sh"}
	return append(wrapper, server.Target().Command...)
}

func TestAServerThatFailsToStartIsTriedAtTheNextSave(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("src/server.sh", "echo SyntaxError: one >&2; exit 1")
	s := w.open(append([]string{"--restart-on", "src"}, authored(t, "src/server.sh")...)...)
	s.wait("did not start", "SyntaxError: one", "tried again at the next save")

	w.write("src/server.sh", "")
	s.wait("it is up")

	// Many editors save by renaming a new file over the old.
	w.must(os.Rename(w.write("new", "echo SyntaxError: two >&2; exit 1"), w.path("src/server.sh")))
	s.wait("did not start", "SyntaxError: two")
	w.write("src/server.sh", "")
	s.wait("it is up").press("q").exits(0)
}

func TestOnlyWhatAPersonWritesIsASave(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(".gitignore", "coverage\ndist\n")
	w.write("dist/index.js", "")
	b := &browser{app: newApp(), restartOn: []string{w.dir}}
	b.embedded.exclude = []string{"*.csv"}
	watcher, err := b.watchSaves(t.Context(), []client.Target{{Dir: w.dir, Command: []string{"node", "dist/index.js"}}})
	w.must(err)
	watcher.SetActivity(saves.Activity{})
	for _, name := range []string{
		"__pycache__/a.pyc", "node_modules/a/index.js", ".git/index", "coverage/index.html", ".server.py.swp",
		"server.py~", "4913", "server.log", "out.csv", "dist/tools.js", "server.py",
	} {
		w.write(name, "changed")
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	want, saved := map[string]bool{w.path("dist/tools.js"): true, w.path("server.py"): true}, map[string]bool{}
	for event := range watcher.Follow(ctx) {
		for _, path := range append(event.Saved, event.LeftOut) {
			saved[path] = true
		}
		delete(saved, "")
		if len(saved) >= len(want) {
			break
		}
	}
	if !maps.Equal(saved, want) {
		t.Errorf("saved %v, want %v", saved, want)
	}
}

func TestRestartOnNeedsAPathAndAServer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run("--restart-on", "scr", "--", "true").exits(1).says("--restart-on scr: there is no such file or folder")
	w.run("--restart-on", ".").exits(2).says("needs a server to restart")
}
