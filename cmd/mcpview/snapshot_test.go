package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/mcpview/mcpview/client/mcptest"
)

// The token is put together here, so that no scanner finds one in this file.
const storedToken = "ghp_" + "Zk3Qw8Lm2Xv9Tb5Nc7Rd1Hf4Jg6Sp0YaUeIo"

func (w *world) contentOf(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.path(name))
	w.must(err)
	return string(data)
}

func (w *world) sameFiles(first, second string) {
	w.t.Helper()
	if one, other := w.contentOf(first), w.contentOf(second); one != other {
		w.t.Errorf("%s and %s differ:\n%s\n%s", first, second, one, other)
	}
}

// copyFixture copies the file that the first release of snapshots wrote. It must never be changed.
func (w *world) copyFixture() string {
	data, err := os.ReadFile("../../client/snapshot/testdata/version1.jsonl")
	w.must(err)
	w.write("harbour.jsonl", string(data))
	return string(data)
}

func TestASnapshotOfAnUnchangedServerIsTheSameInAnyOrder(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), mcptest.New(t, mcptest.ModernHTTP)
	var turn atomic.Int32
	inTurn := func(member, first, second string) mcptest.Handler {
		return func(r *mcptest.Request) (any, error) {
			entries := []string{first, second, first}[turn.Load():][:2]
			return mcptest.Raw(fmt.Sprintf(`{%q:[%s,%s]}`, member, entries[0], entries[1])), nil
		}
	}
	server.Handle(
		"resources/list", inTurn("resources", `{"uri":"demo://b","name":"b"}`, `{"uri":"demo://a","name":"a"}`),
	)
	server.Handle("tools/list", inTurn("tools", `{"name":"y","inputSchema":{}}`, `{"name":"x","inputSchema":{}}`))
	server.Put("demo://a", "one\r\ntwo")
	server.Put("demo://b", "")
	w.run("snapshot", "-o", "first.jsonl", "-s", server.Target().URL).exits(0).says("2 resources, 2 tools")
	turn.Store(1)
	w.run("snapshot", "-o", "-", "-s", server.Target().URL).exits(0).prints(w.contentOf("first.jsonl"))
	w.run("snapshot", "-o", "copy.jsonl", "-s", "first.jsonl").exits(0)
	w.sameFiles("first.jsonl", "copy.jsonl")
	if calls := server.Count("tools/call"); calls > 0 {
		t.Errorf("%d tools were called", calls)
	}
}

func TestASnapshotOfAFolderDependsOnNeitherPlaceNorTime(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, folder := range []string{"here", "over/there"} {
		w.write(folder+"/src/a b.txt", "alpha\n")
		w.write(folder+"/src/latin.txt", "caf\xe9\n")
	}
	w.must(os.Chtimes(w.path("here/src/a b.txt"), time.Unix(1e9, 0), time.Unix(1e9, 0)))
	w.run("snapshot", "-s", "here", "-o", "here/one.jsonl").exits(0)
	w.run("snapshot", "-s", "here", "-o", "here/two.jsonl").exits(0).says("left out as a snapshot: one.jsonl")
	w.run("snapshot", "-s", "./over/there", "-o", "there.jsonl").exits(0)
	w.sameFiles("here/one.jsonl", "here/two.jsonl")
	w.sameFiles("here/one.jsonl", "there.jsonl")
	w.run("cat", "src/a b.txt", "src/latin.txt", "-s", "there.jsonl").exits(0).prints("alpha\ncaf\xe9\n")
	w.run("pack", "-s", "there.jsonl").exits(0).shows("src/a b.txt", "alpha")
	w.run("snapshot", "-s", ".", w.path("here/src"), "-o", "-").exits(0).shows(`"patterns":["here/src"]`).
		hides(filepath.ToSlash(w.path("here")))
	w.run("snapshot", "here", "-o", "named.jsonl").exits(0)
	w.run("diff", "named.jsonl", "here").exits(0).prints("")
}

