package embeddedserver

import (
	"bytes"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/mark3labs/mcp-go/server"
)

// notificationRouter keeps a legacy session's notifications on its GET stream. mcp-go gives
// them to whichever of the session's requests asks first, so a client that abandons
// a read would lose the change that came with the reply.
type notificationRouter struct {
	next http.Handler
	hub  *hub

	mu      sync.Mutex
	streams map[string]int // open GETs by session ID
}

func (rr *notificationRouter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	session := r.Header.Get(server.HeaderKeySessionID)
	switch {
	case session != "" && r.Method == http.MethodGet:
		rr.count(session, +1)
		defer rr.count(session, -1)
	case session != "" && r.Header.Get("Mcp-Method") != "subscriptions/listen" && rr.count(session, 0) > 0:
		reply := &notificationFilter{ResponseWriter: w}
		w = reply
		defer func() {
			for _, uri := range reply.withheld {
				rr.hub.requeue(session, uri)
			}
		}()
	}
	rr.next.ServeHTTP(w, r)
}

func (rr *notificationRouter) count(session string, change int) int {
	rr.mu.Lock()
	defer rr.mu.Unlock()
	rr.streams[session] += change
	open := rr.streams[session]
	if open == 0 {
		delete(rr.streams, session)
	}
	return open
}

// notificationFilter takes resource notifications out of a reply. mcp-go writes each event in one piece.
type notificationFilter struct {
	http.ResponseWriter
	withheld []string
}

func (w *notificationFilter) Write(event []byte) (int, error) {
	const start = "event: message\ndata: "
	var notification struct {
		Params struct {
			URI string `json:"uri"` // listChangedURI, if there is none
		} `json:"params"`
	}
	isNotification := bytes.HasPrefix(event, []byte(start+`{"jsonrpc":"2.0","method":"notifications/resources/`))
	if !isNotification || json.Unmarshal(event[len(start):], &notification) != nil {
		return w.ResponseWriter.Write(event)
	}
	w.withheld = append(w.withheld, notification.Params.URI)
	return len(event), nil
}

func (w *notificationFilter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }
