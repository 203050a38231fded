package mcptest

import (
	"context"
	"net"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
)

// ModernSSE stands in for ModernStdio where a process cannot be started: it too has one channel for everything.
var ModernSSE = Way{transport.SSE, resource.ModernProtocol}

// WithFakeTime runs test in a synctest bubble, with a server that is reached through memory instead of sockets.
// Time passes at once whenever everything waits. The way cannot be on stdio.
func WithFakeTime(t *testing.T, way Way, test func(*testing.T, *Server)) {
	synctest.Test(t, func(t *testing.T) { test(t, start(t, way, true)) })
}

// EachWayWithFakeTime is EachWay for a test of time.
func EachWayWithFakeTime(t *testing.T, test func(*testing.T, *Server)) {
	for _, way := range []Way{SSE, ModernSSE, HTTP, ModernHTTP} {
		t.Run(way.String(), func(t *testing.T) { WithFakeTime(t, way, test) })
	}
}

// memoryListener accepts the pipes that Server.dial makes.
type memoryListener struct {
	conns   chan net.Conn
	closed  chan struct{}
	closing sync.Once
}

func newMemoryListener() *memoryListener {
	return &memoryListener{conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (l *memoryListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *memoryListener) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}

func (l *memoryListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 80} }

func (s *Server) dial(context.Context, string, string) (net.Conn, error) {
	s.mu.Lock()
	listener, listening := s.listener.(*memoryListener)
	s.mu.Unlock()
	if listening {
		near, far := net.Pipe()
		select {
		case listener.conns <- far:
			return near, nil
		case <-listener.closed:
		}
	}
	return nil, &net.OpError{Op: "dial", Net: "memory", Err: syscall.ECONNREFUSED}
}
