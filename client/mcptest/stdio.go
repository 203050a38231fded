package mcptest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
)

const relayArgument = "mcptest-relay"

// The server stays in the test's process, where it can be scripted; the child
// that a client starts only carries its stdio there.
func init() {
	if len(os.Args) != 3 || os.Args[1] != relayArgument {
		return
	}
	conn, err := net.Dial("tcp", os.Args[2])
	if err == nil {
		go func() {
			_, _ = io.Copy(conn, struct{ io.Reader }{os.Stdin})
			syscall.Exit(0) // os.Exit takes a second under the race detector
		}()
		_, _ = io.Copy(struct{ io.Writer }{os.Stdout}, conn)
	}
	fmt.Fprintln(os.Stderr, "the fake server was killed")
	syscall.Exit(3)
}

func (s *Server) acceptRelays(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		s.track(listener, conn, true)
		go func() {
			defer s.track(listener, conn, false)
			p, out := s.newPeer(context.Background()), &stream{server: s, w: conn}
			defer p.cancel()
			s.setPush(p, out)
			for lines := bufio.NewReader(conn); ; {
				line, err := lines.ReadBytes('\n')
				if err != nil {
					return
				}
				s.receiveOnChannel(p, out, line, nil)
			}
		}()
	}
}

func (s *Server) setPush(p *peer, out *stream) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.push = out
}
