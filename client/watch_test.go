package client_test

import (
	"context"
	"iter"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
)

func TestWatchReportsEachChangeOnce(t *testing.T) {
	t.Parallel()
	const other = "demo://docs/other.txt"
	for name, uris := range map[string][]string{"the server": nil, "named resources": {hello, other, hello}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
				server.Put(hello, "one")
				events := watch(t, server.Connect(client.Options{}), uris...)
				server.Put(hello, "two")
				events.expect(client.EventUpdated, hello)
				server.Announce(hello) // the server's word is enough
				events.expect(client.EventUpdated, hello)
				server.Put(other, "new")
				events.expect(client.EventCreated, other)
				server.Put(other, "newer")
				events.expect(client.EventUpdated, other)
				server.Remove(hello)
				events.expect(client.EventDeleted, hello)
				events.stop()
				mcptest.Eventually(t, "no subscription", func() bool { return server.Subscriptions() == 0 })
			})
		})
	}
}

func TestWatchOutlastsARestart(t *testing.T) {
	t.Parallel()
	for name, uris := range map[string][]string{"the server": nil, "a resource": {hello}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
				server.Put(hello, "one")
				events := watch(t, server.Connect(client.Options{}), uris...)
				server.Stop()
				events.expect(client.EventDisconnected, "")
				server.Remove(hello)
				server.Start()
				events.expect(client.EventConnected, "")
				events.expect(client.EventDeleted, hello)
				server.Put(hello, "two")
				events.expect(client.EventCreated, hello)
				server.Put(hello, "three")
				events.expect(client.EventUpdated, hello)
			})
		})
	}
}

func TestWatchPollsAServerWithoutSubscriptions(t *testing.T) {
	t.Parallel()
	for _, uris := range [][]string{nil, {hello}} {
		server := mcptest.New(t, mcptest.ModernHTTP)
		server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
		server.Put(hello, "one")
		events := watch(t, dial(t, server.Target(), client.Options{}), uris...)
		server.Put(hello, "two")
		events.expect(client.EventUpdated, hello)
		server.Remove(hello)
		events.expect(client.EventDeleted, hello)
	}
}

func TestWatchPollsOnlySoMany(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernStdio)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{"listChanged":true}}` })
	withTTL(server, 60_000)
	uris := putMany(server, 3*client.MaxWatchPolls)
	events := watch(t, server.Connect(client.Options{}))
	wantEqual(t, server.Count("resources/read"), client.MaxWatchPolls)
	server.PutDocument(mcptest.Document{URI: uris[250], Extra: []byte(`{"size":9}`)})
	server.AnnounceList("resources")
	events.expect(client.EventUpdated, uris[250])
}

func TestWatchSubscribesOnlyToSoMany(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernStdio)
	uris := putMany(server, client.MaxWatchSubscriptions+2000)
	events := watch(t, server.Connect(client.Options{}))
	wantEqual(t, server.Subscriptions(), client.MaxWatchSubscriptions)
	server.Announce(uris[client.MaxWatchSubscriptions-1])
	events.expect(client.EventUpdated, uris[client.MaxWatchSubscriptions-1])
}

func TestWatchSubscribesToRootsAndNamesTheChild(t *testing.T) {
	t.Parallel()
	for _, uris := range [][]string{nil, {"demo://docs"}} {
		server := mcptest.New(t, mcptest.Stdio)
		server.Configure(func(s *mcptest.Settings) {
			s.Capabilities = `{"resources":{"subscribe":true},"experimental":{"mcpview/roots":{"uris":["demo://docs"]}}}`
		})
		children := putMany(server, 5)
		events := watch(t, server.Connect(client.Options{}), uris...)
		wantEqual(t, server.Subscriptions(), 1)
		server.AnnounceAs("demo://docs", children[3])
		events.expect(client.EventUpdated, children[3])
	}
}

func TestWatchSaysWhyItCannotBegin(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.HTTP)
	server.Stop()
	conn := server.Connect(client.Options{})
	events := watching{record(t, func(ctx context.Context) iter.Seq[client.Event] { return conn.Watch(ctx) })}
	events.expect(client.EventDisconnected, "")
	wantError(t, events.all()[0].Err, nil, "refused")
	server.Start()
	events.expect(client.EventConnected, "")
	events.expect(client.EventWatching, "")
}
