package main

import (
	"encoding/xml"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

// packs checks the contents of the documents in standard output.
func (o outcome) packs(want ...string) outcome {
	o.t.Helper()
	var got struct {
		Contents []string `xml:"document>document_content"`
	}
	if err := xml.Unmarshal([]byte(o.exits(0).stdout), &got); err != nil || !slices.Equal(got.Contents, want) {
		o.t.Errorf("mcpview %q packed %q, want %q: %v", o.args, got.Contents, want, err)
	}
	return o
}

func TestPackPrintsASafeContextAndReportsOnStderr(t *testing.T) {
	w, token := newWorld(t), "ghp"+"_"+strings.Repeat("a1B2c3", 6)
	w.write("a.sh", "a < b ]]>\r\nKEY="+token+"\n")
	w.write("b.txt", "x\u202ey")
	w.write("c.gif", "GIF89a\x01\x00")
	packed := w.run("pack").packs(
		"a < b ]]>\r\nKEY=[masked GitHub token]\n", "x<U+202E>y", "[binary content not included: 8 B of image/gif]",
	)
	tokens, err := bundle.Tokens(t.Context(), packed.stdout)
	w.must(err)
	packed.hides(token, "\r  ").says("a.sh:2: GitHub token masked", "b.txt:1: 1 hidden character", "3 items: "+
		content.Count(tokens, "token")+" (o200k_base)")

	w.run(
		"pack", "--no-mask", "--format", "markdown",
	).exits(0).shows("```sh\n", token).says("a.sh:2: GitHub token kept")
	w.run("pack", "--json", "--blobs", "**/*.gif").exits(0).shows(`"blob": "R0lGODlhAQA="`)
}

func TestPackRefusesWrongUsage(t *testing.T) {
	w := newWorld(t)
	for _, args := range [][]string{
		{"--format", "yaml"}, {"--budget", "-5"}, {"--fit"}, {"--blobs"}, {"--from", "-", "-s", "-"},
		{"--watch"}, {"--split", "1k", "--copy"}, {"--raw", "--readable"},
	} {
		w.run(append([]string{"pack"}, args...)...).exits(2).prints("").says(args[0])
	}
	w.run("pack").exits(1).prints("").says("nothing to pack")
	w.run("pack", "--from", "gone.txt").exits(1).says("gone.txt")
}

func TestPackHoldsToItsBudget(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	long, longer := strings.Repeat(" word", 200), strings.Repeat(" word", 300)
	server.PutDocument(mcptest.Document{
		URI: "demo://optional", Name: "a", Text: long, Extra: []byte(`{"annotations":{"priority":0.1}}`),
	})
	server.Put("demo://wanted", longer)
	pack := func(args ...string) outcome { return w.run(slices.Concat([]string{"pack"}, args, server.Args())...) }
	pack("--budget", "1k").packs(long, longer)
	pack("--budget", "450").exits(1).prints("").says("over the budget of 450", "wanted")
	pack("--budget", "450", "--fit").packs(longer).says("dropped 1 item", "optional").shows("left out to fit")
	pack("--budget", "450", "--fit", "demo://optional", "demo://*").packs(long)
	pack("--budget", "100", "--fit", "demo://optional").exits(1).prints("").says("never drops")
	pack("--budget", "10", "--fit").exits(1).prints("").says("No item fits")
	w.configure("budget = 450\n")
	pack().exits(1).prints("")
	pack("--budget", "0").packs(long, longer)
}

func TestPackLeavesNothingOutSilently(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.Stdio)
	server.Put("demo://a", "public")
	server.PutDocument(mcptest.Document{
		URI: "demo://diary", Name: "d", Text: "private", Extra: []byte(`{"annotations":{"audience":["user"]}}`),
	})
	pack := func(args ...string) outcome { return w.run(slices.Concat([]string{"pack"}, args, server.Args())...) }
	pack("demo://**").packs("public").says("diary: left out")
	pack("demo://diary").packs("private").says("diary: its audience is the user")
	pack("demo://a", "demo://typo").exits(1).prints("").says("demo://typo")
	pack("demo://a", "-s", "no-such-server").exits(1).prints("").says("no-such-server")
	server.Handle("resources/read", mcptest.Fail(&mcptest.Error{Code: -32603, Message: "disk on fire"}))
	pack().exits(1).prints("").says("demo://a", "disk on fire")
}

func TestPackValidatesJSON(t *testing.T) {
	w := newWorld(t)
	rules := w.write(w.home+"/schema.json", "\ufeff"+`{"properties":{"port":{"type":"integer"}}}`)
	w.write("a.json", `{"port":80}`)
	w.write("b.md", "not JSON")
	w.run("pack", "--schema", rules).packs(`{"port":80}`, "not JSON")
	w.write("a.json", `{"port":"80"}`)
	w.run("pack", "--schema", rules).exits(1).prints("").says("a.json", "/port")
	w.run("pack", "--schema", "b.md").exits(1).prints("").says("--schema b.md")
}

