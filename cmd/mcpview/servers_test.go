package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/mcptest"
)

// definingDocs is a config file that names a server docs.
func definingDocs(server *mcptest.Server) string {
	return fmt.Sprintf(`{"mcpServers": {"docs": {"url": %q}}}`, server.Target().URL)
}

// requiring makes a server refuse requests without this header.
func requiring(server *mcptest.Server, name, value string) {
	server.Configure(func(s *mcptest.Settings) {
		s.Gate = func(w http.ResponseWriter, r *http.Request, _ string) bool {
			refused := r.Header.Get(name) != value
			if refused {
				w.WriteHeader(http.StatusForbidden)
			}
			return refused
		}
	})
}

func TestServersListsAllThatItCanRead(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run("servers").exits(0).prints("").says("servers add")
	w.write("../.cursor/mcp.json", `{"mcpServers": {"docs": {"command": "run", "args": ["--token", "hunter2"]}}}`)
	w.write(".mcp.json", `{"mcpServers": {"docs": {"url": "https://example.com/\u001b[2J"}}}`)
	w.run("servers").exits(0).shows(
		"run --token •••", "docs@claude-code-project  needs approval", "␛[2J",
	).hides("hunter2", "\x1b")
	w.write("../.gemini/settings.json", "{\n\n oops")
	got := jsonLines[serverLine](w.run("servers", "--json").exits(1).says("settings.json: line 3").hides("hunter2"))
	if len(got) != 2 || got[0].ID != "docs@cursor" || !got[1].NeedsApproval || !got[1].Shadowed {
		t.Errorf("got %+v", got)
	}
	w.run("ls", "-s", "wiki").exits(1).says("wiki: no such folder, file or server name", "settings.json: line 3")
}

func TestACheckoutsServerIsContactedOnlyAfterApproval(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), serverWith(t, "a://theirs")
	w.write(".mcp.json", definingDocs(server))
	w.run("ls", "-s", "docs").exits(1).says("not approved", "mcpview servers approve docs")
	w.run("servers", "show", "docs").exits(0).shows(server.Target().URL)
	w.runWithInput("y\n", "servers", "approve", "docs").exits(1).says("--yes")
	refusing := w.open("servers", "approve", "docs").wait(server.Target().URL, "[y/N]")
	refusing.Press("enter")
	refusing.exits(1)
	w.run("ls", "-s", "docs").exits(1)
	if server.Count("initialize")+server.Count("server/discover") > 0 {
		t.Fatal("the server was contacted")
	}
	w.run("ls", "--config", ".mcp.json", "-s", "docs").exits(0).prints("a://theirs\n")

	approving := w.open("servers", "approve", "docs").wait("[y/N]")
	approving.Press("y", "enter")
	approving.exits(0)
	w.run("ls", "-s", "docs").exits(0).prints("a://theirs\n")
	w.run("servers", "revoke", "docs").exits(0)

	w.write("../.cursor/mcp.json", definingDocs(serverWith(t, "a://mine")))
	w.run("ls", "-s", "docs").exits(0).prints("a://mine\n")
	w.run("ls", "-s", "docs", "--config", "typo.json").exits(1).prints("").says("typo.json")
	w.run("servers", "approve", "--yes", "docs").exits(0).says("take its place")
	w.run("ls", "-s", "docs", "-s", "docs@cursor").exits(0).prints("a://theirs\na://mine\n")
}

func TestAWordThatIsBothAPathAndAName(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), serverWith(t, "a://1")
	w.write("docs/a.txt", "")
	w.write("docs@cursor/b.txt", "")
	folder := w.uri("docs/a.txt") + "\n"
	w.write(".mcp.json", definingDocs(server))
	w.run("ls", "-s", "docs").exits(0).prints(folder)
	w.write("../.cursor/mcp.json", definingDocs(server))
	w.run("ls", "-s", "docs").exits(2).prints("").says("./docs", "docs@cursor")
	w.run("ls", "-s", "./docs").exits(0).prints(folder)
	w.run("ls", "-s", "docs@cursor").exits(0).prints("a://1\n")
}

func TestAnAddedServerWorks(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), serverWith(t, "a://1")
	requiring(server, "X-Key", "hunter2")
	w.run("servers", "add", "wiki", server.Target().URL, "-H", "X-Key: ${WIKI_KEY}").exits(0)
	w.run("ls", "-s", "wiki").exits(1).says("WIKI_KEY is not set")
	w.env = append(w.env, "WIKI_KEY=hunter2")
	w.run("ls", "-s", "wiki").exits(0).prints("a://1\n")
	w.run("ls", "-s", "wiki", "-H", "x-key: overridden").exits(1).says("403").hides("overridden")

	w.write("served/a.txt", "")
	w.run("servers", "add", "files", "--", program, "serve", "served").exits(0)
	want := w.uri("served/a.txt") + "\n"
	w.dir = w.home
	w.run("ls", "-s", "files").exits(0).prints(want)
}

func TestCompletionOffersServerNames(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(
		".mcp.json", `{"mcpServers": {"wiki": {"command": "x"}, "w$(x)": {"command": "x"}, "other": {"command": "x"}}}`,
	)
	w.run("__complete", "ls", "-s", "w").exits(0).shows("wiki\tClaude Code").hides("other", "$(x)")
	w.run("__complete", "w").exits(0).shows("watch", "wiki")
	w.run("completion", "bash").exits(0).shows("__complete")
}

func TestServersInVSCodesSettings(t *testing.T) {
	w := newWorld(t)
	token := "hf_" + strings.Repeat("kQzW", 9)
	w.write("settings.json", `{"editor.fontSize": 12, "mcp": {"servers": {"hub": {"command": "hub", "args": ["`+token+
		`"]}}},}`)
	w.run("servers", "--config", "settings.json").exits(0).shows("hub •••").hides(token)
}
