//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
)

// withGrandchild wraps a stdio server in a shell that leaves a process behind it.
// The function returned waits until that process has ended.
func withGrandchild(w *world, command []string) (args []string, awaitEnd func()) {
	w.t.Helper()
	// The pipe's reader sees its end when the process does, whether or not anything reaps it.
	w.must(syscall.Mkfifo(w.path("../alive"), 0o600))
	ended := make(chan struct{})
	go func() {
		if pipe, err := os.Open(w.path("../alive")); err == nil {
			_, _ = io.Copy(io.Discard, pipe)
			_ = pipe.Close()
			close(ended)
		}
	}()
	script := `exec 3>../alive; sleep 120 >/dev/null 2>&1 & exec "$@" 3>&-`
	return append([]string{"--", "sh", "-c", script, "sh"}, command...), func() {
		w.t.Helper()
		w.eventually("the server's child has ended", func() bool {
			select {
			case <-ended:
				return true
			default:
				return false
			}
		})
	}
}

func TestSignalsEndTheServersProcesses(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			w, server := newWorld(t), mcptest.New(t, mcptest.Stdio)
			server.Handle("resources/list", mcptest.Fail(mcptest.ErrNoReply))
			args, awaitEnd := withGrandchild(w, server.Target().Command)
			ls := w.start(append([]string{"ls"}, args...)...)
			w.eventually("the listing has begun", func() bool { return server.Count("resources/list") > 0 })
			ls.stop(signal).exits(128 + int(signal)).hides("cancel")
			awaitEnd()
		})
	}
}

func TestAReaderThatLeavesOrStalls(t *testing.T) {
	t.Parallel()
	entries := make([]string, 3000)
	for i := range entries {
		entries[i] = fmt.Sprintf(`{"uri":"a://%0200d"}`, i)
	}
	for name, end := range map[string]func(*running){
		"leaves": func(ls *running) { _ = ls.pipe.Close(); ls.wait().exits(141).hides("pipe") },
		"stalls": func(ls *running) { ls.stop(syscall.SIGTERM).exits(143) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, server := newWorld(t), mcptest.New(t, mcptest.Stdio)
			server.Handle("resources/list", mcptest.Reply(`{"resources":[`+strings.Join(entries, ",")+`]}`))
			args, awaitEnd := withGrandchild(w, server.Target().Command)
			ls := w.start(append([]string{"ls"}, args...)...)
			ls.line("a://")
			end(ls)
			awaitEnd()
		})
	}
}

func TestAnInterruptedWatchIsDone(t *testing.T) {
	t.Parallel()
	watch := newWorld(t).start("watch")
	watch.line("watching")
	watch.stop(os.Interrupt).exits(0).hides("mcpview:")
}

func TestEnvReachesAStdioServerAndItsLastWordsAreShown(t *testing.T) {
	t.Parallel()
	newWorld(t).run("ls", "-e", "N=a=b", "--", "sh", "-c", `echo "got $N" >&2; exit 3`).exits(1).says("got a=b", "3")
}

func TestAFailedWriteIsReported(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "text")
	readOnly, err := os.Open(w.write("../output", ""))
	w.must(err)
	defer readOnly.Close()
	for _, args := range [][]string{{"ls"}, {"cat", w.uri("a.txt")}} {
		var stderr strings.Builder
		command := w.command(args...)
		command.Stdout, command.Stderr = readOnly, &stderr
		_ = command.Run()
		if command.ProcessState.ExitCode() != 1 || !strings.Contains(stderr.String(), "write") {
			t.Errorf("%q: %v: %s", args, command.ProcessState, &stderr)
		}
	}
}

func TestAnUnreadableFolderMakesAListingIncomplete(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "needle\n")
	// A path too long for the system is unreadable even to root.
	root, err := os.OpenRoot(w.dir)
	w.must(err)
	defer root.Close()
	w.must(root.MkdirAll("deep"+strings.Repeat("/"+strings.Repeat("x", 250), 20), 0o755))

	w.run("ls").exits(1).prints(w.uri("a.txt")+"\n").says("incomplete", "cannot be read: deep/", "--exclude")
	w.run("grep", "needle").exits(1).shows("a.txt:1:needle").says("incomplete")
	w.run("pack", "file://**/*.txt").exits(1).prints("").says("incomplete")
	w.run("pack", w.uri("a.txt")).exits(0).shows("needle")
	w.run("pack", "--exclude", "deep").exits(0).shows("needle")

	w.run("ls", "--", program, "serve").exits(1).says("incomplete", "cannot be read: deep/")
	w.open().wait("needle", "incomplete")

	watch := w.start("watch")
	watch.line("watching")
	w.must(os.Remove(w.path("a.txt")))
	watch.line("deleted", "a.txt")
}
