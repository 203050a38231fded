package embeddedserver_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

// repeater serves repeat:COUNT:TEXT, and makes the data anew for each read.
type repeater struct{ broken }

func (repeater) Prefixes() []string { return []string{"repeat:"} }

func (repeater) Read(_ context.Context, uri string) (embeddedserver.Content, error) {
	var count int
	_, err := fmt.Sscanf(uri, "repeat:%d:", &count)
	text := strings.SplitN(uri, ":", 3)[2]
	return embeddedserver.Content{Data: bytes.Repeat([]byte(text), count), Binary: text == "blob"}, err
}

// pipeListener has no buffers and no sockets, so it works under synctest's clock.
type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	close  func()
}

func (l pipeListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv6loopback} }

func (l pipeListener) Close() error {
	l.close()
	return nil
}

func (l pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// serveOnPipes returns a function that connects, sends text, and returns the connection.
func serveOnPipes(t *testing.T) (dial func(text string) net.Conn) {
	listener := pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	listener.close = sync.OnceFunc(func() { close(listener.closed) })
	server := embeddedserver.New(embeddedserver.Options{}, repeater{})
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.ServeOnHTTP(t.Context(), listener, embeddedserver.Guard{}) })
	t.Cleanup(func() {
		serving.Wait()
		server.Close()
		time.Sleep(time.Second) // net/http lingers over a closed connection
	})
	return func(text string) net.Conn {
		near, far := net.Pipe()
		t.Cleanup(func() { near.Close() })
		listener.conns <- far
		fmt.Fprint(near, text)
		return near
	}
}

func rawPost(path, headers, body string) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"+
		"Accept: application/json, text/event-stream\r\n%sContent-Length: %d\r\n\r\n%s", path, headers, len(body), body)
}

const (
	rawSSE     = "GET /sse HTTP/1.1\r\nHost: localhost\r\n\r\n"
	modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",
		"io.modelcontextprotocol/clientCapabilities":{}}`
)

// startRawRead asks for a resource, and returns the reply's stream without reading from it.
func startRawRead(t *testing.T, dial func(string) net.Conn, kind, uri string) io.Reader {
	body := `{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"` + uri + `",` + modernMeta + `}}`
	if kind == "streamable" {
		headers := "Mcp-Protocol-Version: 2026-07-28\r\nMcp-Method: resources/read\r\nMcp-Name: " + uri + "\r\n"
		return dial(rawPost("/mcp", headers, body))
	}
	stream := bufio.NewReader(dial(rawSSE))
	for {
		line, err := stream.ReadString('\n')
		if err != nil {
			t.Fatal(err)
		}
		if endpoint, ok := strings.CutPrefix(strings.TrimSpace(line), "data: "); ok {
			go func() { _, _ = io.Copy(io.Discard, dial(rawPost(endpoint, "", body))) }()
			return stream
		}
	}
}

func liveHeapMiB() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc >> 20)
}

func TestStalledReadersTakeLittleMemoryAndHoldUpNobody(t *testing.T) {
	const size = 10 << 20
	for _, kind := range []string{"streamable", "sse"} {
		synctest.Test(t, func(t *testing.T) {
			dial, before := serveOnPipes(t), liveHeapMiB()
			stall := func(limit int, text func(i int) string) {
				for i := range 30 {
					startRawRead(t, dial, kind, fmt.Sprintf("repeat:%d:%s", size/2, text(i)))
				}
				synctest.Wait()
				if used := liveHeapMiB() - before; used > limit {
					t.Errorf("%s: %d MiB are in use, want at most %d", kind, used, limit)
				}
			}
			stall(30, func(int) string { return "aa" })
			stall(170, func(i int) string { return fmt.Sprint(10 + i) })

			started := time.Now()
			reply, _ := io.ReadAll(io.LimitReader(startRawRead(t, dial, kind, "repeat:9000000:~"), 9_000_000))
			if got := bytes.Count(reply, []byte("~")); got < 8_990_000 || time.Since(started) > 0 {
				t.Errorf("%s: a healthy client got %d bytes after %v", kind, got, time.Since(started))
			}
			time.Sleep(2 * time.Minute)
			if used := liveHeapMiB() - before; used > 9+5 { // the reply above may be alive
				t.Errorf("%s: %d MiB are in use after the readers were cut off", kind, used)
			}
		})
	}
}

func TestLargeRepliesArriveWhole(t *testing.T) {
	base := servertest.Listen(t, servertest.Start(t, repeater{}).Server, embeddedserver.Guard{})
	for _, target := range []client.Target{
		{URL: base + "/mcp"}, {URL: base + "/mcp", Protocol: "2025-11-25"}, {URL: base +
			"/sse", Transport: transport.SSE},
	} {
		conn := servertest.Connect(t, target)
		for _, text := range []string{"blob", `é"€\😀`} {
			reading, err := conn.Read(t.Context(), "repeat:100001:"+text)
			if err != nil || reading.Parts[0].Data != strings.Repeat(text, 100001) {
				t.Errorf("%+v: %s was changed, or %v", target, text, err)
			}
		}
	}
}

func TestHalfSentRequestsAndIdleConnectionsAreClosed(t *testing.T) {
	half := func(request string) string { return request[:len(request)-5] }
	for text, limit := range map[string]time.Duration{
		"":                                    15 * time.Second,
		half(rawSSE):                          15 * time.Second,
		half(rawPost("/mcp", "", initialize)): 15 * time.Second,
		half(rawPost("/message?sessionId=x", "", initialize)):              15 * time.Second,
		half(rawPost("/mcp", "Origin: http://other.test\r\n", initialize)): 15 * time.Second,
		rawPost("/mcp", "", initialize):                                    70 * time.Second,
	} {
		synctest.Test(t, func(t *testing.T) {
			dial := serveOnPipes(t)
			conn := dial(text)
			_ = conn.SetReadDeadline(time.Now().Add(limit))
			if _, err := io.ReadAll(conn); err != nil {
				t.Errorf("after %q: %v", text, err)
			}
		})
	}
}

func TestSlowClientsAndQuietStreamsAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dial := serveOnPipes(t)
		listen := `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{` + modernMeta +
			`,"notifications":{"resourceSubscriptions":["repeat:1:a"]}}}`
		headers := "Mcp-Protocol-Version: 2026-07-28\r\nMcp-Method: subscriptions/listen\r\n"
		ended := make(chan string, 2)
		for _, request := range []string{rawSSE, rawPost("/mcp", headers, listen)} {
			go func() {
				text, _ := io.ReadAll(dial(request))
				ended <- string(text)
			}()
		}
		for _, kind := range []string{"streamable", "sse"} {
			reply := startRawRead(t, dial, kind, "repeat:2000000:a")
			for range 100 {
				time.Sleep(20 * time.Second)
				if _, err := io.CopyN(io.Discard, reply, 5000); err != nil {
					t.Fatalf("a slow %s reader was cut off: %v", kind, err)
				}
			}
		}
		request := rawPost("/mcp", "", strings.Repeat(" ", 100_000)+initialize)
		upload := dial("")
		for ; len(request) > 0; request = request[min(len(request), 10_000):] {
			time.Sleep(5 * time.Second)
			fmt.Fprint(upload, request[:min(len(request), 10_000)])
		}
		reply, err := http.ReadResponse(bufio.NewReader(upload), nil)
		if err != nil || reply.StatusCode != http.StatusOK {
			t.Fatalf("a slow request got %v, %v", reply, err)
		}
		reply.Body.Close()
		if len(ended) > 0 {
			t.Errorf("a stream ended after %q", <-ended)
		}
	})
}
