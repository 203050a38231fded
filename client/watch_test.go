package client_test

import (
	"context"
	"errors"
	"iter"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/internal/live"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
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
				events.expect(resource.EventUpdated, hello)
				server.Announce(hello) // the server's word is enough
				events.expect(resource.EventUpdated, hello)
				server.Put(other, "new")
				events.expect(resource.EventCreated, other)
				server.Put(other, "newer")
				events.expect(resource.EventUpdated, other)
				server.Remove(hello)
				events.expect(resource.EventDeleted, hello)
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
				events.expect(resource.EventDisconnected, "")
				server.Remove(hello)
				server.Start()
				events.expect(resource.EventConnected, "")
				events.expect(resource.EventDeleted, hello)
				server.Put(hello, "two")
				events.expect(resource.EventCreated, hello)
				server.Put(hello, "three")
				events.expect(resource.EventUpdated, hello)
			})
		})
	}
}

func TestWatchPollsAServerWithoutSubscriptions(t *testing.T) {
	t.Parallel()
	for _, uris := range [][]string{nil, {hello}} {
		mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
			server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
			server.Put(hello, "one")
			events := watch(t, server.Connect(client.Options{}), uris...)
			server.Put(hello, "two")
			events.expect(resource.EventUpdated, hello)
			server.Remove(hello)
			events.expect(resource.EventDeleted, hello)
		})
	}
}

func TestWatchPollsOnlySoMany(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernStdio)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{"listChanged":true}}` })
	withTTL(server, 60_000)
	uris := putMany(server, 3*live.MaxWatchPolls)
	events := watch(t, server.Connect(client.Options{}))
	wantEqual(t, server.Count("resources/read"), live.MaxWatchPolls)
	server.PutDocument(mcptest.Document{URI: uris[250], Extra: []byte(`{"size":9}`)})
	server.AnnounceList("resources")
	events.expect(resource.EventUpdated, uris[250])
}

func TestWatchSubscribesOnlyToSoMany(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernStdio)
	uris := putMany(server, live.MaxWatchSubscriptions+2000)
	events := watch(t, server.Connect(client.Options{}))
	wantEqual(t, server.Subscriptions(), live.MaxWatchSubscriptions)
	server.Announce(uris[live.MaxWatchSubscriptions-1])
	events.expect(resource.EventUpdated, uris[live.MaxWatchSubscriptions-1])
}

func TestWatchSubscribesToRootsAndNamesTheChild(t *testing.T) {
	t.Parallel()
	for _, uris := range [][]string{nil, {"demo://docs"}} {
		server := mcptest.New(t, mcptest.Stdio)
		server.Configure(func(s *mcptest.Settings) {
			s.Capabilities = `{"resources":{"subscribe":true},` +
				`"experimental":{"mcpview/roots":{"uris":["demo://docs"]}}}`
		})
		children := putMany(server, 5)
		events := watch(t, server.Connect(client.Options{}), uris...)
		wantEqual(t, server.Subscriptions(), 1)
		server.AnnounceAs("demo://docs", children[3])
		events.expect(resource.EventUpdated, children[3])
	}
}

func TestWatchOfRootsReportsNoUpdateBeforeALateCreation(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Stdio)
	server.Configure(func(s *mcptest.Settings) {
		s.Capabilities = `{"resources":{"subscribe":true},` +
			`"experimental":{"mcpview/roots":{"uris":["demo://docs"]}}}`
	})
	children := putMany(server, 1)
	events := watch(t, server.Connect(client.Options{}))
	server.AnnounceAs("demo://docs", "demo://docs/new")
	server.AnnounceAs("demo://docs", children[0])
	events.expect(resource.EventUpdated, children[0])
	for _, event := range events.all() {
		if event.URI == "demo://docs/new" {
			t.Errorf("got %v", event)
		}
	}
}

func TestWatchSaysWhyItCannotBegin(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.HTTP)
	server.Stop()
	conn := server.Connect(client.Options{})
	events := watching{record(t, func(ctx context.Context) iter.Seq[resource.Event] { return conn.Watch(ctx) })}
	events.expect(resource.EventDisconnected, "")
	wantError(t, events.all()[0].Err, nil, "refused")
	server.Start()
	events.expect(resource.EventConnected, "")
	events.expect(resource.EventWatching, "")
}

func TestWatchSaysThatItsListingFails(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.SSE, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "one")
		events := watch(t, server.Connect(client.Options{}))
		server.Handle("resources/list", mcptest.Fail(errors.New("the database is down")))
		server.AnnounceList("resources")
		events.expect(resource.EventFailing, "")
		wantError(t, events.last().Err, nil, "the database is down")
		server.Handle("resources/list", nil)
		events.expect(resource.EventRecovered, "")
	})
}
