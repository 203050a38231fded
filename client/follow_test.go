package client_test

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/wirelog"
)

var automatic = resource.FollowOptions{}

func TestResourcesAndListsStayCurrent(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "one")
		conn := server.Connect(client.Options{})
		listing, updates := followResources(t, conn), follow(t, conn, hello, automatic)
		tools := followList(t, conn.FollowTools, func(tool resource.Tool) string { return tool.Name })
		prompts := followList(t, conn.FollowPrompts, func(p resource.Prompt) string { return p.Name })
		templates := followList(t, conn.FollowTemplates, func(t resource.Template) string { return t.URITemplate })
		listing.shows(hello)
		updates.shows("one", resource.Live)
		server.Put(hello, "two")
		updates.shows("two", resource.Live)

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
		gone := updates.until("not found", func(u resource.Update) bool {
			return errors.Is(u.Err, resource.ErrNotFound)
		})
		wantEqual(t, []any{textOf(gone.Reading), gone.Stale}, []any{"two", true})
		server.Put(hello, "back")
		updates.shows("back", resource.Live)

		updates.stop()
		mcptest.Eventually(t, "no subscription", func() bool {
			return server.Subscriptions() == 0 &&
				conn.Status().Subscriptions == 0
		})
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
		follow(t, conn, hello, automatic).shows("new", resource.Live)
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
			kept.shows(text, resource.Live)
			passing.shows(text, resource.Live)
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
	updates.shows("1", resource.Live)
	for i, named := range []string{uri + "/7/name", uri + "#row", uri + "/", "db://main/my%20table"} {
		server.AnnounceAs(uri, uri+"s") // a sibling
		server.AnnounceAs(uri, named)
		updates.shows(fmt.Sprint(i+2), resource.Live)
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
				updates.shows("before", resource.Live)
				disturb(server)
				server.Put(hello, "meanwhile")
				server.Put("demo://new", "")
				updates.shows("meanwhile", resource.Live)
				listing.shows(hello, "demo://new")
				server.Put(hello, "after")
				updates.shows("after", resource.Live)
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
		before := updates.shows("same", resource.Live)
		server.Stop()
		away := updates.until("an error", func(u resource.Update) bool { return u.Err != nil })
		wantEqual(t, []any{away.Reading == before.Reading, away.Stale, away.Live}, []any{true, true, resource.NotLive})
		mcptest.Eventually(t, "the status", func() bool { return conn.Status().State == client.Reconnecting })
		server.Start()
		wantEqual(t, updates.shows("same", resource.Live).Reading == before.Reading, true)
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

func TestManualReadsOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "one")
		conn := dial(t, server.Target(), client.Options{})
		updates := follow(t, conn, hello, resource.FollowOptions{Manual: true})
		updates.shows("one", resource.Live)
		server.Put(hello, "two")
		updates.until("stale", func(u resource.Update) bool { return u.Stale })
		wantEqual(t, server.Count("resources/read"), 1)
		conn.Refresh(hello)
		updates.shows("two", resource.Live)
	})
}

func TestStormCostsFewReadsAndEndsOnTheLastState(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "first")
		updates := follow(t, server.Connect(client.Options{Log: wirelog.New(nil)}), hello, automatic)
		updates.shows("first", resource.Live)
		began := time.Now()
		for i := range 3000 {
			server.Put(hello, fmt.Sprint(i))
		}
		updates.shows("2999", resource.Live)
		if reads, allowed := server.Count("resources/read"), 15+
			40*time.Since(began).Seconds(); float64(reads) > allowed {
			t.Errorf("%d reads, want at most %.0f", reads, allowed)
		}
	})
}
