package client_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

func TestHalfOpenConnectionIsNoticed(t *testing.T) {
	t.Parallel()
	for _, way := range []mcptest.Way{mcptest.SSE, mcptest.HTTP, mcptest.ModernHTTP} {
		t.Run(way.String(), func(t *testing.T) {
			t.Parallel()
			mcptest.WithFakeTime(t, way, func(t *testing.T, server *mcptest.Server) {
				server.Put(hello, "before")
				updates := follow(t, server.Connect(client.Options{}), hello, automatic)
				updates.shows("before", resource.Live)
				setGate(
					server, func(_ http.ResponseWriter, r *http.Request, _ string) bool {
						<-r.Context().Done()
						return true
					},
				)
				wantError(
					t, updates.until("stale", func(u resource.Update) bool { return u.Stale }).Err, nil,
					"stopped answering",
				)
				setGate(server, nil)
				server.Put(hello, "after")
				updates.shows("after", resource.Live)
			})
		})
	}
}

func TestServerThatIgnoresPingsIsNotTakenForDead(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.SSE, func(t *testing.T, server *mcptest.Server) {
		server.Handle("ping", mcptest.Fail(mcptest.ErrNoReply))
		server.Put(hello, "hi")
		follow(t, server.Connect(client.Options{}), hello, automatic)
		mcptest.Eventually(t, "other signs of life", func() bool { return server.Count("resources/list") > 2 })
		wantEqual(t, server.Count("initialize"), 1)
	})
}

func TestStreamThatNeverOpensIsNotLive(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		open := make(chan struct{})
		setGate(server, func(_ http.ResponseWriter, r *http.Request, _ string) bool {
			if r.Method == http.MethodGet {
				select {
				case <-open:
				case <-r.Context().Done():
				}
			}
			return false
		})
		server.Put(hello, "one")
		updates := follow(t, server.Connect(client.Options{}), hello, automatic)
		updates.shows("one", resource.Polling)
		server.Put(hello, "two")
		updates.shows("two", resource.Polling)
		close(open)
		updates.shows("two", resource.Live)
	})
}

func TestStalledStreamIsFoundByCheckingAndReplaced(t *testing.T) {
	t.Parallel()
	mcptest.EachWayWithFakeTime(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "one")
		conn := server.Connect(client.Options{})
		updates := follow(t, conn, hello, automatic)
		updates.shows("one", resource.Live)
		var stalled atomic.Bool
		stalled.Store(true)
		server.Configure(func(s *mcptest.Settings) {
			s.Frame = func(message string) string {
				if stalled.Load() && strings.Contains(message, "resources/updated") {
					return ""
				}
				return "data: " + message + "\n\n"
			}
		})
		server.Put(hello, "two")
		updates.shows("two", resource.Polling)
		stalled.Store(false)
		mcptest.Eventually(t, "an announced change to make it live again", func() bool {
			server.Announce(hello)
			return updates.last().Live == resource.Live
		})
	})
}

// refuseSession answers with status whatever names the first session that it sees.
func refuseSession(server *mcptest.Server, status int, only string) {
	var expired atomic.Pointer[string]
	setGate(server, func(w http.ResponseWriter, r *http.Request, method string) bool {
		id := r.Header.Get("Mcp-Session-Id")
		expired.CompareAndSwap(nil, &id)
		if id != *expired.Load() || only != "" && method != only {
			return false
		}
		http.Error(w, "go away", status)
		return true
	})
}

func TestSessionThatIsRefusedIsReplaced(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusForbidden, http.StatusBadRequest} {
		t.Run(fmt.Sprint(status, " while live"), func(t *testing.T) {
			t.Parallel()
			mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
				server.Put(hello, "one")
				updates := follow(t, server.Connect(client.Options{}), hello, automatic)
				updates.shows("one", resource.Live)
				refuseSession(server, status, "")
				updates.until("stale", func(u resource.Update) bool { return u.Stale })
				updates.shows("one", resource.Live)
				wantEqual(t, server.Count("initialize"), 2)
			})
		})
		t.Run(fmt.Sprint(status, " for polls only"), func(t *testing.T) {
			t.Parallel()
			mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
				server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
				server.Put(hello, "one")
				events := watch(t, server.Connect(client.Options{}), hello)
				refuseSession(server, status, "resources/read")
				events.expect(resource.EventFailing, hello)
				server.Put(hello, "two")
				events.until("the change", func(e resource.Event) bool { return e.Kind == resource.EventUpdated })
			})
		})
	}
}

