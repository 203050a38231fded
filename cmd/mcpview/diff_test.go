package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/mcptest"
)

func TestDiffMatchesFoldersByRelativeName(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, folder := range []string{"old/", "new/"} {
		w.write(folder+"sub/a b.txt", "same\n")
		w.write(folder+"tide.txt", "high\n")
	}
	if same := w.run("diff", "old/", "new/").exits(0).prints(""); same.stderr != "" {
		t.Errorf("it said %q", same.stderr)
	}
	w.write("new/tide.txt", "low\n")
	w.run("diff", "old/", "new/").exits(1).prints("changed resource tide.txt\n@@ -1,1 +1,1 @@\n-high\n+low\n")
	w.run("diff", "--breaking", "old/", "new/").exits(0).prints("").says("nothing breaking in 1 difference")
	w.run("diff", "./old/tide.txt", "./new/sub/a b.txt").exits(1).shows("-high\n+same\n")

	w.must(os.Remove(w.path("new/sub/a b.txt")))
	w.run("diff", "--breaking", "--json", "old/", "new/").exits(1).
		prints(`{"kind":"resource","change":"removed","name":"sub/a b.txt","breaking":true,"tokens":-2}` + "\n")
	w.run("diff", "old/").exits(2).says("two servers")
	w.run("diff", "old/", "./none").exits(1).prints("").says("none")
}

func TestAMaskedSnapshotIsTheSameAsItsSource(t *testing.T) {
	t.Parallel()
	w, token := newWorld(t), "ghp_"+strings.Repeat("a7X", 12)
	w.write("app.yml", "token: "+token+"\nport: 1\n")
	w.write("notes.md", "one\n")
	w.run("snapshot", "-o", "all.jsonl").exits(0)
	w.run("snapshot", "*.yml", "-o", "some.jsonl").exits(0)
	w.run("diff", "./all.jsonl", ".").exits(0).prints("")

	w.must(os.Remove(w.path("notes.md")))
	w.write("more.md", "other\n")
	w.run("diff", "./some.jsonl", ".").exits(0).prints("")
	w.run("diff", "./all.jsonl", "./some.jsonl").exits(0).prints("")

	w.write("app.yml", "token: "+token+"\nport: 2\n")
	w.run("diff", "./all.jsonl", ".").exits(1).hides(token).
		shows(" token: [masked GitHub token]\n-port: 1\n+port: 2\n", "added resource more.md").
		shows("removed resource notes.md")
}

func TestDiffKnowsWhatALimitedSnapshotOfAServerHolds(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), serverWith(t, "a://1", "a://2")
	server.PutDocument(mcptest.Document{URI: "a://unlisted", Text: "old\n", Unlisted: true})
	address := server.Target().URL
	w.run("snapshot", "-s", address, "a://1", "a://unlisted", "-o", "s.jsonl").exits(0)
	w.run("diff", "./s.jsonl", address).exits(0).prints("")
	server.PutDocument(mcptest.Document{URI: "a://unlisted", Text: "new\n", Unlisted: true})
	server.Remove("a://1")
	w.run("diff", "./s.jsonl", address).exits(1).shows("-old\n+new\n", "removed resource a://1").hides("a://2")
}

func TestDiffComparesWholeTablesByRow(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for name, more := range map[string]string{"a.db": "", "b.db": "INSERT INTO t VALUES (2401, 'new')"} {
		db, err := sqlite3.Open(w.path(name))
		w.must(err)
		w.must(db.Exec(fmt.Sprintf(`CREATE TABLE t (id INTEGER PRIMARY KEY, name);
			WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 2100)
			INSERT INTO t SELECT 2 * i, 'row' FROM n; %s`, more)))
		w.must(db.Close())
	}
	got := w.run("diff", "./a.db", "./b.db").exits(1).shows("@@ -1198,6 +1198,7 @@", `+{"id": 2401, "name": "new"}`)
	if rows := strings.Count(got.stdout, `{"id"`); rows != 7 {
		t.Errorf("it shows %d rows", rows)
	}
}
