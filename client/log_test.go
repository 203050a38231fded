package client_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/wirelog"
)

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func TestLogIsBoundedAndItsFileIsWhole(t *testing.T) {
	t.Parallel()
	const messages = wirelog.MaxEntries + 1000
	server := mcptest.New(t, mcptest.HTTP)
	server.Put(hello, strings.Repeat("é", 10*wirelog.MaxText))
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		for i := range messages {
			r.Send(fmt.Sprintf(
				`{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"step %d"}}`, i,
			))
		}
		return r.Default()
	})
	var file lockedBuffer
	log := wirelog.New(&file)
	snapshots := record(t, log.Follow)
	ok(server.Connect(client.Options{Log: log}).Read(t.Context(), hello))(t)

	entries := snapshots.until("the reply", func(entries []wirelog.Entry) bool {
		return slices.ContainsFunc(entries, func(e wirelog.Entry) bool {
			return e.Kind == wirelog.Reply &&
				e.Method == "resources/read"
		})
	})
	wantEqual(t, len(entries), wirelog.MaxEntries)
	message, reply := entries[len(entries)-2], entries[len(entries)-1]
	wantEqual(
		t, []any{message.Server, message.Kind, message.Method, message.Text},
		[]any{"fake", wirelog.Message, "info", fmt.Sprint("step ", messages-1)},
	)
	wantEqual(t, []bool{reply.Size > 20*wirelog.MaxText, reply.Duration > 0, len(reply.Text) <= wirelog.MaxText+
		len("…")}, []bool{true, true, true})

	kinds := map[string]int{}
	for line := range strings.Lines(file.String()) {
		var entry struct {
			Kind   string `json:"kind"`
			Method string `json:"method"`
		}
		wantEqual(t, json.Unmarshal([]byte(line), &entry), nil)
		if entry.Method != "ping" { // A slow run is checked with one.
			kinds[entry.Kind]++
		}
	}
	want := map[string]int{"connection": 1, "request": 3, "reply": 3, "notification": 1, "message": messages}
	wantEqual(t, kinds, want)
}

func TestSecretsStayOutOfLogsAndErrors(t *testing.T) {
	t.Parallel()
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(
			w, fmt.Sprint(
				"bad: ", r.URL, r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "),
			), http.StatusInternalServerError,
		)
	})
	stopped := mcptest.New(t, mcptest.HTTP)
	stopped.Stop()
	for _, address := range []string{address, stopped.Target().URL} {
		var file lockedBuffer
		address = strings.Replace(address, "//", "//me:sesame-1@", 1) + "?api_key=sesame-2"
		target := client.Target{
			Name: address, URL: address, Header: http.Header{
				"Authorization": {"Bearer sesame-3"}, "X-Api-Key": {"sesame-4"},
			},
		}
		err := dial(t, target, client.Options{Log: wirelog.New(&file)}).Ready(t.Context())
		wantError(t, err, nil, "[hidden]")
		if all := err.Error() + file.String(); strings.Contains(all, "sesame") {
			t.Errorf("a secret shows in %s", all)
		}
	}
}
