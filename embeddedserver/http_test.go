package embeddedserver_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",` +
	`"capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

// send takes headers as "Name: value".
func send(t *testing.T, method, address, body string, headers ...string) (http.Header, int, io.Reader) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defaults := []string{"Content-Type: application/json", "Accept: application/json, text/event-stream"}
	for _, header := range append(defaults, headers...) {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
		if name == "Host" {
			request.Host = value
		}
	}
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	return response.Header, response.StatusCode, response.Body
}

func TestGuard(t *testing.T) {
	const token = "Authorization: Bearer sesame"
	guard := embeddedserver.Guard{Token: "sesame", Hosts: []string{"Notes.test"}}
	base := servertest.Listen(t, newNotes(t).Server, guard)
	for _, c := range []struct {
		want    int
		headers []string
	}{
		{200, []string{token}}, {200, []string{"Authorization: bearer sesame"}},
		{401, nil}, {401, []string{"Authorization: Bearer sesam"}}, {401, []string{"Authorization: Basic sesame"}},
		{401, []string{"Authorization: Bearer"}},
		{200, []string{token, "Host: localhost:1"}}, {200, []string{token, "Host: [::1]:1"}},
		{200, []string{token, "Host: notes.test", "Origin: https://notes.test"}},
		{403, []string{token, "Host: other.test"}}, {403, []string{token, "Host: localhost.other.test"}},
		{200, []string{token, "Origin: http://localhost:6274"}}, {403, []string{token, "Origin: https://other.test"}},
		{403, []string{token, "Origin: null"}}, {403, []string{token, "Origin: http://192.0.2.1"}},
	} {
		for method, path := range map[string]string{"POST": "/mcp", "GET": "/sse"} {
			header, status, _ := send(t, method, base+path, initialize, c.headers...)
			if status != c.want || header.Get("Access-Control-Allow-Origin") != "" ||
				(status == 401) != (header.Get("WWW-Authenticate") != "") {
				t.Errorf("%s with %q: %d and %v, want %d", path, c.headers, status, header, c.want)
			}
		}
	}
	if _, status, _ := send(t, "POST", base+"/message?sessionId=x", initialize); status != 401 {
		t.Errorf("/message without a token: %d", status)
	}
}

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for address, safe := range map[string]bool{
		"127.0.0.1": true, "::1": true, "0.0.0.0": false, "::": false, "192.0.2.1": false,
	} {
		if err := (embeddedserver.Guard{}).Check(&net.TCPAddr{IP: net.ParseIP(address)}); (err == nil) != safe {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestRequestsAreBounded(t *testing.T) {
	base := servertest.Listen(t, newNotes(t).Server, embeddedserver.Guard{})
	largest := strings.Repeat(" ", embeddedserver.MaxRequest-len(initialize)) + initialize
	if _, status, _ := send(t, "POST", base+"/mcp", largest); status != http.StatusOK {
		t.Errorf("at the limit: %d", status)
	}
	// The server may hang up before its answer is read.
	if response, err := http.Post(base+"/mcp", "application/json", strings.NewReader(largest+largest)); err == nil {
		response.Body.Close()
		if response.StatusCode != http.StatusRequestEntityTooLarge {
			t.Errorf("over the limit: %d", response.StatusCode)
		}
	}
}

func TestAListenStreamIsAcknowledgedFirstAndEndsOnShutdown(t *testing.T) {
	n := newNotes(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() {
		if err := n.Server.ServeOnHTTP(ctx, listener, embeddedserver.Guard{}); err != nil {
			t.Error(err)
		}
	})
	running.Go(func() {
		for ctx.Err() == nil {
			n.set("a", "")
			time.Sleep(100 * time.Microsecond)
		}
	})
	listen := `{"jsonrpc":"2.0","id":"s1","method":"subscriptions/listen","params":{` + modernMeta +
		`,"notifications":{"resourceSubscriptions":["` + uriA + `"]}}}`
	_, _, body := send(t, "POST", "http://"+listener.Addr().String()+"/mcp", listen,
		"Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: subscriptions/listen")
	var messages []string
	for lines := bufio.NewScanner(body); lines.Scan(); {
		if message, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
			messages = append(messages, message)
			if len(messages) == 2 {
				stop()
			}
		}
	}
	if len(messages) < 3 || !strings.Contains(messages[0], "acknowledged") ||
		!strings.Contains(messages[1], `subscriptionId":"s1"`) ||
		!strings.Contains(messages[len(messages)-1], `"result"`) ||
		strings.Contains(strings.Join(messages, ""), "list_changed") {
		t.Errorf("the stream held %q", messages)
	}
}

