package client_test

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
)

var automatic = client.FollowOptions{}

func TestResourcesAndListsStayCurrent(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "one")
		conn := server.Connect(client.Options{})
		listing, updates := followResources(t, conn), follow(t, conn, hello, automatic)
		tools := followList(t, conn.FollowTools, func(tool client.Tool) string { return tool.Name })
		prompts := followList(t, conn.FollowPrompts, func(p client.Prompt) string { return p.Name })
		templates := followList(t, conn.FollowTemplates, func(t client.Template) string { return t.URITemplate })
		listing.shows(hello)
		updates.shows("one", client.Live)
		server.Put(hello, "two")
		updates.shows("two", client.Live)

		server.PutTool(mcptest.Tool{Name: "echo"})
		tools.shows("echo")
		server.RemoveTool("echo")
		tools.shows()
		server.PutPrompt(mcptest.Prompt{Name: "greet"})
		prompts.shows("greet")
		server.PutTemplate(mcptest.Template{URITemplate: "users://{id}"})
		templates.shows("users://{id}")

		server.Remove(hello)
		listing.shows()
		gone := updates.until("not found", func(u client.Update) bool { return errors.Is(u.Err, client.ErrNotFound) })
		wantEqual(t, []any{textOf(gone.Reading), gone.Stale}, []any{"two", true})
		server.Put(hello, "back")
		updates.shows("back", client.Live)

		updates.stop()
		mcptest.Eventually(t, "no subscription", func() bool { return server.Subscriptions() == 0 && conn.Status().Subscriptions == 0 })
	})
}

func TestChangeDuringAReadCausesAnotherRead(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "old")
		var changed atomic.Bool
		server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
			result, err := r.Default()
			if !changed.Swap(true) {
				server.Put(hello, "new")
			}
			return result, err
		})
		conn := server.Connect(client.Options{})
		follow(t, conn, hello, automatic).shows("new", client.Live)
		wantText(t, conn, hello, "new")
	})
}

func TestNoChangeIsLostWhileOtherResourcesComeAndGo(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		uris := putMany(server, 2)
		conn := server.Connect(client.Options{})
		kept := follow(t, conn, uris[0], automatic)
		for i := range 8 {
			text := fmt.Sprint("version ", i)
			passing, twin := follow(t, conn, uris[1], automatic), follow(t, conn, uris[0], automatic)
			server.Put(uris[0], text)
			twin.stop()
			server.Put(uris[1], text)
			kept.shows(text, client.Live)
			passing.shows(text, client.Live)
			passing.stop()
		}
	})
}

func TestUpdateMayNameAChildOrAnotherSpelling(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Stdio)
	var version atomic.Int32
	server.Handle("resources/read", func(*mcptest.Request) (any, error) {
		return mcptest.Raw(fmt.Sprintf(`{"contents":[{"uri":"x","text":"%d"}]}`, version.Add(1))), nil
	})
	const uri = "db://Main/my table"
	conn := server.Connect(client.Options{})
	updates := follow(t, conn, uri, automatic)
	updates.shows("1", client.Live)
	for i, named := range []string{uri + "/7/name", uri + "#row", uri + "/", "db://main/my%20table"} {
		server.AnnounceAs(uri, uri+"s") // a sibling
		server.AnnounceAs(uri, named)
		updates.shows(fmt.Sprint(i+2), client.Live)
	}
	wantEqual(t, version.Load(), 5)
}

func TestFollowersRecover(t *testing.T) {
	t.Parallel()
	for name, disturb := range map[string]func(*mcptest.Server){
		"killed":         (*mcptest.Server).Kill,
		"dropped":        (*mcptest.Server).DropConnections,
		"expired, ended": func(s *mcptest.Server) { s.ExpireSessions(); s.EndListens() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
				server.Put(hello, "before")
				conn := server.Connect(client.Options{})
				listing, updates := followResources(t, conn), follow(t, conn, hello, automatic)
				updates.shows("before", client.Live)
				disturb(server)
				server.Put(hello, "meanwhile")
				server.Put("demo://new", "")
				updates.shows("meanwhile", client.Live)
				listing.shows(hello, "demo://new")
				server.Put(hello, "after")
				updates.shows("after", client.Live)
			})
		})
	}
}

