package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client/resource"
)

// roundTrip is how far away the server of these cases is.
const roundTrip = 100 * time.Millisecond

func init() {
	register(
		benchCase{mainGroup, "far-key", "1 round trip; 1 request a row", farKeyCase},
		benchCase{mainGroup, "far-back", "one frame", farBackCase},
		benchCase{mainGroup, "far-launch-sse", "5 round trips", farLaunchCase("HTTP+SSE", "/sse", false)},
		benchCase{mainGroup, "far-launch-http", "5 round trips", farLaunchCase("legacy HTTP", "/mcp", false)},
		benchCase{mainGroup, "far-launch-modern", "3 round trips", farLaunchCase("2026-07-28", "/mcp", true)},
	)
}

// farServer puts the load server a roundTrip away, and adds the GET stream and the modern era to it.
type farServer struct {
	url      string
	modern   bool
	near     http.Handler
	requests atomic.Int64
}

func (r *runner) farServer(endpoint string, modern bool) *farServer {
	far := &farServer{modern: modern}
	replier, err := openReplier(r.server(load{count: 100}).dir)
	r.check(err)
	if err != nil {
		return far
	}
	far.near = replier.handler()
	listening := httptest.NewServer(far)
	r.cleanups = append(r.cleanups, listening.Close, func() { _ = replier.replies.Close() })
	far.url = listening.URL + endpoint
	return far
}

func (f *farServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.requests.Add(1)
	time.Sleep(roundTrip)
	body, _ := io.ReadAll(r.Body)
	var asked request
	_ = json.Unmarshal(body, &asked) // Only a POST has one.
	switch {
	case r.Method == http.MethodGet && r.URL.Path == "/mcp":
		holdStream(w, r, "")
	case f.modern && asked.Method == "server/discover":
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{"supportedVersions":[%q],`+
			`"capabilities":{"resources":{"subscribe":true,"listChanged":true}}}}`, asked.ID, resource.ModernProtocol)
	case f.modern && asked.Method == "subscriptions/listen":
		const acknowledged = `data: {"jsonrpc":"2.0","method":"notifications/subscriptions/acknowledged",` +
			`"params":{"_meta":{"io.modelcontextprotocol/subscriptionId":%s}}}` + "\n\n"
		holdStream(w, r, fmt.Sprintf(acknowledged, asked.ID))
	default:
		r.Body = io.NopCloser(bytes.NewReader(body))
		f.near.ServeHTTP(w, r)
	}
}

// holdStream sends the start of an event stream, and keeps it open until the client leaves.
func holdStream(w http.ResponseWriter, r *http.Request, start string) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.Copy(w, strings.NewReader(start))
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

func (s sample) roundTrips() string {
	return fmt.Sprintf("%.1f round trips", s.median().Seconds()/roundTrip.Seconds())
}

const farRows = 10

// walk presses a key for each row, as soon as the last row's preview is there, and times each.
func (s *session) walk(key string, first, step int) {
	for i := range farRows {
		s.time(func() { s.Press(key) }, marker(first+i*step))
	}
}

func farKeyCase(r *runner) (string, []program) {
	far := r.farServer("/mcp", false)
	return "A key to its preview, server 100 ms away", []program{r.browser([]string{far.url}, func(s *session) {
		s.await("1 live")
		before := far.requests.Load()
		s.walk("j", 1, 1)
		requests := far.requests.Load() - before - 1 // One ends the subscription to the first row.
		s.note = fmt.Sprintf("%s, requests a row: %.1f", s.roundTrips(), float64(requests)/farRows)
	})}
}

func farBackCase(r *runner) (string, []program) {
	far := r.farServer("/mcp", false)
	work := "Back to a resource already seen, server 100 ms away"
	return work, []program{r.browser([]string{far.url}, func(s *session) {
		s.await("1 live")
		s.walk("j", 1, 1)
		s.times = nil
		s.walk("k", farRows-1, -1)
	})}
}

func farLaunchCase(way, endpoint string, modern bool) preparation {
	return func(r *runner) (string, []program) {
		far := r.farServer(endpoint, modern)
		work := "Launch to first preview, server 100 ms away, " + way
		return work, []program{r.browser([]string{far.url}, func(s *session) {
			s.record(s.launched, marker(0))
			s.note = s.roundTrips()
		})}
	}
}