// slow is a provider whose read lasts as long as a function.
type slow struct {
	broken
	during *func()
}

func (s slow) Read(context.Context, string) (embeddedserver.Content, error) {
	(*s.during)()
	return embeddedserver.Content{}, nil
}

func TestNotificationsStayOutOfReplies(t *testing.T) {
	const changes = 50
	var during func()
	n := newNotes(t, slow{during: &during})
	during = func() {
		for i := range changes {
			n.set(fmt.Sprint(i), "")
			time.Sleep(time.Millisecond) // lets mcp-go's two readers take turns
		}
	}
	address := servertest.Listen(t, n.Server, embeddedserver.Guard{}) + "/mcp"
	header, _, _ := send(t, "POST", address, initialize)
	session := "Mcp-Session-Id: " + header.Get("Mcp-Session-Id")
	_, _, stream := send(t, "GET", address, "", session)
	send(t, "POST", address, `{"jsonrpc":"2.0","id":2,"method":"resources/subscribe","params":{"uri":"mcp://memory"}}`,
		session)
	_, _, reply := send(t, "POST", address,
		`{"jsonrpc":"2.0","id":3,"method":"resources/read","params":{"uri":"broken:x"}}`, session)
	text, _ := io.ReadAll(reply)
	if strings.Contains(string(text), "notifications/") || !strings.Contains(string(text), "contents") {
		t.Fatalf("the reply is %s", text)
	}
	heard := 0
	for lines := bufio.NewScanner(stream); heard < changes && lines.Scan(); {
		heard += strings.Count(lines.Text(), "resources/updated")
	}
	if heard != changes {
		t.Errorf("heard %d of %d", heard, changes)
	}
}

func TestReplicasShareAListing(t *testing.T) {
	const count = 2500
	var replicas [2]*url.URL
	for i := range replicas {
		n := newNotes(t)
		for key := range count - 1 {
			n.set(fmt.Sprint(key), "")
		}
		replicas[i], _ = url.Parse(servertest.Listen(t, n.Server, embeddedserver.Guard{}))
	}
	var turn atomic.Int64
	alternate := func(r *httputil.ProxyRequest) { r.SetURL(replicas[turn.Add(1)%2]) }
	balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: alternate})
	t.Cleanup(balancer.Close)
	listed := map[string]bool{}
	conn := servertest.Connect(t, client.Target{URL: balancer.URL + "/mcp", Protocol: "2026-07-28"})
	for _, entry := range servertest.List(t, conn) {
		listed[entry.URI] = true
	}
	if len(listed) != count {
		t.Errorf("listed %d of %d", len(listed), count)
	}
}

// manyClients connects 200 clients over HTTP, in old and new revisions.
// burst makes 1,000 changes and waits until all have the last.
func manyClients(t testing.TB) (burst func(last string)) {
	const size = 200
	n := newNotes(t)
	base := servertest.Listen(t, n.Server, embeddedserver.Guard{})
	targets := []client.Target{
		{URL: base + "/mcp"}, {URL: base + "/mcp", Protocol: "2025-11-25"}, {URL: base +
			"/sse", Transport: transport.SSE},
	}
	var seen [size]atomic.Value
	for i := range size {
		conn := servertest.Connect(t, targets[i%len(targets)])
		go func() {
			for update := range conn.Follow(t.Context(), uriA, resource.FollowOptions{}) {
				if update.Reading != nil && update.Live == resource.Live {
					seen[i].Store(update.Reading.Parts[0].Data)
				}
			}
		}()
	}
	await := func(text string) {
		for i := range size {
			servertest.Eventually(t, fmt.Sprintf("client %d to have %q", i, text),
				func() bool { return seen[i].Load() == text })
		}
	}
	await("first")
	return func(last string) {
		for i := range 999 {
			n.set("a", fmt.Sprint(i))
		}
		n.set("a", last)
		await(last)
	}
}

func TestManyClientsGetTheLastOfABurst(t *testing.T) { manyClients(t)("last") }

func BenchmarkBurstTo200Clients(b *testing.B) {
	burst := manyClients(b)
	for i := 0; b.Loop(); i++ {
		burst(fmt.Sprint("last ", i))
	}
}
