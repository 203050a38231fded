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