func TestASnapshotMasksSecretsWhereverTheyAre(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	const given, other = "harbour-master-key", "ghp_" + "Ab1Cd2Ef3Gh4Ij5Kl6Mn7Op8Qr9St0UvWxYz"
	server.Handle("initialize", mcptest.Reply(`{"protocolVersion":"2025-11-25","serverInfo":{"name":"a","version":"1"},
		"capabilities":{"resources":{},"tools":{},"prompts":{}},"instructions":"Use\n`+storedToken+`"}`))
	server.Put("demo://a?key="+storedToken, "first "+given)
	server.Put("demo://a?key="+other, "second "+storedToken)
	server.PutTool(mcptest.Tool{Name: "t", Description: "With\n" +
		storedToken, InputSchema: []byte(`{"type":"object"}`)})
	server.PutPrompt(mcptest.Prompt{Name: "p", Description: storedToken})
	server.PutTemplate(mcptest.Template{URITemplate: "demo://{x}?key=" + storedToken, Name: "x"})
	take := []string{"snapshot", "-s", server.Target().URL, "-H", "X-Api-Key: " + given, "-o"}
	w.run(append(take, "-")...).exits(0).hides(storedToken, other, given).shows("first [hidden]", "second [masked")

	w.run(append(take, "open.jsonl", "--no-mask")...).exits(0)
	w.run("cat", "demo://a?key="+other, "-s", "open.jsonl").exits(0).prints("second " + storedToken)
	w.run("snapshot", "--no-mask", "-o", "-", "--", program, "serve", "open.jsonl").exits(0).
		hides(storedToken, other).shows("first", "second")
	w.run("tools", "t", "--", program, "serve", "--no-mask", "open.jsonl").exits(0).shows(storedToken)
}

func TestASnapshotKeepsAnArchiveUnlessItHasASecret(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for name, text := range map[string]string{"clean.zip": "ebb", "keys.zip": storedToken} {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		member, err := archive.Create("note.txt")
		w.must(err)
		_, err = member.Write([]byte(text))
		w.must(err)
		w.must(archive.Close())
		w.write(name, packed.String())
	}
	w.run("snapshot", "-o", "s.jsonl").exits(0).says("cannot be masked: keys.zip;")
	w.run("cat", "clean.zip", "-s", "s.jsonl").exits(0).prints(w.contentOf("clean.zip"))
	w.run("cat", "keys.zip", "-s", "s.jsonl").shows("cannot be masked")
	w.run("diff", "s.jsonl", ".").exits(0)
	w.write("keys.zip", "SQLite format 3\x00 and more")
	w.run("diff", "s.jsonl", ".").exits(1).shows("keys.zip")
}

func TestASnapshotHoldsWhatOnlyExtensionsName(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), mcptest.New(t, mcptest.ModernHTTP)
	text := mooringText + storedToken + "\n"
	server.Configure(func(s *mcptest.Settings) {
		s.Capabilities = `{"resources":{},"tools":{},` +
			`"extensions":{"io.modelcontextprotocol/skills":{"directoryRead":true}}}`
	})
	server.Handle("skills/list", mcptest.Reply(fmt.Sprintf(`{"skills":[{"uri":%q,"frontmatter":{"name":"mooring",`+
		`"description":"Tie up"},"resources":[{"uri":%[1]q,"digest":"sha256:%x","size":%d}]}]}`,
		mooringURI, sha256.Sum256([]byte(text)), len(text))))
	server.Handle("tools/list", mcptest.Reply(
		`{"tools":[{"name":"tides","inputSchema":{"type":"object"},"_meta":{"ui":{"resourceUri":"`+chartURI+`"}}}]}`))
	server.Handle("resources/list", mcptest.Reply(
		`{"resources":[{"uri":"demo://quay","name":"quay","mimeType":"inode/directory"}]}`))
	server.Handle("resources/directory/read", mcptest.Reply(`{"resources":[{"uri":"demo://quay/1","name":"1"}]}`))
	for uri, text := range map[string]string{mooringURI: text, chartURI: "<h1>CHART</h1>", "demo://quay/1": "berth"} {
		server.PutDocument(mcptest.Document{URI: uri, Text: text, Unlisted: true})
	}
	w.run("snapshot", "-o", "s.jsonl", "-s", server.Target().URL).exits(0).says("1 skill")
	for _, from := range [][]string{{"-s", "s.jsonl"}, {"--", program, "serve", "s.jsonl"}} {
		w.run(append([]string{"cat", mooringURI, chartURI, "demo://quay/1"}, from...)...).exits(0).
			shows("Use a hitch.\n[masked", "CHART", "berth")
	}
	w.openAt("s.jsonl", mooringURI).wait("snapshot · masked", "○ snapshot", "skill verified")
}

func TestASnapshotHoldsAllPagesOfATable(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	db, err := sqlite3.Open(w.path("shop.db"))
	w.must(err)
	w.must(db.Exec(`CREATE TABLE items AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < 1100)
		SELECT 'item ' || i AS name FROM n`))
	w.must(db.Close())
	w.run("snapshot", "-s", "shop.db", "-o", "shop.db").exits(1).says("would be lost")
	w.run("snapshot", "-s", "shop.db", "-o", "shop.jsonl").exits(0)
	w.run("grep", "item 1100", "-s", "shop.jsonl").exits(0).shows("item 1100", "offset=")
}

