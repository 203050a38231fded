package embeddedserver_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
)

var (
	initializeForBatches = strings.Replace(initialize, "2025-11-25", "2025-03-26", 1)
	initialized          = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	mixedBatch           = ` [` + strings.Join([]string{
		request(2, "ping", ""), initialized, request(3, "resources/read", `"uri":"`+uriA+`"`), `7`,
		request(4, "resources/read", `"uri":"`+uriB+`"`), `{"jsonrpc":"2.0","id":9,"result":{}}`, initialize,
	}, ",") + `]`
)

func request(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, id, method, params)
}

func checkMixedBatch(t *testing.T, reply, valueOfA string) {
	t.Helper()
	var got []string
	for _, r := range servertest.Decode[[]struct {
		ID     int `json:"id"`
		Result struct {
			Contents []struct {
				Text string `json:"text"`
			} `json:"contents"`
		} `json:"result"`
		Error struct {
			Code int `json:"code"`
		} `json:"error"`
	}](t, reply) {
		got = append(got, fmt.Sprint(r.ID, r.Error.Code, r.Result.Contents))
	}
	want := "2 0 [], 3 0 [{" + valueOfA + "}], 0 -32600 [], 4 -32002 [], 1 -32600 []"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %.200q", got)
	}
}

// overStdio returns functions that send a line and receive one. Sending "" ends the input.
func overStdio(t *testing.T, server *embeddedserver.Server) (say func(string), hear func() string) {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- server.ServeStdio(t.Context(), in, out)
		out.Close()
	}()
	t.Cleanup(func() {
		toServer.Close()
		fromServer.Close()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	say = func(line string) {
		if line == "" {
			toServer.Close()
		}
		fmt.Fprintln(toServer, strings.ReplaceAll(line, "\n", ""))
	}
	lines := bufio.NewScanner(fromServer)
	return say, func() string {
		lines.Scan()
		return lines.Text()
	}
}

// overSSE is the same for HTTP+SSE.
func overSSE(t *testing.T, server *embeddedserver.Server) (say func(string), hear func() string) {
	base := servertest.Listen(t, server, embeddedserver.Guard{})
	_, _, stream := send(t, "GET", base+"/sse", "")
	lines := bufio.NewScanner(stream)
	hear = func() string {
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				return data
			}
		}
		return ""
	}
	address := base + hear()
	return func(line string) { send(t, "POST", address, line) }, hear
}

func TestBatchesOverStdio(t *testing.T) {
	say, hear := overStdio(t, newNotes(t).Server)
	say(initializeForBatches)
	hear()
	say("[" + initialized + "]")
	for line, code := range map[string]string{"[]": "-32600", "[{": "-32700"} {
		say(line)
		if reply := hear(); !strings.HasPrefix(reply, "{") || !strings.Contains(reply, code) {
			t.Errorf("%s got %s", line, reply)
		}
	}
	say(mixedBatch + "\r")
	say("")
	checkMixedBatch(t, hear(), "first")
}

func TestBatchesOverHTTP(t *testing.T) {
	n := newNotes(t)
	address := servertest.Listen(t, n.Server, embeddedserver.Guard{}) + "/mcp"
	header, _, _ := send(t, "POST", address, initializeForBatches)
	session := "Mcp-Session-Id: " + header.Get("Mcp-Session-Id")
	for _, c := range []struct {
		body, header string
		want         int
	}{
		{"[" + initialized + "]", session, http.StatusAccepted},
		{"[" + request(2, "resources/subscribe", `"uri":"`+uriA+`"`) + "]", session, http.StatusOK},
		{"[]", session, http.StatusBadRequest},
		{mixedBatch, "Mcp-Session-Id: unknown", http.StatusNotFound},
		{mixedBatch, "Mcp-Protocol-Version: 2025-06-18", http.StatusBadRequest},
	} {
		if _, status, _ := send(t, "POST", address, c.body, session, c.header); status != c.want {
			t.Errorf("%.40s with %s: %d, want %d", c.body, c.header, status, c.want)
		}
	}

	large := strings.Repeat(`"é`, 200_000)
	n.set("a", large)
	_, _, body := send(t, "POST", address, mixedBatch, session)
	reply, _ := io.ReadAll(body)
	checkMixedBatch(t, string(reply), large)

	// The change did not get lost in the batch.
	_, _, stream := send(t, "GET", address, "", session)
	for lines := bufio.NewScanner(stream); !strings.Contains(lines.Text(), "resources/updated"); {
		if !lines.Scan() {
			t.Fatal("the stream ended")
		}
	}
}

func TestABatchOverSSEIsAnsweredOnTheStream(t *testing.T) {
	say, hear := overSSE(t, newNotes(t).Server)
	say(initializeForBatches)
	hear()
	say("[" + request(2, "ping", "") + "," + request(3, "ping", "") + "]")
	if got := hear() + hear(); !strings.Contains(got, `"id":2`) || !strings.Contains(got, `"id":3`) {
		t.Errorf("got %s", got)
	}
}

func TestACancelledListenIsNotAnswered(t *testing.T) {
	type connect func(*testing.T, *embeddedserver.Server) (func(string), func() string)
	for name, over := range map[string]connect{"stdio": overStdio, "sse": overSSE} {
		t.Run(name, func(t *testing.T) {
			say, hear := over(t, newNotes(t).Server)
			say(request(1, "subscriptions/listen", modernMeta+`,"notifications":{"resourcesListChanged":true}`))
			if got := hear(); !strings.Contains(got, "acknowledged") {
				t.Fatalf("got %s", got)
			}
			say(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
			// A listen for nothing is answered at once, and must still be.
			for id := 2; id < 20; id++ {
				say(request(id, "subscriptions/listen", modernMeta+`,"notifications":{}`))
				got := hear()
				for strings.Contains(got, `"method"`) {
					got = hear()
				}
				if !strings.Contains(got, fmt.Sprintf(`"id":%d,`, id)) {
					t.Fatalf("got %s", got)
				}
			}
		})
	}
}

func TestStreamsAskProxiesNotToBuffer(t *testing.T) {
	base := servertest.Listen(t, newNotes(t).Server, embeddedserver.Guard{})
	plain, _, _ := send(t, "POST", base+"/mcp", initialize)
	legacy, _, _ := send(t, "GET", base+"/mcp", "", "Mcp-Session-Id: "+plain.Get("Mcp-Session-Id"))
	sse, _, _ := send(t, "GET", base+"/sse", "")
	listen, _, _ := send(t, "POST", base+"/mcp",
		request(1, "subscriptions/listen", modernMeta+`,"notifications":{"resourcesListChanged":true}`),
		"Mcp-Protocol-Version: 2026-07-28", "Mcp-Method: subscriptions/listen")
	for name, header := range map[string]http.Header{"GET": legacy, "sse": sse, "listen": listen} {
		if header.Get("X-Accel-Buffering") != "no" {
			t.Errorf("%s: %v", name, header)
		}
	}
}
