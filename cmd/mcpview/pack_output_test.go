package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

// holds waits until a file has some text, and returns all that it has.
func (w *world) holds(name, want string) (text string) {
	w.t.Helper()
	mcptest.Eventually(w.t, name+" holds "+want, func() bool {
		data, _ := os.ReadFile(w.path(name))
		text = string(data)
		return strings.Contains(text, want)
	})
	return text
}

func TestPackWritesAFileAndNeverPacksIt(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "alpha\n")
	w.write("out.md", "older words")
	w.write(".tmp-out.md123", "half written")
	w.write("uv.lock", "locked")
	want := w.run("pack", "--format", "markdown", w.uri("a.txt")).stdout
	w.run("pack", "-o", "out.md").exits(0).prints("").says("in out.md", "left out 1 item as lock")
	w.run("pack", "-o", "out.md", "--budget", "5").exits(1)
	if got := w.holds("out.md", "alpha"); got != want {
		t.Errorf("got %q", got)
	}
	w.run("pack", "-o", "gone/out.xml").exits(1).says("gone/out.xml")
	w.run("pack", "--all").exits(0).shows("locked")
}

func TestPackDoesNotReplaceANamedItem(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "alpha\n")
	w.write("b.txt", "beta\n")
	w.run("pack", "a.txt", "b.txt", "-o", "./b.txt").exits(1).says("would be lost")
	w.holds("b.txt", "beta")
	for _, name := range []string{"out.xml", "out.md", "out.json"} {
		w.run("pack", "a.txt", "-o", name).exits(0)
		w.run("pack", "b.txt", name, "-o", name).exits(0) // as the shell's * gives it
		w.holds(name, "beta")
	}
}

func TestPackWritesParts(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", strings.Repeat("some more words\n", 200))
	for range 2 {
		w.run("pack", "--split", "600", "--prompt", "Sum it up").exits(0).prints("").says("context-2.xml")
	}
	w.holds("context-2.xml", "<task>Sum it up</task>")
	if parts, _ := filepath.Glob(w.path("context*")); len(parts) != 2 {
		t.Errorf("wrote %q", parts)
	}
}

func TestPackCopies(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "alpha\n")
	s := w.openCommand(w.command("pack", "--copy"), terminal.Options{}).wait("copied").exits(0)
	if got := s.Clipboard(); got != w.run("pack").stdout {
		t.Errorf("copied %q", got)
	}
}

func TestPackKeepsAFileCurrent(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "first\n")
	s := w.openCommand(w.command("pack", "--watch", "-o", "out.xml", "--budget", "500"), terminal.Options{})
	w.holds("out.xml", "first")
	w.write("a.txt", "second\n")
	w.holds("out.xml", "second")
	w.must(os.Remove(w.path("a.txt")))
	w.write("new/b.txt", "third\n")
	// One walk of the folder can see both files, so the old one may go only with the next.
	w.eventually("the removed file has gone", func() bool {
		return !strings.Contains(w.holds("out.xml", "third"), "second")
	})
	if got := w.holds("out.xml", "third"); strings.Contains(got, "out.xml") {
		t.Errorf("got %s", got)
	}
	w.write("large.txt", strings.Repeat("word ", 1000))
	s.wait("out.xml is kept as it was")
	w.holds("out.xml", "third")
	w.write("large.txt", "fourth")
	w.holds("out.xml", "fourth")
}
