// Package mcptest is a scriptable MCP server for tests. It shares no code with
// the client, speaks every transport in both eras, and can be made to misbehave.
//
//	server := mcptest.New(t, way)
//	server.Put("demo://a.txt", "hello")
//	conn := server.Connect(client.Options{})
package mcptest

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

// Way is a transport and the protocol revision spoken on it.
type Way struct {
	Transport transport.Kind
	Protocol  string
}

func (w Way) String() string { return string(w.Transport) + "-" + w.Protocol }

// Modern reports whether the way is of the stateless era.
func (w Way) Modern() bool { return w.Protocol == resource.ModernProtocol }

// The ways that differ in kind.
var (
	Stdio       = Way{transport.Stdio, "2025-11-25"}
	ModernStdio = Way{transport.Stdio, resource.ModernProtocol}
	SSE         = Way{transport.SSE, "2024-11-05"}
	HTTP        = Way{transport.StreamableHTTP, "2025-11-25"}
	ModernHTTP  = Way{transport.StreamableHTTP, resource.ModernProtocol}
	Ways        = []Way{Stdio, ModernStdio, SSE, HTTP, ModernHTTP}
)

// EachWay runs test in parallel, with a new server, for each of Ways.
func EachWay(t *testing.T, test func(*testing.T, *Server)) {
	for _, way := range Ways {
		t.Run(way.String(), func(t *testing.T) {
			t.Parallel()
			test(t, New(t, way))
		})
	}
}

// Settings change how a server behaves.
type Settings struct {
	// PageSize is the number of entries in a page; 0 is a single page.
	PageSize int
	// Capabilities is JSON that replaces the default, which offers everything.
	Capabilities string
	// StreamReplies answers each POST with an event stream.
	StreamReplies bool
	// Frame, if set, turns a message into the bytes of a stream: a line, or an event.
	Frame func(message string) string
	// Endpoint, if set, turns the message endpoint of HTTP+SSE into its event.
	Endpoint func(path string) string
	// RoundTrip delays each HTTP request, as a distant network does.
	RoundTrip time.Duration
	// Gate sees each HTTP request first, and reports whether it has answered it.
	// method is the JSON-RPC method, if there is one.
	Gate func(w http.ResponseWriter, r *http.Request, method string) bool
}

// Server is a fake MCP server on loopback. Its methods are safe for concurrent use.
type Server struct {
	Way     Way
	t       testing.TB
	address string
	// inMemory is set when it is reached through pipes instead of sockets.
	inMemory bool

	mu       sync.Mutex
	settings Settings
	listener net.Listener
	conns    map[net.Conn]bool
	peers    map[*peer]bool
	sessions map[string]*peer
	handlers map[string]Handler
	counts   map[string]int
	lastID   int
	content
}

// New starts a server that stops when the test ends.
func New(t testing.TB, way Way) *Server {
	t.Helper()
	return start(t, way, false)
}

func start(t testing.TB, way Way, inMemory bool) *Server {
	t.Helper()
	s := &Server{
		Way: way, t: t, inMemory: inMemory,
		conns: map[net.Conn]bool{}, peers: map[*peer]bool{},
		sessions: map[string]*peer{}, handlers: map[string]Handler{}, counts: map[string]int{},
	}
	s.Start()
	t.Cleanup(s.Stop)
	return s
}

// Configure changes the settings.
func (s *Server) Configure(change func(*Settings)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.settings)
}

func (s *Server) configured() Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.settings
}

// Target reaches the server. On stdio it runs the test binary, which this
// package's init turns into a relay to the server; no TestMain is needed.
func (s *Server) Target() client.Target {
	if s.Way.Transport != transport.Stdio {
		target := client.Target{Name: "fake", URL: "http://" + s.address + "/mcp"}
		if s.inMemory {
			target.Dial = s.dial
		}
		return target
	}
	executable, err := os.Executable()
	if err != nil {
		s.t.Fatal(err)
	}
	return client.Target{Name: "fake", Command: []string{executable, relayArgument, s.address}}
}

// Args are the last words of a subcommand that uses the server.
func (s *Server) Args() []string {
	target := s.Target()
	if target.URL != "" {
		return []string{"-s", target.URL}
	}
	return append([]string{"--"}, target.Command...)
}

// Connect makes a connection that is closed when the test ends.
func (s *Server) Connect(options client.Options) *client.Conn {
	conn := client.Connect(s.Target(), options)
	s.t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// Start makes a stopped server listen again, at the same address.
func (s *Server) Start() {
	s.t.Helper()
	listener := s.listen()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.listener = listener
	if s.address != listener.Addr().String() { // After the first start it is only read, without the lock.
		s.address = listener.Addr().String()
	}
	if s.Way.Transport == transport.Stdio {
		go s.acceptRelays(listener)
		return
	}
	go (&http.Server{Handler: http.HandlerFunc(s.serveHTTP), ConnState: func(conn net.Conn, state http.ConnState) {
		if state == http.StateNew || state == http.StateClosed {
			s.track(listener, conn, state == http.StateNew)
		}
	}}).Serve(listener) //nolint:errcheck // it ends with the listener
}

// Ports are taken in turn from below the range that the system hands out. Otherwise another test could get the port
// of a server that is stopped for a moment.
const firstPort, ports = 12000, 20000

var portsTaken atomic.Int32

func nextAddress() string {
	return fmt.Sprintf("127.0.0.1:%d", firstPort+(os.Getpid()*997+int(portsTaken.Add(1)))%ports)
}

func (s *Server) listen() (listener net.Listener) {
	if s.inMemory {
		return newMemoryListener()
	}
	Eventually(s.t, "a port to listen on", func() bool {
		var err error
		listener, err = net.Listen("tcp", cmp.Or(s.address, nextAddress()))
		return err == nil
	})
	return listener
}

func (s *Server) track(listener net.Listener, conn net.Conn, open bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if open && s.listener == listener {
		s.conns[conn] = true
		return
	}
	delete(s.conns, conn)
	_ = conn.Close()
}

// Stop is Kill, and refuses connections until Start.
func (s *Server) Stop() {
	s.mu.Lock()
	if s.listener != nil {
		_ = s.listener.Close()
		s.listener = nil
	}
	s.mu.Unlock()
	s.Kill()
}

// Kill acts like a crash and a restart: only the content survives. A stdio process exits with status 3.
func (s *Server) Kill() {
	s.ExpireSessions()
	s.DropConnections()
}

// DropConnections cuts every connection, but keeps the sessions of Streamable HTTP.
func (s *Server) DropConnections() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for conn := range s.conns {
		_ = conn.Close()
	}
}

// ExpireSessions forgets the HTTP sessions, and ends their streams.
func (s *Server) ExpireSessions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, p := range s.sessions {
		p.cancel()
		delete(s.sessions, id)
	}
}

// Count is the number of messages received with a method.
func (s *Server) Count(method string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts[method]
}

// Eventually waits for a condition, and fails the test if it does not come.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
