package mcptest

import (
	"context"
	"io"
	"net/http"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const metaPrefix = "io.modelcontextprotocol/"

// peer is one client. The server's lock guards it.
type peer struct {
	ctx    context.Context
	cancel context.CancelFunc
	// push is where legacy notifications go, if anywhere.
	push     *stream
	uris     map[string]bool
	listens  map[*Request]context.CancelFunc
	requests map[string]context.CancelFunc
	answers  map[string]chan jsontext.Value
}

func (s *Server) newPeer(ctx context.Context) *peer {
	p := &peer{
		uris: map[string]bool{}, listens: map[*Request]context.CancelFunc{},
		requests: map[string]context.CancelFunc{}, answers: map[string]chan jsontext.Value{},
	}
	p.ctx, p.cancel = context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers[p] = true
	context.AfterFunc(p.ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.peers, p)
	})
	return p
}

// stream is an open channel to a client.
type stream struct {
	server *Server
	mu     sync.Mutex
	w      io.Writer
	// events is set if w is an HTTP response, and began once that has started.
	events http.ResponseWriter
	began  bool
}

func (o *stream) write(text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.w == nil {
		return
	}
	if o.events != nil && !o.began {
		o.events.Header().Set("Content-Type", "text/event-stream")
	}
	o.began = true
	_, _ = io.WriteString(o.w, text) // a client that has gone is not the test's concern
	if o.events != nil {
		_ = http.NewResponseController(o.events).Flush()
	}
}

func (o *stream) send(message string) {
	switch frame := o.server.configured().Frame; {
	case frame != nil:
		o.write(frame(message))
	case o.events != nil:
		o.write("event: message\ndata: " + message + "\n\n")
	default:
		o.write(message + "\n")
	}
}

func (o *stream) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.w = nil
}

type message struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Params jsontext.Value `json:"params"`
	Result jsontext.Value `json:"result"`
}

// receive takes one message. For a request it returns the work of answering it.
func (s *Server) receive(p *peer, out *stream, data []byte, header http.Header) (answer func() string) {
	var m message
	r := &Request{Header: header, server: s, peer: p, out: out}
	if err := json.Unmarshal(data, &m); err != nil || m.Params != nil && json.Unmarshal(m.Params, &r.Params) != nil {
		s.t.Errorf("the client sent a malformed message: %s", data)
		return nil
	}
	r.ID, r.Method, r.RawParams = m.ID, m.Method, m.Params

	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[m.Method]++
	if cancel := p.requests[string(r.Params.RequestID)]; cancel != nil {
		cancel()
	}
	if waiting := p.answers[string(m.ID)]; waiting != nil && m.Method == "" {
		delete(p.answers, string(m.ID))
		waiting <- slices.Clone(data)
	}
	if m.ID == nil || m.Method == "" {
		return nil
	}
	var cancel context.CancelFunc
	r.Context, cancel = context.WithCancel(p.ctx)
	p.requests[string(m.ID)] = cancel
	return func() string {
		defer cancel()
		reply := r.answer()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(p.requests, string(m.ID))
		return reply
	}
}

// receiveOnChannel answers on the channel that the message came by.
func (s *Server) receiveOnChannel(p *peer, out *stream, data []byte, header http.Header) {
	if answer := s.receive(p, out, data, header); answer != nil {
		go func() {
			if reply := answer(); reply != "" {
				out.send(reply)
			}
		}()
	}
}

type filter struct {
	URIs      []string `json:"resourceSubscriptions,omitzero"`
	Resources bool     `json:"resourcesListChanged,omitzero"`
	Tools     bool     `json:"toolsListChanged,omitzero"`
	Prompts   bool     `json:"promptsListChanged,omitzero"`
}

func notification(method string, params Object) string {
	return encode(Object{"jsonrpc": "2.0", "method": "notifications/" + method, "params": params})
}

func (r *Request) tagged(params Object) Object {
	params["_meta"] = Object{metaPrefix + "subscriptionId": r.ID}
	return params
}

func (r *Request) listen() (any, error) {
	s := r.server
	ctx, end := context.WithCancel(r.Context)
	defer end()
	s.mu.Lock()
	r.peer.listens[r] = end
	s.mu.Unlock()
	r.Send(notification("subscriptions/acknowledged", r.tagged(Object{"notifications": r.Params.Notifications})))
	<-ctx.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(r.peer.listens, r)
	if r.Context.Err() != nil {
		return nil, ErrNoReply
	}
	return r.tagged(Object{}), nil
}

// EndListens ends every modern listen gracefully.
func (s *Server) EndListens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for p := range s.peers {
		for _, end := range p.listens {
			end()
		}
	}
}

// Subscriptions counts the resources that clients are subscribed to.
func (s *Server) Subscriptions() (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for p := range s.peers {
		count += len(p.uris)
		for r := range p.listens {
			count += len(r.Params.Notifications.URIs)
		}
	}
	return count
}

// Announce tells the subscribers of a resource that it has changed.
func (s *Server) Announce(uri string) { s.AnnounceAs(uri, uri) }

// AnnounceAs is Announce with another URI in the notification, such as a child's.
func (s *Server) AnnounceAs(subscribed, named string) {
	s.tell("resources/updated", Object{"uri": named},
		func(p *peer) bool { return p.uris[subscribed] },
		func(f filter) bool { return slices.Contains(f.URIs, subscribed) })
}

// AnnounceList says that the list of "resources", "tools" or "prompts" has changed.
func (s *Server) AnnounceList(list string) {
	s.tell(list+"/list_changed", Object{}, func(*peer) bool { return true }, func(f filter) bool {
		return map[string]bool{"resources": f.Resources, "tools": f.Tools, "prompts": f.Prompts}[list]
	})
}

func (s *Server) tell(method string, params Object, legacy func(*peer) bool, modern func(filter) bool) {
	var streams []*stream
	var listens []*Request
	s.mu.Lock()
	for p := range s.peers {
		if p.push != nil && !s.Way.Modern() && legacy(p) {
			streams = append(streams, p.push)
		}
		for r := range p.listens {
			if modern(r.Params.Notifications) {
				listens = append(listens, r)
			}
		}
	}
	s.mu.Unlock()
	for _, out := range streams {
		out.send(notification(method, params))
	}
	for _, r := range listens {
		r.Send(notification(method, r.tagged(params)))
	}
}
