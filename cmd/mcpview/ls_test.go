package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

// serverWith is an HTTP server whose documents each hold "body of" and their URI.
func serverWith(t *testing.T, uris ...string) *mcptest.Server {
	server := mcptest.New(t, mcptest.HTTP)
	for _, uri := range uris {
		server.Put(uri, "body of "+uri+"\n")
	}
	return server
}

// on is a command line that ends with servers.
func on(servers []*mcptest.Server, args ...string) []string {
	for _, server := range servers {
		args = append(args, server.Args()...)
	}
	return args
}

func (w *world) runOn(server *mcptest.Server, args ...string) outcome {
	w.t.Helper()
	return w.run(slices.Concat(args, server.Args())...)
}

func TestLsAndCatOnEveryTransport(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		w := newWorld(t)
		server.Configure(func(s *mcptest.Settings) { s.PageSize = 2 })
		server.Put("demo://a", "first\r\n\x1b[2J")
		server.PutDocument(mcptest.Document{URI: "demo://b", Blob: []byte{0, 0xff, '\n'}})
		server.Put("demo://c", "")
		w.runOn(server, "ls").exits(0).prints("demo://a\ndemo://b\ndemo://c\n")
		w.runOn(server, "cat", "demo://b", "demo://c", "demo://a").exits(0).prints("\x00\xff\nfirst\r\n\x1b[2J")
	})
}

func TestLsPatterns(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	server := serverWith(
		t, "api://qXa", "api://q?a", "api://[id", "file:///a.md", "file:///d/b.md", "file:///d/e/c.txt",
		"file:///my%20%E8%B5%84/n.txt",
	)
	for patterns, want := range map[string]string{
		"file://**":                      "file:///a.md file:///d/b.md file:///d/e/c.txt file:///my%20%E8%B5%84/n.txt",
		"file://**/*.md":                 "file:///a.md file:///d/b.md",
		"file:///d/**/*.{md,txt}":        "file:///d/b.md file:///d/e/c.txt",
		"file:///d/*":                    "file:///d/b.md",
		"**/b.md;file:///d/b.md;**/*.md": "file:///a.md file:///d/b.md",
		"**/my 资/*":                      "file:///my%20%E8%B5%84/n.txt",
		"api://q?a":                      "api://q?a",
		"api://?Xa":                      "api://qXa",
		"api://[id":                      "api://[id",
	} {
		got := w.runOn(server, append([]string{"ls"}, strings.Split(patterns, ";")...)...).exits(0).lines()
		slices.Sort(got)
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", patterns, got, want)
		}
	}
	w.runOn(
		server, "ls", "*.md", "file:///a.md", "x://[",
	).exits(1).prints("file:///a.md\nfile:///d/b.md\n").says("not a valid glob")
}

func TestLsOfTheCurrentFolder(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("a b.md", "")
	w.write("docs/b.txt", "")
	w.run("ls", "file://**/*.md").exits(0).prints(w.uri("a b.md") + "\n")
	w.run("ls", "docs").exits(0).prints(w.uri("docs/b.txt") + "\n")
	w.run("ls", "-s", "docs").exits(0).prints(w.uri("docs/b.txt") + "\n")
	w.run("ls", "--templates").exits(0).shows("mcp://file/{")
}

func TestLsJSONIsTheServersEntry(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), serverWith(t)
	server.Handle(
		"resources/list",
		mcptest.Reply("{\"resources\": [{\"uri\": \"a://1\", \"odd\": 1.50},\n{\n\"uri\": \"a://2\",\n\"server\": "+
			"\"theirs\"\n}]}"),
	)
	listing := w.runOn(server, "ls", "--json").exits(0).shows("1.50")
	type entry struct {
		URI    string `json:"uri"`
		Server string `json:"server"`
	}
	host := strings.Split(server.Target().URL, "/")[2]
	if got := jsonLines[entry](listing); !slices.Equal(got, []entry{{"a://1", host}, {"a://2", host}}) {
		t.Errorf("got %+v", got)
	}
}

func TestLsNeverPrintsOneURIAsTwo(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), serverWith(t, "a://1\nfile:///other", "a://2\x1b")
	w.runOn(server, "ls").exits(1).prints("a://2\x1b\n").says("left out a://1␊file:///other")
	w.runOn(server, "ls", "-0").exits(0).prints("a://1\nfile:///other\x00a://2\x1b\x00")
	w.runOn(server, "ls", "--json").exits(0).shows(`a://1\nfile:///other`)
}