func TestContentStaysAndIsStaleWhileTheServerIsAway(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "same")
		conn := server.Connect(client.Options{})
		updates := follow(t, conn, hello, automatic)
		before := updates.shows("same", client.Live)
		server.Stop()
		away := updates.until("an error", func(u client.Update) bool { return u.Err != nil })
		wantEqual(t, []any{away.Reading == before.Reading, away.Stale, away.Live}, []any{true, true, client.NotLive})
		mcptest.Eventually(t, "the status", func() bool { return conn.Status().State == client.Reconnecting })
		server.Start()
		wantEqual(t, updates.shows("same", client.Live).Reading == before.Reading, true)
	})
}

func TestServerThatStartsLateIsFound(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.SSE)
	server.Put(hello, "hi")
	server.Stop()
	conn := server.Connect(client.Options{})
	listing := followResources(t, conn)
	wantError(t, conn.Ready(t.Context()), nil, "refused")
	server.Start()
	listing.shows(hello)
}

func TestHalfOpenConnectionIsNoticed(t *testing.T) {
	t.Parallel()
	for _, way := range []mcptest.Way{mcptest.SSE, mcptest.HTTP, mcptest.ModernHTTP} {
		t.Run(way.String(), func(t *testing.T) {
			t.Parallel()
			server := mcptest.New(t, way)
			server.Put(hello, "before")
			updates := follow(t, dial(t, server.Target(), client.Options{}), hello, automatic)
			updates.shows("before", client.Live)
			setGate(server, func(_ http.ResponseWriter, r *http.Request, _ string) bool { <-r.Context().Done(); return true })
			wantError(t, updates.until("stale", func(u client.Update) bool { return u.Stale }).Err, nil, "stopped answering")
			setGate(server, nil)
			server.Put(hello, "after")
			updates.shows("after", client.Live)
		})
	}
}

// freezingProxy can stall the connections that it has, as a router that forgets them does.
func freezingProxy(t *testing.T, address string) (proxy string, freeze func()) {
	listener := ok(net.Listen("tcp", "127.0.0.1:0"))(t)
	var era atomic.Int32
	carry := func(to, from net.Conn, born int32) {
		defer from.Close()
		for buffer := make([]byte, 4096); ; {
			n, err := from.Read(buffer)
			if err != nil {
				to.Close()
				return
			}
			if era.Load() == born {
				_, _ = to.Write(buffer[:n])
			}
		}
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", address); err == nil {
				go carry(near, far, era.Load())
				go carry(far, near, era.Load())
			}
		}
	}()
	t.Cleanup(func() { listener.Close() })
	return listener.Addr().String(), func() { era.Add(1) }
}

func TestStalledConnectionsAreReplacedThoughNewOnesWork(t *testing.T) {
	t.Parallel()
	for _, way := range []mcptest.Way{mcptest.SSE, mcptest.HTTP, mcptest.ModernHTTP} {
		t.Run(way.String(), func(t *testing.T) {
			t.Parallel()
			server := mcptest.New(t, way)
			server.Put(hello, "before")
			proxy, freeze := freezingProxy(t, ok(url.Parse(server.Target().URL))(t).Host)
			updates := follow(t, dial(t, client.Target{URL: "http://" + proxy + "/mcp"}, client.Options{}), hello, automatic)
			updates.shows("before", client.Live)
			freeze()
			server.Put(hello, "after")
			updates.shows("after", client.Live)
		})
	}
}

