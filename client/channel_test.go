package client_test

import (
	"sync"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
)

func TestSilenceAfterInitializeIsProbedOnTheSameChannel(t *testing.T) {
	t.Parallel()
	for _, transport := range []client.Transport{client.Stdio, client.SSE} {
		t.Run(string(transport), func(t *testing.T) {
			t.Parallel()
			server := mcptest.New(t, mcptest.Way{Transport: transport, Protocol: client.ModernProtocol})
			server.Handle("initialize", mcptest.Fail(mcptest.ErrNoReply))
			conn := server.Connect(client.Options{})
			wantListing(t, conn)
			wantEqual(t, []any{conn.Status().Protocol, server.Count("initialize"), server.Count("notifications/cancelled")}, []any{client.ModernProtocol, 1, 0})
		})
	}
}

func TestSlowLegacyServerOutlivesTheProbe(t *testing.T) {
	t.Parallel()
	for harm, starts := range map[string]int{"none": 1, "exits at once": 2, "exits when initialized": 2, "hangs": 2} {
		for _, way := range []mcptest.Way{mcptest.Stdio, mcptest.SSE} {
			t.Run(harm+" on "+way.String(), func(t *testing.T) {
				t.Parallel()
				server, probed := mcptest.New(t, way), make(chan struct{})
				server.Put(hello, "hi")
				release := sync.OnceFunc(func() { close(probed) })
				server.Handle("server/discover", func(*mcptest.Request) (any, error) {
					if harm == "exits at once" {
						server.Kill()
					}
					release()
					return nil, mcptest.ErrNoReply
				})
				server.Handle("initialize", func(r *mcptest.Request) (any, error) {
					<-probed
					return r.Default()
				})
				server.Handle("ping", func(r *mcptest.Request) (any, error) {
					if harm == "none" {
						return r.Default()
					}
					if harm == "exits when initialized" {
						server.Kill()
					}
					return nil, mcptest.ErrNoReply
				})
				wantListing(t, server.Connect(client.Options{}), hello)
				wantEqual(t, []int{server.Count("initialize"), server.Count("server/discover")}, []int{starts, 1})
			})
		}
	}
}