// stalledConn loses all that passes once its stall has been called, as a router that forgets a connection does.
type stalledConn struct {
	net.Conn
	stalled func() bool
}

func (c stalledConn) Write(data []byte) (int, error) {
	if c.stalled() {
		return len(data), nil
	}
	return c.Conn.Write(data)
}

func (c stalledConn) Read(data []byte) (int, error) {
	for {
		if n, err := c.Conn.Read(data); err != nil || !c.stalled() {
			return n, err
		}
	}
}

func TestStalledConnectionsAreReplacedThoughNewOnesWork(t *testing.T) {
	t.Parallel()
	mcptest.EachWayWithFakeTime(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "before")
		var stalls atomic.Int32
		target := server.Target()
		target.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := server.Target().Dial(ctx, network, address)
			before := stalls.Load()
			return stalledConn{conn, func() bool { return stalls.Load() > before }}, err
		}
		updates := follow(t, dial(t, target, client.Options{}), hello, automatic)
		updates.shows("before", resource.Live)
		stalls.Add(1)
		server.Put(hello, "after")
		updates.shows("after", resource.Live)
	})
}

func TestQuietSubscriptionIsCheckedInProportionToItsSize(t *testing.T) {
	t.Parallel()
	for size, most := range map[int]int{100: 28, 10_000_000: 7} {
		mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
			text := strings.Repeat("x", size)
			server.Put(hello, text)
			follow(t, server.Connect(client.Options{}), hello, automatic).shows(text, resource.Live)
			time.Sleep(10 * time.Minute)
			if reads := server.Count("resources/read"); reads < 2 || reads > most {
				t.Errorf("%d bytes were read %d times in ten minutes, want 2 to %d", size, reads, most)
			}
		})
	}
}

func TestSubscriptionThatMissesChangesIsTrustedByNobody(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernSSE, func(t *testing.T, server *mcptest.Server) {
		uris := putMany(server, 2)
		var version atomic.Int32
		server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
			if r.Params.URI != uris[0] {
				return r.Default()
			}
			return mcptest.Raw(fmt.Sprintf(`{"contents":[{"uri":"a","text":"%d"}]}`, version.Load())), nil
		})
		conn := server.Connect(client.Options{})
		both := followAll(t, conn, uris)
		both[0].shows("0", resource.Live)
		version.Add(1)
		both[0].shows("1", resource.Polling)
		both[0].stop()
		version.Add(1)
		wantText(t, conn, uris[0], "2")
		follow(t, conn, uris[0], automatic).shows("2", resource.Polling)
	})
}

func TestServerWhosePingsAreRefusedStaysConnected(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"tools":{}}` })
		refuse(server, "ping", http.StatusForbidden)
		followResources(t, server.Connect(client.Options{})).shows()
		time.Sleep(5 * time.Minute)
		wantEqual(t, server.Count("initialize"), 1)
	})
}

// refuse answers a method with an HTTP status, and counts how often.
func refuse(server *mcptest.Server, refused string, status int) *atomic.Int32 {
	var count atomic.Int32
	setGate(server, func(w http.ResponseWriter, _ *http.Request, method string) bool {
		if method == refused {
			count.Add(1)
			w.WriteHeader(status)
		}
		return method == refused
	})
	return &count
}

func TestBusySubscriptionsCauseNoFlood(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
			server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
				time.Sleep(50 * time.Millisecond)
				return r.Default()
			})
			subscribes := refuse(server, "resources/subscribe", status)
			all := followAll(t, server.Connect(client.Options{}), putMany(server, 100))
			time.Sleep(30 * time.Second)
			if got := int(subscribes.Load()) + server.Count("resources/read"); got > 30*40 {
				t.Errorf("HTTP %d: %d requests in 30 s", status, got)
			}
			for _, updates := range all {
				updates.stop()
			}
			time.Sleep(time.Second) // for the reads to end
		})
	}
}
