package handover

import (
	"context"
	"crypto/rand"
	"net"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/gateway"
	"github.com/mcpview/mcpview/embeddedserver/hosttools"
	"github.com/mcpview/mcpview/tui/feed"
)

// server is one spell of serving.
type server struct {
	listener  net.Listener
	token     string
	selection *gateway.Selection
	reads     *readLog
	// newest holds what the screen shows, until the selection is set to it.
	newest chan shown
	failed chan error
}

// startServer serves until ctx ends. It takes over the token of the previous server, if there was one, and its port if
// that is still free, so that a host needs no new config.
func startServer(ctx context.Context, previous *server, version string) (*server, error) {
	s := &server{
		token: rand.Text(), selection: gateway.NewSelection(), reads: newReadLog(),
		newest: make(chan shown, 1), failed: make(chan error, 1),
	}
	var err error
	if previous != nil {
		_ = previous.listener.Close() // it may be on its way to closing
		s.token = previous.token
		s.listener, err = net.Listen("tcp", previous.listener.Addr().String())
	}
	if previous == nil || err != nil {
		s.listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, err
	}
	record := func(access embeddedserver.Access) { s.reads.add(access, s.selection.NameOf(access.URI)) }
	mcp := embeddedserver.New(embeddedserver.Options{Version: version, OnRead: record}, s.selection)
	hosttools.Add(mcp)
	go func() {
		defer crash.Guard()
		defer mcp.Close()
		if err := mcp.ServeOnHTTP(ctx, s.listener, embeddedserver.Guard{Token: s.token}); err != nil {
			s.failed <- err
		}
	}()
	go s.keepSelection(ctx)
	return s, nil
}

func (s *server) url() string { return "http://" + s.listener.Addr().String() + "/mcp" }

// follow replaces what has not been taken yet. Only the update loop calls it, so there is room afterwards.
func (s *server) follow(now shown) {
	select {
	case <-s.newest:
	default:
	}
	s.newest <- now
}

func (s *server) keepSelection(ctx context.Context) {
	defer crash.Guard()
	var last served
	for now := range feed.Receive(ctx, s.newest) {
		last = now.toServe(last)
		s.selection.Set(last.items, now.plan.Options)
	}
	// A read that is still on its way gets nothing once the user has stopped.
	s.selection.Set(nil, bundle.Options{})
}
