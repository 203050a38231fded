package client_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

func TestPollingStandsInForSubscriptions(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		way        mcptest.Way
		cripple    func(*mcptest.Server)
		deviations string
	}{
		"not declared": {mcptest.SSE, func(s *mcptest.Server) {
			s.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
		}, ""},
		"refused": {
			mcptest.SSE, func(s *mcptest.Server) { s.Handle("resources/subscribe", mcptest.Fail(mcptest.ErrNoMethod)) },
			"capability-refused",
		},
		"ignored": {
			mcptest.SSE, func(s *mcptest.Server) { s.Handle("resources/subscribe", mcptest.Fail(mcptest.ErrNoReply)) },
			"",
		},
		"listen refused": {
			mcptest.ModernHTTP, func(s *mcptest.Server) {
				s.Handle("subscriptions/listen", mcptest.Fail(mcptest.ErrNoMethod))
			}, "capability-refused",
		},
		"listen narrowed": {mcptest.ModernSSE, func(s *mcptest.Server) {
			s.Handle("subscriptions/listen", func(r *mcptest.Request) (any, error) {
				r.Params.Notifications.URIs = nil
				return r.Default()
			})
		}, ""},
		"hollow GET stream": {mcptest.HTTP, func(s *mcptest.Server) {
			setGate(s, func(w http.ResponseWriter, r *http.Request, _ string) bool {
				if r.Method == http.MethodGet {
					w.Header().Set("Content-Type", "text/event-stream")
				}
				return r.Method == http.MethodGet
			})
		}, "no-notification-stream"},
		"no GET stream": {mcptest.HTTP, func(s *mcptest.Server) {
			setGate(s, func(w http.ResponseWriter, r *http.Request, _ string) bool {
				if r.Method == http.MethodGet {
					w.WriteHeader(http.StatusNotFound)
				}
				return r.Method == http.MethodGet
			})
		}, "no-notification-stream"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mcptest.WithFakeTime(t, c.way, func(t *testing.T, server *mcptest.Server) {
				c.cripple(server)
				server.Put(hello, "one")
				conn := server.Connect(client.Options{})
				listing, updates := followResources(t, conn), follow(t, conn, hello, automatic)
				mcptest.Eventually(t, "the deviations", func() bool {
					return c.deviations == "" ||
						len(conn.Deviations()) > 0
				})
				updates.shows("one", resource.Polling)
				listing.shows(hello)
				reads := server.Count("resources/read")
				mcptest.Eventually(t, "a poll", func() bool { return server.Count("resources/read") > reads+1 })
				reads, shown := server.Count("resources/read"), len(updates.all())
				mcptest.Eventually(t, "polls", func() bool { return server.Count("resources/read") > reads+2 })
				wantEqual(t, len(updates.all()), shown)
				server.Put(hello, "two")
				server.Put("demo://new", "")
				updates.shows("two", resource.Polling)
				listing.shows(hello, "demo://new")
				wantDeviations(t, conn, c.deviations)
			})
		})
	}
}

func TestPollingHonoursTimeToLive(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
		withTTL(server, 30_000)
		server.Put(hello, "one")
		updates := follow(t, server.Connect(client.Options{}), hello, automatic)
		first := updates.shows("one", resource.Polling)
		server.Put(hello, "two")
		wantEqual(t, updates.shows("two", resource.Polling).Reading.At.Sub(first.Reading.At) >= 30*time.Second, true)
	})
}

func TestServerThatAnnouncesWheneverItIsListedIsListedEverLessOften(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.SSE, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "hi")
		server.Handle("resources/list", func(r *mcptest.Request) (any, error) {
			server.AnnounceList("resources")
			return r.Default()
		})
		began := time.Now()
		conn := server.Connect(client.Options{})
		listing := followResources(t, conn)
		mcptest.Eventually(t, "five listings", func() bool { return server.Count("resources/list") >= 5 })
		wantEqual(t, time.Since(began) >= 750*time.Millisecond, true)
		wantEqual(t, len(listing.all()), 2) // the repeats do not reach the consumer
		conn.Relist()
		mcptest.Eventually(t, "the listing asked for", func() bool { return len(listing.all()) == 3 })
	})
}

func followAll(t *testing.T, conn *client.Conn, uris []string) (all []followed) {
	for _, uri := range uris {
		all = append(all, follow(t, conn, uri, resource.FollowOptions{Background: true}))
	}
	return all
}

func TestManyResourcesShareListens(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernSSE, func(t *testing.T, server *mcptest.Server) {
		uris := putMany(server, 1000)
		for i, updates := range followAll(t, server.Connect(client.Options{}), uris) {
			updates.shows(fmt.Sprint("document ", i), resource.Live)
		}
		if listens := server.Count("subscriptions/listen"); listens > 200 {
			t.Errorf("%d listens for 1000 resources", listens)
		}
	})
}

func TestResourcesFollowedOneByOneStayLive(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernSSE, func(t *testing.T, server *mcptest.Server) {
		conn := server.Connect(client.Options{})
		var all []followed
		uris := putMany(server, 130)
		for i, uri := range uris {
			all = append(all, follow(t, conn, uri, automatic))
			all[i].shows(fmt.Sprint("document ", i), resource.Live)
		}
		for i, uri := range uris {
			server.Put(uri, "changed")
			all[i].shows("changed", resource.Live)
		}
	})
}

func TestPollingIsCappedAndWhatIsOnScreenGoesFirst(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernSSE, func(t *testing.T, server *mcptest.Server) {
		server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
		uris := putMany(server, 1000)
		server.Put(hello, "one")
		began, conn := time.Now(), server.Connect(client.Options{})
		followAll(t, conn, uris)
		updates := follow(t, conn, hello, automatic)
		updates.shows("one", resource.Polling)
		for _, text := range []string{"two", "three"} {
			server.Put(hello, text)
			updates.shows(text, resource.Polling)
		}
		polls, allowed := server.Count("resources/read")-1001, 21*time.Since(began).Seconds()
		if float64(polls) > allowed {
			t.Errorf("%d polls, want at most %.0f", polls, allowed)
		}
	})
}
