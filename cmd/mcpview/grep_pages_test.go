package main

import (
	"slices"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/mcptest"
)

// writeLongTable makes a.db, whose table has NEEDLE on its third page.
func writeLongTable(w *world) {
	db, err := sqlite3.Open(w.path("a.db"))
	w.must(err)
	w.must(db.Exec(`create table t(id integer primary key, v);
		with recursive n(i) as (select 1 union all select i + 1 from n where i < 2500)
		insert into t select i, iif(i = 2400, 'NEEDLE', 'hay') from n`))
	w.must(db.Close())
}

func TestGrepNamesThePageOfATableThatPackThenTakes(t *testing.T) {
	w := newWorld(t)
	writeLongTable(w)
	const page = "mcp://database/a/t?limit=1000&offset=2000"
	w.run("grep", "NEEDLE", "-s", "./a.db").exits(0).shows(page + ":401:")
	found := w.run("grep", "-l", "NEEDLE", "-s", "./a.db").exits(0).prints(page + "\n")
	w.runWithInput(found.stdout, "pack", "--from", "-", "-s", "./a.db").exits(0).shows("NEEDLE")
	for _, format := range []string{"xml", "markdown", "json"} {
		w.run("pack", "--format", format, "-s", "./a.db").exits(0).shows("partial", "this is one page")
	}
}

func TestGrepFailsOnAStreamThatLostItsStart(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	server.Put("demo://log", "")
	server.Handle("resources/read", mcptest.Reply(
		`{"contents":[{"uri":"demo://log","text":"end","_meta":{"mcpview/dropped":5000}}]}`))
	w.run(slices.Concat([]string{"grep", "end"}, server.Args())...).
		exits(1).prints("demo://log:1:end\n").says("log was not searched in full", "dropped")
}

func TestGrepDoesNotWaitForAMuteServer(t *testing.T) {
	for _, method := range []string{"resources/list", "resources/read"} {
		w, mute := newWorld(t), mcptest.New(t, mcptest.HTTP)
		w.write("a.txt", "hit here\n")
		mute.Put("demo://a", "hit there")
		answer := make(chan struct{})
		mute.Handle(method, func(r *mcptest.Request) (any, error) {
			select {
			case <-answer:
			case <-t.Context().Done():
			}
			return r.Default()
		})
		grep := w.start(slices.Concat([]string{"grep", "hit", "--timeout", "10m"}, mute.Args(), []string{"-s", "."})...)
		grep.line("hit here")
		close(answer)
		grep.line("hit there")
		grep.wait().exits(0)
	}
}

func TestGrepNeedsOnlyOneServerToMatchAPattern(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	w.write("a.txt", "hit\n")
	server.Put("demo://a", "hit")
	servers := append(server.Args(), "-s", ".")
	w.run(slices.Concat([]string{"grep", "hit", "demo://*"}, servers)...).exits(0).prints("demo://a:1:hit\n")
	w.run(slices.Concat([]string{"grep", "hit", "none://*"}, servers)...).exits(1).says("nothing listed matches")
}

func TestTheBrowserOpensTheLaterPageThatHasAHit(t *testing.T) {
	w := newWorld(t)
	writeLongTable(w)
	s := w.open("./a.db").wait("CREATE TABLE")
	s.Press("ctrl+f")
	s.Type("NEEDLE")
	s.Press("enter")
	s.wait("1 hit", "2 of 2 searched")
	s.Press("enter")
	s.wait(`"id": 2399`, "NEEDLE")
}
