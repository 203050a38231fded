package main

import (
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newProject has a source folder, things that git ignores and a credential file.
func newProject(t *testing.T) *world {
	t.Parallel()
	w := newWorld(t)
	for name, text := range map[string]string{
		".gitignore": "built\n*.log\n", ".env": "HIDDEN=1\n", "run.log": "LOG\n", "built/out.js": "BUILT\n",
		"src/app.py": "one\ntwo\nthree\n", "src/deep/util.py": "UTIL\n", "app/[id]/page.tsx": "PAGE\n",
		"app/i/page.tsx": "OTHER\n", "a b#%.md": "ODD\n", "re\u0301sume\u0301.md": "ACCENT\n", "../near.md": "NEAR\n",
	} {
		w.write(name, text)
	}
	return w
}

func TestNamesArePathsFoldersGlobsAndRanges(t *testing.T) {
	w := newProject(t)
	w.run("cat", "src/app.py:2-3", "run.log", "../near.md", "app/[id]/page.tsx", "a b#%.md", "résumé.md", "src/deep",
		"app/i/*.tsx", "util.*", "src/app.py:1",
	).exits(0).prints("two\nthree\nLOG\nNEAR\nPAGE\nODD\nACCENT\nUTIL\nOTHER\none\n")
	w.run("cat", "-s", "src", "deep/util.py", "src/deep/util.py", "../near.md").exits(1).
		prints("UTIL\nUTIL\n").says("../near.md", "outside")
	w.run("cat", "app.py", "src/ap.py", "src/app.py:9").exits(1).says(`did you mean "src/app.py"`, "no line 9")
}

func TestWhatTheShellExpandedIsLeftOutAndReported(t *testing.T) {
	w := newProject(t)
	w.run("pack", ".env", "built", "src", "run.log").exits(0).shows("UTIL", "LOG").hides("HIDDEN", "BUILT").
		says("credentials: .env", "git ignores: built")
	w.run("pack", "built/", "src").exits(0).shows("BUILT")
	w.run("cat", ".env").exits(1).prints("").says("--all")
	w.run("cat", "--all", ".env").exits(0).prints("HIDDEN=1\n")
	if os.Symlink(".env", w.path("settings")) == nil {
		w.run("cat", "settings").exits(1).prints("").says("credentials")
	}
}

func TestListsFromGitAndFind(t *testing.T) {
	w := newProject(t)
	const fromGit = "\"r\\303\\251sum\\303\\251.md\"\r\ngone.py\r\nsrc/app.py:2:two\r\n"
	w.runWithInput(fromGit, "pack", "--from", "-").exits(0).shows("ACCENT", "two").hides("three").says("gone.py")
	w.runWithInput(".\n./src\n./src/app.py\n./.env\n./built\n", "pack", "--from", "-").exits(0).
		shows("three").hides("UTIL", "HIDDEN", "BUILT")
	w.write("list.txt", "../near.md\n")
	w.run("pack", "--from", "list.txt").exits(1).prints("").says("outside")
	w.runWithInput("PIPED\n", "pack", "-", "src/deep").exits(0).shows("PIPED", "UTIL").hides("three")
}

func TestShortNamesOfARemoteServer(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), serverWith(t, "s://top/a%20b.txt", "s://top/[id]/c.txt", "s://top/d/c.txt")
	w.runOn(server, "cat", "a b.txt").exits(0).prints("body of s://top/a%20b.txt\n")
	w.runOn(server, "ls", "[id]").exits(0).prints("s://top/[id]/c.txt\n")
	w.runOn(server, "ls", "--where", "d/*").exits(0).prints("s://top/d/c.txt\n")
	w.runOn(server, "ls", "d/x.txt").exits(1).says(`did you mean "d/c.txt"`)
}

func TestGlobsStartAtTheServedFolder(t *testing.T) {
	w := newProject(t)
	w.write("src/deep/src/inner.py", "")
	want := w.uri("src/deep/src/inner.py") + "\n"
	w.run("ls", "-s", "src/deep", "--where", "src/**").exits(0).prints(want)
	w.run("ls", "-s", "src/deep", "**/src/**").exits(0).prints(want)
	w.run("ls", "**/"+filepath.Base(w.path("."))+"/src/*.py").exits(0).prints(w.uri("src/app.py") + "\n")
}

func TestGrepPrintsLinesAroundAndKeepsToARange(t *testing.T) {
	w := newProject(t)
	w.write("n.txt", "a\nhit\nb\nc\nd\nhit\n")
	want := strings.ReplaceAll("@-1-a\n@:2:hit\n@-3-b\n--\n@-5-d\n@:6:hit\n", "@", w.uri("n.txt"))
	w.run("grep", "-C1", "hit", "n.txt").exits(0).prints(want)
	w.run("grep", "hit", "n.txt:3-6").exits(0).prints(w.uri("n.txt") + ":6:hit\n")
}

func TestCommandsReadADocumentAsText(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const notebook = `{"nbformat":4,"cells":[{"cell_type":"code","source":["plot(\"Troms\u00f8\")"],"outputs":[]}]}`
	w.write("a.ipynb", notebook)
	w.write("blob.bin", "\x00\x01\x02\x00")
	w.write("old.txt", "caf\xe9\n")
	w.run("cat", "a.ipynb").exits(0).prints(notebook)
	w.run("cat", "--text", "a.ipynb").exits(0).shows(`plot("Tromsø")`)
	w.run("grep", "Tromsø").exits(0).shows("[cell 1]").says("--raw", "1 resource as binary", "--encoding")
	w.run("grep", "--raw", "Tromsø", "a.ipynb").exits(0).prints("")
	w.run("stat", "a.ipynb").exits(0).shows("converted")
	w.run("stat", "--raw", "a.ipynb").exits(0).hides("converted")
	w.run("cat", "--text", "--encoding", "latin1", "old.txt").exits(0).prints("café\n")
}

