package client_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

func indented(message string) string {
	value := jsontext.Value(message)
	_ = value.Indent()
	return string(value)
}

func around(before, after string) func(string) string {
	return func(message string) string { return before + message + after }
}

var numericID = regexp.MustCompile(`"id":(\d+)`)

const aLog = `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"}{"}}`

func TestFramingOnStdout(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		frame      func(string) string
		deviations string
	}{
		"CRLF and blank lines": {around("\r\n\n", "\r\n"), ""},
		"byte order mark":      {around("\ufeff", "\n"), ""},
		"no newline":           {around("", ""), ""},
		"joined":               {around(aLog, aLog+"\n"), ""},
		"batch":                {around("["+aLog+", ", "]\n"), ""},
		"indented":             {func(m string) string { return indented(m) + "\n" }, ""},
		"unknown reply":        {around(`{"jsonrpc":"2.0","id":9999,"result":{}}`+"\n", "\n"), ""},
		"banner":               {around("Starting...\n{ level: 'info' }\n[INFO] got {\n\"\n", "\n"), "log-on-stdout"},
		"JSON logs": {around(`{"level":"error","id":1,"error":"boom","method":"GET"}`+
			"\n", "\n"), "log-on-stdout"},
		"log without a newline": {around("\x1b[32mready\x1b[0m", "\n"), "log-on-stdout"},
		"unfinished JSON log":   {around(`{"level":"info","items":[`+"\n", "\n"), "log-on-stdout"},
		"log of our request": {around(`got {"jsonrpc":"2.0","id":1,"method":"initialize"}`+
			"\n", "\n"), "log-on-stdout"},
		"half a message":     {around(`{"jsonrpc":"2.0","method":"notifications/mess`+"\n", "\n"), "malformed-message"},
		"half, then a whole": {around(`{"jsonrpc":"2.0","method":"notifications/mess`, "\n"), "malformed-message"},
		"Content-Length": {
			func(m string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(m), m) }, "log-on-stdout",
		},
		"string ids": {func(m string) string {
			return numericID.ReplaceAllString(m, `"id":"$1"`) +
				"\n"
		}, "changed-id"},
		"float ids":  {func(m string) string { return numericID.ReplaceAllString(m, `"id":$1.0`) + "\n" }, ""},
		"null error": {func(m string) string { return `{"error":null,` + m[1:] + "\n" }, ""},
		"no version": {func(m string) string {
			return strings.Replace(m, `"jsonrpc":"2.0",`, "", 1) +
				"\n"
		}, "malformed-message"},
	} {
		t.Run(name, func(t *testing.T) {
			server := mcptest.New(t, mcptest.Stdio)
			server.Configure(func(s *mcptest.Settings) { s.Frame = c.frame })
			server.Put(hello, "a \"b\" {c}\\\n")
			conn := server.Connect(client.Options{})
			wantListing(t, conn, hello)
			wantText(t, conn, hello, "a \"b\" {c}\\\n")
			wantDeviations(t, conn, c.deviations)
			wantEqual(t, server.Count(""), 0) // nothing was taken for a request
		})
	}
}

func TestFramingOfEvents(t *testing.T) {
	t.Parallel()
	for name, frame := range map[string]func(string) string{
		"CR":           around("event: message\rdata: ", "\r\r"),
		"CRLF":         around("event: message\r\ndata: ", "\r\n\r\n"),
		"no name":      around("data:", "\n\n"),
		"name last":    around("data: ", "\nevent: message\n\n"),
		"comments":     around(": ping\n\n:\nid: 7\nretry: soon\nunknown\ndata: ", "\n: more\n\n"),
		"empty events": around("id: 1\ndata:\n\ndata\n\ndata: ", "\n\n"),
		"other events": around(
			"event: ping\ndata: {\"at\":1}\n\nevent: ping\ndata: {\n\ndata: ", "\n\ndata: [DONE]\n\n",
		),
		"no blank line": around("data: ", "\n"),
		"batch":         around("data: ["+aLog+",", "]\n\n"),
		"several lines": func(m string) string {
			return "data: " +
				strings.ReplaceAll(indented(m), "\n", "\r\ndata: ") + "\n\n"
		},
	} {
		for _, way := range []mcptest.Way{mcptest.SSE, mcptest.HTTP, mcptest.ModernHTTP} {
			t.Run(name+" "+way.String(), func(t *testing.T) {
				server := mcptest.New(t, way)
				server.Configure(func(s *mcptest.Settings) { s.Frame, s.StreamReplies = frame, true })
				server.Put(hello, "one")
				conn := server.Connect(client.Options{})
				updates := follow(t, conn, hello, resource.FollowOptions{})
				updates.shows("one", resource.Live)
				server.Put(hello, "two")
				updates.shows("two", resource.Live)
				wantDeviations(t, conn)
			})
		}
	}
}

