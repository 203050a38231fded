package main

import (
	"fmt"
	"image"
	"image/png"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// agent is mcp-go's client, connected by the lines that the browser copied.
type agent struct {
	*mcpclient.Client
	w       *world
	t       *testing.T
	address string
}

var copiedConnection = regexp.MustCompile(`(?s)(http://127\.0\.0\.1:\d+/mcp).*(Bearer \w+)`)

func connectAgent(t *testing.T, w *world, s screen, name string) agent {
	s.wait("Serving at").waitClipboard("Bearer")
	copied := copiedConnection.FindStringSubmatch(s.Clipboard())
	s.wait(copied[1], strings.TrimPrefix(copied[2], "Bearer "))
	header := transport.WithHTTPHeaders(map[string]string{"Authorization": copied[2]})
	c, err := mcpclient.NewStreamableHttpClient(copied[1], header)
	w.must(err)
	t.Cleanup(func() { _ = c.Close() })
	w.must(c.Start(t.Context()))
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: name, Version: "1"}
	_, err = c.Initialize(t.Context(), hello)
	w.must(err)
	return agent{c, w, t, copied[1]}
}

// lists waits until exactly these files are listed.
func (a agent) lists(names ...string) {
	a.t.Helper()
	a.w.eventually(fmt.Sprint(names, " are listed"), func() bool {
		listed, err := a.ListResources(a.t.Context(), mcp.ListResourcesRequest{})
		return err == nil && slices.EqualFunc(listed.Resources, names, func(r mcp.Resource, name string) bool {
			return r.URI == a.w.uri(name)
		})
	})
}

// read gives a file's text, or "" if it is refused.
func (a agent) read(name string) (text string) {
	result, err := a.ReadResource(
		a.t.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: a.w.uri(name)}},
	)
	if err != nil {
		return ""
	}
	for _, part := range result.Contents {
		text += part.(mcp.TextResourceContents).Text
	}
	return text
}

func (a agent) getsRefused() bool {
	address, _ := url.Parse(a.address)
	conn, err := net.Dial("tcp", address.Host)
	if err == nil {
		conn.Close()
	}
	return err != nil
}

func TestAServedContextFollowsTheMarksAndShowsItsReads(t *testing.T) {
	const password = "hunter2-Zq81xLp0"
	w := newWorld(t)
	w.write("a.yaml", "user: ada\npassword: "+password+"\n")
	w.write("b.txt", "one\ntwo\nthree\n")
	s := w.open().wait("2 resources", "user: ada").press("b", "H").wait("mark resources in the tree first")
	s.press("b", "space", "b", "H")
	a := connectAgent(t, w, s, "agent\x1b]0;owned\a\n2")
	a.lists("a.yaml")
	if text := a.read("a.yaml"); !strings.Contains(text, "user: ada") || strings.Contains(text, password) {
		t.Errorf("a.yaml is served as %q", text)
	}
	s.waitRow("agent", "a.yaml", "tokens").wait("1 read")
	if text := a.read("b.txt"); text != "" || s.Title() == "owned" {
		t.Errorf("b.txt is served as %q, and the title is %q", text, s.Title())
	}
	s.waitRow("agent", "b.txt", "✗ not served")
	reply, err := http.Post(a.address, "application/json", strings.NewReader("{}"))
	w.must(err)
	reply.Body.Close()
	if reply.StatusCode != http.StatusUnauthorized {
		t.Errorf("without the token: %s", reply.Status)
	}

	s.press("l").waitClipboard("[mcp_servers.mcpview]")
	s.press("b").wait("● serving: 1", "2 reads", "three").press("enter", "j", "V", "space").wait("● serving: 2")
	a.lists("a.yaml", "b.txt")
	if text := a.read("b.txt"); text != "two\n" {
		t.Errorf("a marked line is served as %q", text)
	}
	var search mcp.CallToolRequest
	search.Params.Name, search.Params.Arguments = "search_resources", map[string]string{"pattern": "t[wh]"}
	found, err := a.CallTool(t.Context(), search)
	w.must(err)
	if text := fmt.Sprint(found.Content); !strings.Contains(text, "two") || strings.Contains(text, "three") {
		t.Errorf("the search gives %s", text)
	}

	s.press("b", "m", "m")
	w.eventually("the unmasked secret is served", func() bool { return strings.Contains(a.read("a.yaml"), password) })
	s.press("x")
	a.lists("b.txt")
	s.press("X").wait("Nothing is marked yet", "Serving at")
	a.lists()

	s.press("H").wait("Stopped serving").waitGone("Serving at")
	w.eventually("the port is closed", a.getsRefused)
	s.press("u", "H").wait("Serving at " + a.address)
	again := connectAgent(t, w, s, "again")
	again.lists("b.txt")
	s.press("q").exits(0)
	if !again.getsRefused() {
		t.Error("the port is open after quitting")
	}
}

func TestAServedContextHasThePlaceholderOfAPicture(t *testing.T) {
	w := newWorld(t)
	var picture strings.Builder
	w.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	w.write("a.png", picture.String())
	s := w.open().wait("1 resource", "● live").press("space", "b", "H")
	a := connectAgent(t, w, s, "agent")
	a.lists("a.png")
	text := a.read("a.png")
	if !strings.Contains(text, "image/png") {
		t.Fatalf("the picture is served as %q", text)
	}
	s.press("esc", "y").waitClipboard(text)
}

func TestAServedContextKeepsToWhatWasFitted(t *testing.T) {
	w := newWorld(t)
	var log strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&log, "event %d\n", i)
	}
	w.write("a.txt", "small\n")
	w.write("app.log", log.String())
	w.write("big.txt", strings.Repeat("word after word\n", 2000))
	s := w.open("--budget", "500", "--fit").wait("3 resources").press("ctrl+a", "b", "H").wait("1 dropped")
	a := connectAgent(t, w, s, "agent")
	a.lists("a.txt", "app.log")
	end := a.read("app.log")
	if !strings.HasSuffix(end, "event 1999\n") || strings.Count(end, "\n") > 200 || a.read("big.txt") != "" {
		t.Errorf("the log is served as %.100q", end)
	}
	s.press("esc", "y").waitClipboard(">" + end)

	s.press("F")
	a.lists("a.txt", "app.log", "big.txt")
	w.write("a.txt", "changed\n")
	w.eventually("the change is served", func() bool { return a.read("a.txt") == "changed\n" })
}
