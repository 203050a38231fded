package embeddedserver

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	// maxRequest is the size of the largest HTTP request body.
	maxRequest = 4 << 20

	heartbeat = 30 * time.Second
	// sessionTimeout ends a legacy session whose client left without saying so. Heartbeats keep a listening one alive.
	sessionTimeout = 10 * time.Minute
	shutdownGrace  = 2 * time.Second
)

// ServeOnHTTP serves Streamable HTTP at /mcp and HTTP+SSE at /sse until ctx ends.
// Then it ends the streams and gives requests in progress a moment to finish.
func (s *Server) ServeOnHTTP(ctx context.Context, listener net.Listener, guard Guard) error {
	if err := guard.Check(listener.Addr()); err != nil {
		listener.Close()
		return err
	}
	web := &http.Server{
		ReadHeaderTimeout: requestTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	}
	streamable := server.NewStreamableHTTPServer(s.mcp,
		server.WithStreamableHTTPServer(web),
		server.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)),
		server.WithStateful(true),
		server.WithSessionIdleTTL(sessionTimeout),
		server.WithHeartbeatInterval(heartbeat),
		server.WithMaxRequestBodyBytes(maxRequest),
		server.WithDisableLocalhostProtection(true), // the guard checks Host
	)
	sse := newSSETransport(s.mcp)

	routes := http.NewServeMux()
	router := &notificationRouter{next: streamable, hub: s.hub, streams: map[string]int{}}
	routes.Handle("/mcp", s.withBatches(s.withReplay(router, replyInResponse)))
	routes.Handle("/sse", sse.server.SSEHandler())
	routes.Handle("/message", s.withBatches(s.withReplay(http.HandlerFunc(sse.serveMessage), sse.replyOnStream)))
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "This MCP server is at /mcp (Streamable HTTP) and /sse (HTTP+SSE).", http.StatusNotFound)
	})
	web.Handler = s.guarded(guard, routes)

	failed := make(chan error, 1)
	go func() { failed <- web.Serve(stallListener{listener}) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	web.RegisterOnShutdown(sse.server.CloseSessions) // once no new connection is accepted
	_ = streamable.Shutdown(grace)
	_ = web.Close() // whatever outlasted the grace
	return err
}

// guarded passes on the requests that the guard admits, with limits on their time and memory.
func (s *Server) guarded(guard Guard, next http.Handler) http.Handler {
	payloads := newPayloads()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := &response{ResponseWriter: w, payloads: payloads}
		defer reply.close()
		ctx := context.WithValue(r.Context(), remoteKey{}, r.RemoteAddr)
		r = r.WithContext(context.WithValue(ctx, responseKey{}, reply))
		r.Body = limitBodyTime(w, r)
		if status, err := guard.admit(r); err != nil {
			s.logAccess(ctx, "refused", err, slog.Int("status", status))
			if status == http.StatusUnauthorized {
				w.Header().Set("WWW-Authenticate", `Bearer realm="mcpview"`)
			}
			http.Error(w, s.explain(err), status)
			return
		}
		next.ServeHTTP(reply, r)
	})
}

// sseTransport is HTTP+SSE, in which the reply to a POST is sent on the response to an earlier GET.
type sseTransport struct {
	server  *server.SSEServer
	streams sync.Map // the *response of each session ID
}

func newSSETransport(mcpServer *server.MCPServer) *sseTransport {
	t := &sseTransport{}
	t.server = server.NewSSEServer(mcpServer,
		server.WithSessionIDGenerator(t.newSession),
		server.WithUseFullURLForMessageEndpoint(false),
		server.WithKeepAliveInterval(heartbeat),
		server.WithSSEMaxRequestBodyBytes(maxRequest),
		server.WithSSEDisableLocalhostProtection(true), // the guard checks Host
	)
	return t
}

func (t *sseTransport) newSession(ctx context.Context, _ *http.Request) (id string, err error) {
	id = rand.Text()
	t.streams.Store(id, ctx.Value(responseKey{}))
	context.AfterFunc(ctx, func() { t.streams.Delete(id) })
	return id, nil
}

func (t *sseTransport) serveMessage(w http.ResponseWriter, r *http.Request) {
	// Given this header, mcp-go demands the others of Streamable HTTP. The message names its revision too.
	r.Header.Del(mcp.HeaderProtocolVersion)
	stream, _ := t.streams.Load(r.URL.Query().Get("sessionId")) // mcp-go refuses an unknown session
	if stream, isOpen := stream.(*response); isOpen {
		stream.listens.noteRequest(peekBody(r))
	}
	t.server.MessageHandler().ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), responseKey{}, stream)))
}
