package mcptest

import (
	"context"
	"crypto/rand"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport"
)

const sessionHeader = "Mcp-Session-Id"

func (s *Server) serveHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	var m message
	_ = json.Unmarshal(body, &m) // only a POST has one
	if !signal.Sleep(r.Context(), s.configured().RoundTrip) {
		return
	}
	if gate := s.configured().Gate; gate != nil && gate(w, r, m.Method) {
		return
	}
	out := &stream{server: s, w: w, events: w}
	defer out.close()
	switch {
	case s.Way.Transport == transport.SSE:
		s.serveSSE(w, r, out, body)
	case r.URL.Path != "/mcp":
		http.NotFound(w, r)
	case !s.Way.Modern():
		s.serveSession(w, r, out, m.Method, body)
	case r.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case r.Header.Get("Mcp-Method") != m.Method || r.Header.Get("Mcp-Protocol-Version") != s.Way.Protocol:
		http.Error(w, `{"jsonrpc":"2.0","error":{"code":-32020,"message":"Header mismatch"}}`, http.StatusBadRequest)
	default:
		s.respond(w, r, s.newPeer(r.Context()), out, body)
	}
}

func (s *Server) newSession(ctx context.Context) (string, *peer) {
	id, p := rand.Text(), s.newPeer(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions[id] = p
	return id, p
}

func (s *Server) session(id string) (*peer, *stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.sessions[id]; p != nil && p.ctx.Err() == nil {
		return p, p.push
	}
	return nil, nil
}

func (s *Server) serveSSE(w http.ResponseWriter, r *http.Request, out *stream, body []byte) {
	isStream := r.URL.Path == "/mcp" || r.URL.Path == "/sse"
	switch p, push := s.session(r.URL.Query().Get("session")); {
	case isStream && r.Method == http.MethodGet:
		id, p := s.newSession(r.Context())
		s.setPush(p, out)
		if endpoint := s.configured().Endpoint; endpoint != nil {
			out.write(endpoint("/messages?session=" + id))
		} else {
			out.write("event: endpoint\ndata: /messages?session=" + id + "\n\n")
		}
		<-p.ctx.Done()
	case isStream:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case r.URL.Path != "/messages" || p == nil:
		http.NotFound(w, r)
	default:
		s.receiveOnChannel(p, push, body, r.Header)
		w.WriteHeader(http.StatusAccepted)
	}
}

func (s *Server) serveSession(w http.ResponseWriter, r *http.Request, out *stream, method string, body []byte) {
	id := r.Header.Get(sessionHeader)
	if method == "initialize" {
		id, _ = s.newSession(context.Background())
		w.Header().Set(sessionHeader, id)
	}
	switch p, _ := s.session(id); {
	case id == "":
		http.Error(w, "no session", http.StatusBadRequest)
	case p == nil:
		http.NotFound(w, r)
	case r.Method == http.MethodDelete:
		p.cancel()
	case r.Method == http.MethodGet:
		s.setPush(p, out)
		out.write("")
		select {
		case <-p.ctx.Done():
		case <-r.Context().Done():
		}
	default:
		s.respond(w, r, p, out, body)
	}
}

func (s *Server) respond(w http.ResponseWriter, r *http.Request, p *peer, out *stream, body []byte) {
	reply := ""
	if answer := s.receive(p, out, body, r.Header); answer != nil {
		reply = answer()
	}
	out.mu.Lock()
	streaming := out.began
	out.mu.Unlock()
	switch {
	case reply != "" && (streaming || s.configured().StreamReplies):
		out.send(reply)
	case reply != "":
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, reply)
	case !streaming:
		w.WriteHeader(http.StatusAccepted)
	}
}