func TestTheBrowserGoesToAName(t *testing.T) {
	w := newProject(t)
	s := w.open().wait("util.py")
	for name, want := range map[string]string{"src/app.py:2": "three", "../near.md": "NEAR", "run.log": "LOG"} {
		s.Type(":" + name + "\r")
		s.wait(want)
	}
	s.Type(":src/ap.py\r")
	s.wait("did you mean")
	writeLongTable(w)
	s.Type(":a.db/t\r")
	s.wait("hay")
	s.Type(":a.db/t/2400\r")
	s.wait("NEEDLE")
	s.Type(":a.db/tt\r")
	s.wait("did you mean")
}

func TestARangeMayHaveNoEnd(t *testing.T) {
	w := newProject(t)
	w.run("cat", "src/app.py:2-").exits(0).prints("two\nthree\n")
	w.run("pack", "src/app.py:2-").exits(0).shows("only lines 2-3 of 3")
	w.write("list.txt", "src/app.py\t\t3-\n")
	w.run("pack", "--from", "list.txt").exits(0).shows("only lines 3-3 of 3")
	w.run("cat", "src/app.py:3-2").exits(1).says("first line first")
	w.run("grep", "-rnE", "t.o|x", "src/app.py:2-").exits(0).prints(w.uri("src/app.py") + ":2:two\n")
}

func TestARangeOfABinaryDocumentIsOfItsText(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	var packed strings.Builder
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte("one\ntwo\nthree\n"))
	w.must(errors.Join(err, writer.Close()))
	w.write("a.gz", packed.String())
	w.run("cat", "a.gz:2").exits(0).prints("two\n")
}

func TestAListThatCouldStartInTwoFoldersIsReported(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("../.git/HEAD", "")
	w.write("../README.md", "TOP\n")
	w.write("README.md", "HERE\n")
	w.runWithInput("README.md\n", "pack", "--from", "-").exits(0).shows("HERE").says("top of", "../README.md")
	found := w.runWithInput("./README.md\n", "pack", "--from", "-").exits(0).shows("HERE")
	if strings.Contains(found.stderr, "top of") {
		t.Errorf("said %s", found.stderr)
	}
}

func TestTablesAndPipesHaveTheNamesThatWereTyped(t *testing.T) {
	w := newProject(t)
	writeLongTable(w)
	w.runWithInput("PIPED\n", "pack", "a.db", "a.db/t/7", "src/app.py", "-").exits(0).hides("description=\"A table").
		shows(`source="a.db"`, `source="a.db/t"`, `source="a.db/t/7"`, `<document source="src/app.py">`).
		shows(`<document source="stdin">`)
	w.run("cat", "a.db/tt").exits(1).says(`did you mean "a.db/t"`)
	w.run("pack", "a.db/t?w=1").exits(1).says(`no column "w"`)
}

func TestATableThatFailsFurtherInDoesNotFailTheOthers(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	writeLongTable(w)
	data, err := os.ReadFile(w.path("a.db"))
	w.must(err)
	const pageSize = 4096
	copy(data[3*pageSize:], strings.Repeat("\xff", pageSize))
	w.write("a.db", string(data))
	w.run("pack", "a.db").exits(0).shows("CREATE TABLE").says("a.db/t: left out", "corrupt")
	w.run("pack", "a.db/t").exits(1).prints("").says("corrupt")
}

func TestASchemaIsCheckedOnJSONWithComments(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("schema.json", `{"required": ["a"]}`)
	w.write("good.json", "{\n// Why.\n\"a\": 1,\n}")
	w.write("bad.json", "{\n// \"a\": 1\n}")
	w.run("pack", "--schema", "schema.json", "good.json").exits(0).shows("// Why.")
	w.run("pack", "--schema", "schema.json", "bad.json").exits(1).says("breaks its schema")
}

func TestAPipedFileURIIsTakenAsItsPath(t *testing.T) {
	w := newProject(t)
	w.write("built/a b#%.js", "one\nODD\n")
	listed := w.run("ls", "built/", "../near.md").exits(0).stdout
	w.runWithInput(listed+w.uri(".env")+"\n", "pack", "--from", "-").exits(0).
		shows("BUILT", "ODD", "NEAR").hides("HIDDEN").says("credentials")
	hits := w.run("grep", "ODD", "built/").exits(0).stdout
	w.runWithInput(hits, "pack", "--from", "-").exits(0).shows("ODD", "only line")
	w.write("list.txt", w.uri("../near.md")+"\n")
	w.run("pack", "--from", "list.txt").exits(1).hides("NEAR")
	w.run("cat", w.uri("../near.md")).exits(1).prints("")
}

func TestANameFromAboveTheHomeFolderStartsWithATilde(t *testing.T) {
	w := newProject(t)
	w.write("list.txt", "~/near.md\n")
	list, near := w.path("list.txt"), w.path("../near.md")
	w.dir = filepath.Dir(w.home)
	for _, args := range [][]string{{"pack", near}, {"pack", "~/near.md"}, {"pack", "--from", list}} {
		w.run(args...).exits(0).shows(`source="~/near.md"`, "NEAR")
	}
}

func TestTheTreeOfADatabaseHasNoRowForTheFolder(t *testing.T) {
	w := newProject(t)
	writeLongTable(w)
	w.run("ls", "--tree", "a.db").exits(0).prints(w.run("ls", "--tree", "-s", "./a.db").exits(0).stdout)
	w.run("ls", "--tree", "a.db", "src").exits(0).shows("a.db", "util.py")
}
