package main

import (
	"bufio"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

// serveOnHTTP starts a server on a free port, and returns the words of the command that it says attaches.
func (w *world) serveOnHTTP(args ...string) (attach string, stop func() int) {
	w.t.Helper()
	command := w.command(append([]string{"serve", "--http", ":0"}, args...)...)
	stderr, err := command.StderrPipe()
	w.must(err)
	w.must(command.Start())
	stop = func() int {
		if command.Process.Signal(os.Interrupt) != nil {
			_ = command.Process.Kill()
		}
		_ = command.Wait()
		return command.ProcessState.ExitCode()
	}
	w.t.Cleanup(func() { stop() })
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if attach, found := strings.CutPrefix(lines.Text(), "  mcpview "); found {
			return attach, stop
		}
	}
	w.t.Fatal("the server printed no command that attaches")
	return "", nil
}

func TestServeOverStdioInBothEras(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("docs/a.md", "hello")
	w.write("docs/b.txt", "left out")
	db, err := sqlite3.Open(w.path("shop.db"))
	w.must(err)
	w.must(db.Exec("CREATE TABLE users(id INTEGER PRIMARY KEY)"))
	w.must(db.Close())
	for _, protocol := range []string{"2024-11-05", "2026-07-28"} {
		server := []string{
			"--protocol", protocol, "--", program, "serve", "docs", "shop.db", "--memory", "--include", "*.md",
		}
		w.run(append([]string{"ls"}, server...)...).exits(0).
			prints(w.uri("docs/a.md") + "\nmcp://database/shop\nmcp://database/shop/users\n")
		w.run(append([]string{"check"}, server...)...).exits(0).shows("nothing wrong", "4 tools")
		watch := w.start(append([]string{"watch", "mcp://file/a.md"}, server...)...)
		watch.line("watching")
		w.write("docs/a.md", protocol)
		watch.line("updated", "mcp://file/a.md")
	}
}

func TestServeAnswersRequestsThatArePipedIn(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "hello")
	w.runWithInput(`{"jsonrpc":"2.0","id":1,"method":"resources/list"}`+"\n", "serve").exits(0).shows(w.uri("a.txt"))
}

func TestServeOverHTTPNeedsItsTokenAndLogsAccess(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "private words")
	attach, stop := w.serveOnHTTP("--log", w.path("../access.log"))
	address, header, _ := strings.Cut(attach, " -H ")
	header = strings.Trim(header, "'")
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("serving on %s", address)
	}
	w.run("ls", "-s", address).exits(1).says("401")
	for _, address := range []string{address, strings.TrimSuffix(address, "mcp") + "sse"} {
		w.run("cat", w.uri("a.txt"), "-s", address, "-H", header).exits(0).prints("private words")
	}
	w.run("cat", w.uri(".env"), "-s", address, "-H", header).exits(1).says("--all")
	w.start("watch", "-s", address, "-H", header).line("watching")
	if code := stop(); code != 0 && runtime.GOOS != "windows" {
		t.Errorf("exit code %d after an interrupt", code)
	}
	w.run("cat", "mcp://file/access.log", "-s", "../access.log").exits(0).
		shows(`"msg":"refused"`, `"tokens":2,"uri":"`+w.uri("a.txt")+`","client":"127.0.0.1:`, `"error":"`,
			`"clientName":"mcpview"`,
			"subscriptions/listen").
		hides("private words", strings.TrimPrefix(header, "Authorization: Bearer "))
}

func TestServeKeepsATokenFromTheEnvironmentToItself(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.env = append(w.env, tokenVariable+"=sesame")
	attach, _ := w.serveOnHTTP("--memory")
	if strings.Contains(attach, "sesame") {
		t.Errorf("printed %s", attach)
	}
	server := []string{"-s", strings.Fields(attach)[0], "-H", "Authorization: Bearer sesame"}
	w.run(append([]string{"call", "memory_set", "namespace=n", "key=k", "value=kept"}, server...)...).exits(0)
	w.run(append([]string{"cat", "mcp://memory/n/k"}, server...)...).exits(0).prints("kept")
}

func TestServeRefusesWrongUsage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run("serve", "--http", "0.0.0.0:0", "--no-auth").exits(2).says("other machines")
	w.run("serve", "--http", "docs").exits(2).says("HOST:PORT")
	w.run("serve", "-").exits(2).says("--http")
	w.run("serve", "--max-file", "big").exits(2).says("size")
	w.run("serve", "missing").exits(1).says("missing", "no such")
}

func TestStandardInputIsAResource(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	input := strings.Repeat("a line\n", 2<<20) // more than a live stream keeps
	w.runWithInput(input, "cat", "mcp://stream/stdin", "-s", "-").exits(0).prints(input)
	w.runWithInput(input, "cat", "mcp://stream/stdin", "-s", "-", "--max-file", "1MB").
		exits(1).prints("").says("--max-file")
	w.open("ls", "-s", "-").wait("nothing is piped in").exits(1)
}

func TestABadGlobIsWrongUsage(t *testing.T) {
	w := newWorld(t)
	w.run("ls", "--include", "{a").exits(2).says("not a valid glob")
	w.run("serve", "--exclude", "[").exits(2).says("not a valid glob")
}