func TestPackReadsSelections(t *testing.T) {
	w := newWorld(t)
	w.write("one/a b.txt", "1\n2\n3\n")
	w.write("two/c.txt", "c")
	pack := func(list string, servers ...string) outcome {
		return w.runWithInput(list, append([]string{"pack", "--from", "-"}, servers...)...)
	}
	both := []string{"-s", "one", "-s", "two"}
	pack(w.run(append([]string{"ls"}, both...)...).stdout, both...).packs("1\n2\n3\n", "c")
	listed := w.run(append([]string{"ls", "--json"}, both...)...).stdout
	pack(listed, both...).packs("1\n2\n3\n", "c").shows(`source="two:`)
	pack(listed).packs("1\n2\n3\n", "c")
	pack(listed, "-s", "one").exits(1).prints("").says("server two, which is not connected")
	pack("mcp://file/c.txt\n"+w.uri("one/a b.txt")+"\tone\t2-3\r\nmcp://file/c.txt\n", both...).packs("c", "2\n3\n")
	pack("mcp://file/gone.txt\n").exits(1).prints("").says("gone.txt")
	pack("").exits(1).prints("")
}

func TestALongPackShowsProgressAndClearsIt(t *testing.T) {
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	server.Put("demo://a", "quick")
	server.Put("demo://b", "slow")
	release := make(chan struct{})
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		if r.Params.URI == "demo://b" {
			select {
			case <-release:
			case <-r.Context.Done():
			}
		}
		return r.Default()
	})
	out, err := os.Create(w.path("out.xml"))
	w.must(err)
	defer out.Close()
	command := w.command(append([]string{"pack"}, server.Args()...)...)
	command.Stdout = out
	s := w.openCommand(command, terminal.Options{}).wait("Packing ━", "1/2")
	close(release)
	if got := s.exits(0).Screen(); !strings.HasPrefix(got, "mcpview: packed 2 items") || strings.Contains(got, "─") {
		t.Errorf("the screen is\n%s", got)
	}
}

func TestAnUnlistedURICanBePacked(t *testing.T) {
	w := newWorld(t)
	w.write("docs/a.md", "by a template\n")
	w.run("pack", "mcp://file/docs/a.md").exits(0).shows(`docs/a.md"`, "by a template")
	w.run("grep", "template", "mcp://file/docs/a.md").exits(0).prints("mcp://file/docs/a.md:1:by a template\n")
	w.run("pack", "mcp://file/docs/b.md").exits(1).prints("").says("mcp://file/docs/b.md")
}

func TestCommandsDoNotReadTheirOwnOutput(t *testing.T) {
	for _, args := range [][]string{{"pack"}, {"grep", "e"}, {"ls"}} {
		w := newWorld(t)
		w.write("a.txt", "needle")
		out, err := os.OpenFile(w.write("output", "earlier line\n"), os.O_WRONLY|os.O_APPEND, 0)
		w.must(err)
		command := w.command(append(args, "--log", "traffic")...)
		command.Stdout = out
		w.must(errors.Join(command.Run(), out.Close()))
		data, err := os.ReadFile(w.path("output"))
		w.must(err)
		outcome{t: t, args: args, stdout: string(data)}.shows("a.txt").hides(w.uri("output"), w.uri("traffic"))
	}
}

func TestPackTakesASavedContextOnlyByName(t *testing.T) {
	w := newWorld(t)
	w.write("a.xml", "<documents>\n<document>\n<source>another program's</source>\n")
	want := w.run("pack").stdout
	for _, format := range bundle.FormatNames() {
		saved := w.run("pack", "--format", format).stdout
		w.write("old", saved)
		w.write("redirected", "\ufeff"+strings.ReplaceAll(saved, "\n", "\r\n"))
		w.run("pack").exits(0).prints(want).says("old: left out: it is a saved context", "redirected: left out")
		w.run("pack", w.uri("old")).packs(saved)
	}
}

func TestWithheldCredentialsAreReported(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"a.md", ".env", "deploy/my tls.key", ".ssh/config", ".git/HEAD"} {
		w.write(name, "x")
	}
	const report = "withheld as credentials: .ssh/, deploy/my tls.key, .env"
	w.run("pack").packs("x").says(report + "; --all")
	w.run("pack", "**/*.md").packs("x").hides("withheld")
	w.run("pack", "--include", "*.md", "--exclude", ".ssh").packs("x").hides("withheld")
	w.run("pack", "**/*.key").exits(1).says("withheld as credentials: deploy/my tls.key")
	w.run("pack", "--all").exits(0).hides("withheld")
	w.run("pack", "--", program, "serve").packs("x").hides(".env") // other clients do not learn the names
	w.open().wait("1 resource").press("ctrl+a", "b").wait(report)
}
