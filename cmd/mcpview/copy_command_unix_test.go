//go:build unix

package main

import (
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/commandline"
	"github.com/mcpview/mcpview/client/config"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
)

// paste runs a copied line in a shell, with more variables, and returns what it printed.
func (w *world) paste(line string, variables ...string) (string, error) {
	shell := exec.CommandContext(w.t.Context(), "sh")
	shell.Stdin = strings.NewReader(`mcpview() { "$PROGRAM" "$@"; }` + "\n" + line + "\n")
	shell.Dir, shell.Env = w.home, slices.Concat(w.env, variables, []string{"PROGRAM=" + program})
	output, err := shell.CombinedOutput()
	return string(output), err
}

func TestACopiedCommandSendsTheSameArguments(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	source := jsontext.Value(`{"properties":{"s":{"type":"string"},"n":{"type":"number"},"a":{},"-x":{},"k=v":{},` +
		`"list":{"type":"array","items":{"type":"string"}}}}`)
	server.PutTool(mcptest.Tool{Name: "it's", InputSchema: source})
	for _, object := range []string{
		`{"s":"it's \"$HOME\" $(id) *;~ {a,b} \\ !! #é","n":12345678901234567890.50,"a":"5","list":[]}`,
		`{"s":"a\n\tb\r\u0000\u001b[2J\u202e\udb40\udc41"}`,
		`{"-x":1,"k=v":2,"undeclared":null}`,
		`{"s":"` + strings.Repeat("'long ", 30_000) + `"}`,
	} {
		request, err := commandline.Tool(resource.Tool{Name: "it's", InputSchema: source}, jsontext.Value(object))
		w.must(err)
		command, err := commandline.Write(
			request, commandline.Server{Target: server.Target(), Defined: &config.Config{}},
		)
		w.must(err)
		got, err := w.paste(command.Line)
		if err != nil || !schema.Same(jsontext.Value(got), jsontext.Value(object)) ||
			strings.ContainsAny(command.Line, "\n\t\x1b") {
			t.Errorf("%.300q sent %.300s, %v", command.Line, got, err)
		}
	}
}

func TestCopiedCommandsRepeatTheBrowsersRequestsWithoutItsCredentials(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t), mcptest.New(t, mcptest.HTTP)
	server.Put("demo://a?b=1&c=**", "starry")
	server.PutTemplate(mcptest.Template{URITemplate: "demo://ships/{name}", Name: "ship"})
	server.Put("demo://ships/nord%20lys", "a ship")
	server.PutTool(mcptest.Tool{Name: "shout", InputSchema: jsontext.Value(`{"properties":{"what":{}}}`)})
	server.PutPrompt(mcptest.Prompt{Name: "greet", Arguments: []mcptest.Argument{{Name: "who"}}, Text: "Hello {who}"})
	var mu sync.Mutex
	var header http.Header
	server.Handle("tools/call", func(r *mcptest.Request) (any, error) {
		mu.Lock()
		defer mu.Unlock()
		header = r.Header
		return r.Default()
	})
	w.env = append(w.env, "MY_TOKEN=sesame-1")
	flags := []string{"-H", "Authorization: Bearer sesame-1", "-H", "X-Api-Key: sesame-2", "-H", "X-Team: blue"}
	s := w.open(append(flags, server.Args()...)...).wait("2 resources", "Tools", "Prompts", "Templates")

	pasteCopied := func(word, want string) {
		t.Helper()
		s.press("c").wait("set X_API_KEY").waitClipboard(word)
		got, err := w.paste(s.Clipboard(), "X_API_KEY=sesame-2", "X_TEAM=blue")
		if err != nil || !strings.Contains(got, want) || strings.Contains(s.Clipboard(), "sesame") {
			t.Errorf("%s gave %s, %v", s.Clipboard(), got, err)
		}
	}
	s.press("/").enter("b=1").wait("starry").press("esc")
	pasteCopied("mcpview cat", "starry")
	s.press("/").enter("greet").press("enter").wait("Prompt · greet").enter("O'Neil").wait("Hello O'Neil")
	pasteCopied("mcpview prompt", "Hello O'Neil")
	s.press(
		"esc", "esc", "/",
	).enter("shout").press("enter").wait("Tool · shout").enter("sesame-1 $x").press("y").wait("answered")
	pasteCopied("mcpview call", `{"what":"sesame-1 $x"}`)
	mu.Lock()
	sent := header.Get("Authorization") + header.Get("X-Api-Key") + header.Get("X-Team")
	mu.Unlock()
	if _, err := w.paste(s.Clipboard()); err == nil || sent != "Bearer sesame-1sesame-2blue" {
		t.Errorf("the headers were %s, and without its variable the command gave %v", sent, err)
	}
	s.press("esc", "esc", "/").enter("{name}").press("enter").wait("Template · ship").enter("nord lys").wait("a ship")
	s.press("backspace").wait("Variables")
	pasteCopied("'name=nord lys'", "a ship")
}
