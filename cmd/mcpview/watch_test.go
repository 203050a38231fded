package main

import (
	"os"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/transport"
)

func TestWatchOnEveryTransport(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put("a://1", "same\nold\n")
		watch := newWorld(t).start(append([]string{"watch", "--json", "--diff", "a://1"}, server.Args()...)...)
		watch.line(`{"event":"watching"`, `"server":"`, `"time":"2`)
		server.Put("a://1", "same\nnew\n")
		watch.line(`{"event":"updated","uri":"a://1"`, ` same\n-old\n+new\n`)
		server.Kill()
		// A stateless server has no connection to lose.
		if !server.Way.Modern() || server.Way.Transport == transport.Stdio {
			watch.line(`"disconnected"`)
			watch.line(`"connected"`)
		}
		server.Put("a://1", "same\nnewest\n")
		watch.line(`"updated"`, `-new\n+newest\n`)
	})
}

func TestWatchDiffsAFolderFromItsFirstChange(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a.txt", "one\n")
	watch := w.start("watch", "--diff")
	watch.line("watching")
	w.must(os.Rename(w.write("../staged", "two\n"), w.path("a.txt")))
	watch.line("updated", w.uri("a.txt"))
	watch.line("-one")
	watch.line("+two")
	w.must(os.Rename(w.write("../staged", "fresh\n"), w.path("b.txt")))
	watch.line("created", w.uri("b.txt"))
	watch.line("+fresh")
	w.must(os.Remove(w.path("a.txt")))
	watch.line("deleted", w.uri("a.txt"))
	watch.line("-two")
}

func TestWatchSendsEachURIToItsServer(t *testing.T) {
	t.Parallel()
	first, second := serverWith(t, "a://1"), serverWith(t, "a://2")
	watch := newWorld(t).start(on([]*mcptest.Server{first, second}, "watch", "a://1", "a://2")...)
	watch.line("watching")
	watch.line("watching")
	second.Put("a://2", "changed")
	watch.line("updated", strings.Split(second.Target().URL, "/")[2], "a://2")
}

func TestWatchSaysThatAURIIsMissingAndAwaitsIt(t *testing.T) {
	t.Parallel()
	server := serverWith(t)
	watch := newWorld(t).start(append([]string{"watch", "a://later"}, server.Args()...)...)
	watch.line("watching")
	server.Put("a://later", "here")
	watch.line("created", "a://later")
	watch.stop(os.Interrupt).says("a://later", "not found")
}

func TestWatchOfADeadServerFails(t *testing.T) {
	t.Parallel()
	server := serverWith(t)
	server.Stop()
	newWorld(t).runOn(server, "watch").exits(1).prints("").says("127.0.0.1")
}

func TestWatchDoesNotReportItsOwnLog(t *testing.T) {
	w := newWorld(t)
	watch := w.start("watch", "--log", "wire.log")
	watch.line("watching")
	for _, name := range []string{"a", "b", "c"} {
		w.must(os.Mkdir(w.path(name), 0o755))
		w.must(os.Rename(w.write("../staged", ""), w.path(name+"/file")))
		watch.line("created", name+"/file")
	}
	watch.stop(os.Interrupt)
	log, err := os.ReadFile(w.path("wire.log"))
	w.must(err)
	if !strings.Contains(string(log), "c/file") || strings.Contains(string(log), "wire.log") {
		t.Errorf("the log has:\n%.4000s", log)
	}
}

func TestWatchTakesAPath(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "")
	watch := w.start("watch", "a.txt")
	watch.line("watching")
	w.write("a.txt", "new")
	watch.line("updated", w.uri("a.txt"))
	watch.stop(os.Interrupt).exits(0)
}