func TestMislabelledRepliesAreRead(t *testing.T) {
	t.Parallel()
	for kind, format := range map[string]string{
		"text/plain": "\ufeff%s", "text/event-stream": "%s", "application/json": "data: %s\n\n",
	} {
		server := mcptest.New(t, mcptest.ModernHTTP)
		setGate(server, func(w http.ResponseWriter, _ *http.Request, method string) bool {
			if method == "resources/list" {
				w.Header().Set("Content-Type", kind)
				fmt.Fprintf(w, format, `{"jsonrpc":"2.0","result":{"resources":[{"uri":"a:b","name":"b"}]}}`)
			}
			return method == "resources/list"
		})
		conn := server.Connect(client.Options{})
		wantListing(t, conn, "a:b")
		mcptest.Eventually(t, "the deviation", func() bool { return len(conn.Deviations()) > 0 })
		wantDeviations(t, conn, "wrong-content-type")
	}
}

func TestServerRequestsAreAnswered(t *testing.T) {
	t.Parallel()
	for _, way := range []mcptest.Way{mcptest.Stdio, mcptest.SSE, mcptest.HTTP} {
		server := mcptest.New(t, way)
		server.PutTool(mcptest.Tool{Name: "ask", Run: func(r *mcptest.Request) (any, error) {
			pong, _ := r.Ask("ping", mcptest.Object{})
			refusal, err := r.Ask("sampling/createMessage", mcptest.Object{})
			return string(pong) + string(refusal), err
		}})
		reading := ok(server.Connect(client.Options{}).Call(t.Context(), resource.Tool{Name: "ask"}, nil, nil))(t)
		wantEqual(t, strings.ReplaceAll(textOf(reading), "\n", ""),
			`{"jsonrpc":"2.0","id":"server-1","result":{}}{"jsonrpc":"2.0","id":"server-2","error":{"code":-32601,`+
				`"message":"Client does not support sampling/createMessage"}}`)
	}
}

func TestMessageLimit(t *testing.T) {
	t.Parallel()
	const limit = 1 << 20
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		under := strings.Repeat("x", limit-200)
		server.Put("big://under", under)
		server.Put("big://over", strings.Repeat(under, 3))
		conn := server.Connect(client.Options{MaxMessage: limit})
		for _, idLast := range []bool{false, true} {
			server.Configure(func(s *mcptest.Settings) {
				s.StreamReplies = idLast
				s.Frame = func(m string) string {
					if head, rest, found := strings.Cut(m, `,"result":`); idLast && found {
						m = `{"result":` + rest[:len(rest)-1] + "," + head[1:] + "}"
					}
					if server.Way.Transport == transport.Stdio {
						return m + "\n"
					}
					return "data: " + m + "\n\n"
				}
			})
			_, err := conn.Read(t.Context(), "big://over")
			wantError(t, err, resource.ErrTooLarge, "big://over", "1048576 bytes")
			wantText(t, conn, "big://under", under)
		}
		wantEqual(t, server.Count("resources/read"), 4)
	})
}

func TestEndlessMessageFailsAtTheLimit(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
			if server.Way.Transport != transport.Stdio {
				r.Write("data: ")
			}
			r.Write(`{"jsonrpc":"2.0","id":` + string(r.ID) + `,"result":{"contents":[{"text":"`)
			for r.Context.Err() == nil {
				r.Write(strings.Repeat("x", 4096))
			}
			return nil, mcptest.ErrNoReply
		})
		_, err := server.Connect(client.Options{MaxMessage: 100_000}).Read(t.Context(), hello)
		wantError(t, err, resource.ErrTooLarge)
	})
}

func TestBrokenOffResponseIsResumedAfterItsRetryTime(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		var id atomic.Value
		server.PutTool(mcptest.Tool{Name: "slow", Run: func(r *mcptest.Request) (any, error) {
			id.Store(string(r.ID))
			r.Write("id: first\nretry: 400\ndata: \n\n")
			return nil, mcptest.ErrNoReply
		}})
		setGate(server, func(w http.ResponseWriter, r *http.Request, _ string) bool {
			if r.Header.Get("Last-Event-ID") != "first" {
				return false
			}
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, `data: {"jsonrpc":"2.0","id":`+id.Load().(string)+
				`,"result":{"content":[{"type":"text","text":"done"}]}}`+"\n\n")
			return true
		})
		began := time.Now()
		wantEqual(
			t, textOf(ok(server.Connect(client.Options{}).Call(t.Context(), resource.Tool{Name: "slow"}, nil, nil))(t)),
			"done",
		)
		wantEqual(t, time.Since(began) >= 400*time.Millisecond, true)
		wantEqual(t, server.Count("tools/call"), 1)
	})
}