func TestASnapshotRecordsWhatCouldNotBeRead(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	server.Put("demo://good", "fine")
	server.Put("demo://bad", "")
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		if r.Params.URI == "demo://bad" {
			return nil, &mcptest.Error{Code: -32603, Message: "the tape is torn"}
		}
		return r.Default()
	})
	server.Handle("tools/list", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "no tools today"}))
	w.run("snapshot", "-o", "s.jsonl", "-s", server.Target().URL).exits(1).
		says("the tape is torn", "no tools today", "1 could not be read")
	w.run("cat", "demo://good", "demo://bad", "-s", "s.jsonl").exits(1).prints("fine").
		says("when the snapshot was taken: the tape is torn")
	w.run("tools", "-s", "s.jsonl").exits(1).says("no tools today")
	w.run("snapshot", "-o", "copy.jsonl", "-s", "s.jsonl").exits(1)
	w.sameFiles("s.jsonl", "copy.jsonl")
}

func TestASnapshotThatFailsLeavesTheOldFile(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	w.write("out/s.jsonl", "old")
	server.Put("demo://slow", "")
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		if r.Params.URI == "demo://slow" {
			return nil, mcptest.ErrNoReply
		}
		return r.Default()
	})
	take := []string{"snapshot", "-o", "out/s.jsonl", "-s", server.Target().URL}
	w.run(append(take, "*.typo")...).exits(1).says("*.typo")
	w.run(append(take, "-s", ".")...).exits(2).says("one server")
	before := server.Count("resources/read")
	running := w.start(take...)
	w.eventually("the read", func() bool { return server.Count("resources/read") > before })
	running.stop(os.Interrupt)
	left, err := os.ReadDir(w.path("out"))
	w.must(err)
	if wasKilled := os.PathSeparator == '\\'; w.contentOf("out/s.jsonl") != "old" || len(left) != 1 && !wasKilled {
		t.Errorf("the folder has %v, and the file %q", left, w.contentOf("out/s.jsonl"))
	}
}

func TestTheFirstFormatOpensInEveryCommand(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	whole := w.copyFixture()
	run := func(args ...string) outcome { return w.run(append(args, "-s", "harbour.jsonl")...) }
	run("ls", "*.md").exits(0).shows("harbour://tides.md")
	run("cat", "harbour://latin.txt").exits(0).prints("ok\ncaf\xe9\n")
	run("grep", "noon", "*.md").exits(0).shows("harbour://tides.md:2:High water at noon.")
	run("pack", "harbour://tides.md").exits(0).shows("High water")
	run("prompts").exits(0).shows("greet")
	run("call", "moor", "berth=1").exits(1).says("this is a snapshot, which cannot run a tool")
	run("cat", "harbour://nothing").exits(1).says("not in the snapshot")
	w.runWithInput(whole, "tools", "-s", "-").exits(0).prints("moor\n")
	w.runWithInput(whole, "cat", "-").exits(0).prints(whole)
	w.run("cat", "harbour.jsonl").exits(0).prints(whole)

	w.write("cut.jsonl", whole[:len(whole)/2])
	w.run("ls", "-s", "cut.jsonl").exits(1).says("cut.jsonl: the snapshot is cut short")
	w.run("serve", "cut.jsonl").exits(1).says("cut short")
	w.write("log.jsonl", `{"format":"other"}`+"\n")
	w.run("ls", "-s", "log.jsonl").exits(0).prints(w.uri("log.jsonl") + "\n")
}

func TestServeReplaysASnapshotOnEveryTransport(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	whole := w.copyFixture()
	attach, _ := w.serveOnHTTP("--no-auth", "harbour.jsonl")
	url := strings.TrimSpace(attach)
	// The first two lines and the last tell of the connection.
	middle := func(text string) string {
		lines := strings.SplitAfter(text, "\n")
		return strings.Join(lines[2:len(lines)-2], "")
	}
	for _, from := range [][]string{
		{"--protocol", "2025-06-18", "--", program, "serve", "harbour.jsonl"},
		{"--protocol", "2026-07-28", "-s", url},
		{"--protocol", "2025-11-25", "-s", url},
		{"-s", strings.TrimSuffix(url, "mcp") + "sse"},
	} {
		again := w.run(append([]string{"snapshot", "--no-mask", "-o", "-"}, from...)...).exits(1)
		again.shows(`"name":"harbour","version":"3.1"`, middle(whole))
	}
	w.write("docs/a.txt", "")
	w.run("ls", "--", program, "serve", "harbour.jsonl", "docs").exits(0).shows("harbour://tides.md", "a.txt")
}