func TestLsTree(t *testing.T) {
	t.Parallel()
	server := serverWith(t, "a://r/d/10", "a://r/d/9", "a://r/e/x", "a://r/e/y", "a://r/z")
	for _, document := range server.Documents() {
		server.PutDocument(mcptest.Document{URI: document.URI})
	}
	newWorld(t).runOn(server, "ls", "--tree").exits(0).prints(`a://r  (5)
├── d  (2)
│   ├── 9
│   └── 10
├── e  (2)
│   ├── x
│   └── y
└── z
`)
}

func TestLsTableFitsTheTerminal(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), serverWith(t)
	server.PutDocument(mcptest.Document{
		URI: "a://资源", Name: "Assets", MIMEType: "text/plain", Description: strings.Repeat("long\n", 40),
		Extra: []byte(`{"size":1200}`),
	})
	server.PutDocument(mcptest.Document{URI: "a://b", Name: "b", Extra: []byte(`{"size":5}`)})
	got := w.openCommand(
		w.command(append([]string{"ls"}, server.Args()...)...), terminal.Options{Width: 60},
	).exits(0).Screen()
	lines := strings.Split(strings.TrimSpace(got), "\n")
	slices.Sort(lines)
	if want := []string{
		"URI         SIZE  TYPE        NAME    DESCRIPTION",
		"a://b        5 B",
		"a://资源  1.2 kB  text/plain  Assets  long long long long l…",
	}; !slices.Equal(lines, want) {
		t.Errorf("the table is\n%s", got)
	}
}

func TestATerminalObeysNothingThatAServerSends(t *testing.T) {
	t.Parallel()
	const escapes = "\x1b]2;RETITLED\a\u009b2J"
	w, server := newWorld(t), serverWith(t)
	server.PutDocument(mcptest.Document{URI: "a://" + escapes, Name: escapes, Description: escapes})
	server.PutDocument(mcptest.Document{URI: "a://text", Text: escapes})
	server.Handle("resources/templates/list", mcptest.Fail(&mcptest.Error{Code: 1, Message: escapes}))
	for _, args := range [][]string{
		{"ls"}, {"ls", "--tree"}, {"ls", "--json"}, {"ls", "-0"}, {"ls", "--templates"}, {"cat", "a://text"},
		{"cat", "--json", "a://text"},
	} {
		s := w.open(append(args, server.Args()...)...).wait("2;RETITLED", "2J")
		if s.Title() != "" || !strings.Contains(strings.ToUpper(s.Screen()), "009B") {
			t.Errorf("%q: title %q on\n%s", args, s.Title(), s.Screen())
		}
	}
}

func TestADeadServerHidesNoOther(t *testing.T) {
	t.Parallel()
	w, dead, first, second := newWorld(t), serverWith(t), serverWith(t, "a://1"), serverWith(t, "a://2")
	dead.Stop()
	all, name := []*mcptest.Server{dead, first, second}, strings.Split(dead.Target().URL, "/")[2]
	w.run(on(all, "ls")...).exits(1).prints("a://1\na://2\n").says(name)
	w.run(on(all, "cat", "a://2", "a://1")...).exits(1).prints("body of a://2\nbody of a://1\n").says(name)
	w.run(on(all[1:], "ls", "-s", "./missing")...).exits(1).prints("a://1\na://2\n").says("missing")
	w.run(on(all[1:], "cat", "a://2")...).exits(0).prints("body of a://2\n")
}

func TestAnIncompleteListingKeepsWhatItGot(t *testing.T) {
	t.Parallel()
	server := serverWith(t)
	server.Handle("resources/list", func(r *mcptest.Request) (any, error) {
		if r.Params.Cursor != nil {
			return nil, &mcptest.Error{Code: 1, Message: "out of order"}
		}
		return mcptest.Raw(`{"resources": [{"uri": "a://1"}], "nextCursor": "2"}`), nil
	})
	newWorld(t).runOn(
		server, "ls", "a://?", "a://later",
	).exits(1).prints("a://1\n").says("out of order").hides("nothing listed")
}