func TestServerThatIgnoresPingsIsNotTakenForDead(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.SSE)
	server.Handle("ping", mcptest.Fail(mcptest.ErrNoReply))
	server.Put(hello, "hi")
	follow(t, dial(t, server.Target(), client.Options{}), hello, automatic)
	mcptest.Eventually(t, "other signs of life", func() bool { return server.Count("resources/list") > 2 })
	wantEqual(t, server.Count("initialize"), 1)
}

func TestPollingStandsInForSubscriptions(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		way        mcptest.Way
		cripple    func(*mcptest.Server)
		deviations string
	}{
		"not declared": {mcptest.Stdio, func(s *mcptest.Server) {
			s.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
		}, ""},
		"refused":        {mcptest.SSE, func(s *mcptest.Server) { s.Handle("resources/subscribe", mcptest.Fail(mcptest.ErrNoMethod)) }, "capability-refused"},
		"ignored":        {mcptest.Stdio, func(s *mcptest.Server) { s.Handle("resources/subscribe", mcptest.Fail(mcptest.ErrNoReply)) }, ""},
		"listen refused": {mcptest.ModernHTTP, func(s *mcptest.Server) { s.Handle("subscriptions/listen", mcptest.Fail(mcptest.ErrNoMethod)) }, "capability-refused"},
		"listen narrowed": {mcptest.ModernStdio, func(s *mcptest.Server) {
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
			server := mcptest.New(t, c.way)
			c.cripple(server)
			server.Put(hello, "one")
			conn := dial(t, server.Target(), client.Options{})
			listing, updates := followResources(t, conn), follow(t, conn, hello, automatic)
			mcptest.Eventually(t, "the deviations", func() bool { return c.deviations == "" || len(conn.Deviations()) > 0 })
			updates.shows("one", client.Polling)
			listing.shows(hello)
			reads := server.Count("resources/read")
			mcptest.Eventually(t, "a poll", func() bool { return server.Count("resources/read") > reads+1 })
			reads, shown := server.Count("resources/read"), len(updates.all())
			mcptest.Eventually(t, "polls", func() bool { return server.Count("resources/read") > reads+2 })
			wantEqual(t, len(updates.all()), shown)
			server.Put(hello, "two")
			server.Put("demo://new", "")
			updates.shows("two", client.Polling)
			listing.shows(hello, "demo://new")
			wantDeviations(t, conn, c.deviations)
		})
	}
}

func TestPollingHonoursTimeToLive(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
	withTTL(server, 500)
	server.Put(hello, "one")
	updates := follow(t, dial(t, server.Target(), client.Options{}), hello, automatic)
	first := updates.shows("one", client.Polling)
	server.Put(hello, "two")
	wantEqual(t, updates.shows("two", client.Polling).Reading.At.Sub(first.Reading.At) >= 500*time.Millisecond, true)
}

func TestManualReadsOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "one")
		conn := dial(t, server.Target(), client.Options{})
		updates := follow(t, conn, hello, client.FollowOptions{Manual: true})
		updates.shows("one", client.Live)
		server.Put(hello, "two")
		updates.until("stale", func(u client.Update) bool { return u.Stale })
		wantEqual(t, server.Count("resources/read"), 1)
		conn.Refresh(hello)
		updates.shows("two", client.Live)
	})
}

func TestStormCostsFewReadsAndEndsOnTheLastState(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "first")
		updates := follow(t, server.Connect(client.Options{Log: client.NewLog(nil)}), hello, automatic)
		updates.shows("first", client.Live)
		began := time.Now()
		for i := range 3000 {
			server.Put(hello, fmt.Sprint(i))
		}
		updates.shows("2999", client.Live)
		if reads, allowed := server.Count("resources/read"), 15+40*time.Since(began).Seconds(); float64(reads) > allowed {
			t.Errorf("%d reads, want at most %.0f", reads, allowed)
		}
	})
}

func TestServerThatAnnouncesWheneverItIsListedIsListedEverLessOften(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Stdio)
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
}
