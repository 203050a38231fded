package embeddedserver

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	// MaxRequest is the size of the largest HTTP request body.
	MaxRequest = 4 << 20

	heartbeat = 30 * time.Second
	// sessionLife ends a legacy session whose client left without saying so. Heartbeats keep a listening one alive.
	sessionLife = 10 * time.Minute
	// stallLimit is how long a client may take over a megabyte before it is cut off.
	stallLimit    = time.Minute
	shutdownGrace = 2 * time.Second
)

// ServeOnHTTP serves Streamable HTTP at /mcp and HTTP+SSE at /sse until ctx ends.
// Then it ends the streams and gives requests in progress a moment to finish.
func (s *Server) ServeOnHTTP(ctx context.Context, listener net.Listener, guard Guard) error {
	if err := guard.Check(listener.Addr()); err != nil {
		listener.Close()
		return err
	}
	quiet := slog.New(slog.DiscardHandler)
	web := &http.Server{ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: slog.NewLogLogger(quiet.Handler(), slog.LevelError)}
	// The guard checks Host for both, with one list.
	streamable := server.NewStreamableHTTPServer(s.mcp, server.WithStreamableHTTPServer(web), server.WithStreamableHTTPLogger(quiet),
		server.WithStateful(true), server.WithSessionIdleTTL(sessionLife), server.WithHeartbeatInterval(heartbeat),
		server.WithMaxRequestBodyBytes(MaxRequest), server.WithDisableLocalhostProtection(true))
	sse := server.NewSSEServer(s.mcp, server.WithUseFullURLForMessageEndpoint(false), server.WithKeepAliveInterval(heartbeat),
		server.WithSSEMaxRequestBodyBytes(MaxRequest), server.WithSSEDisableLocalhostProtection(true))

	routes := http.NewServeMux()
	routes.Handle("/mcp", &rerouter{next: streamable, hub: s.hub, streams: map[string]int{}})
	routes.Handle("/sse", sse.SSEHandler())
	routes.HandleFunc("/message", func(w http.ResponseWriter, r *http.Request) {
		// Given this one, mcp-go demands the other headers of Streamable HTTP. The message names its revision too.
		r.Header.Del(mcp.HeaderProtocolVersion)
		sse.MessageHandler().ServeHTTP(w, r)
	})
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "This MCP server is at /mcp (Streamable HTTP) and /sse (HTTP+SSE).", http.StatusNotFound)
	})
	web.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(context.WithValue(r.Context(), remoteKey{}, r.RemoteAddr))
		if status, err := guard.admit(r); err != nil {
			s.logAccess(r.Context(), "refused", err, slog.Int("status", status))
			if status == http.StatusUnauthorized {
				w.Header().Set("WWW-Authenticate", `Bearer realm="mcpview"`)
			}
			http.Error(w, err.Error(), status)
			return
		}
		routes.ServeHTTP(response{w}, r)
	})

	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	web.RegisterOnShutdown(sse.CloseSessions) // once no new connection is accepted
	_ = streamable.Shutdown(grace)
	_ = web.Close() // whatever outlasted the grace
	return err
}

// response cuts off a client that stops reading, and withholds the permission that
// mcp-go's SSE handler gives to every web page.
type response struct{ http.ResponseWriter }

func (w response) Write(data []byte) (written int, err error) {
	w.Header().Del("Access-Control-Allow-Origin")
	control := http.NewResponseController(w.ResponseWriter)
	for chunk := range slices.Chunk(data, 1<<20) {
		_ = control.SetWriteDeadline(time.Now().Add(stallLimit))
		n, err := w.ResponseWriter.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w response) WriteHeader(status int) {
	w.Header().Del("Access-Control-Allow-Origin")
	w.ResponseWriter.WriteHeader(status)
}

func (w response) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }
