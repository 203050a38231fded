package client_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

const roundTrip = 100 * time.Millisecond

var visit = resource.FollowOptions{Visit: &resource.Visit{}}

func moveAway(server *mcptest.Server) {
	server.Configure(func(s *mcptest.Settings) { s.RoundTrip = roundTrip })
}

func roundTripsSince(began time.Time) int { return int(time.Since(began) / roundTrip) }

func subscriptionRequests(server *mcptest.Server) int {
	return server.Count("resources/subscribe") + server.Count("resources/unsubscribe") +
		server.Count("subscriptions/listen")
}

// pass visits a resource until it has been read.
func pass(t *testing.T, conn *client.Conn, uri string) {
	t.Helper()
	updates := follow(t, conn, uri, visit)
	updates.until("a reading", func(u resource.Update) bool { return u.Reading != nil && !u.Stale })
	updates.stop()
}

func TestPassingAResourceCostsOneRequestAndOneRoundTrip(t *testing.T) {
	t.Parallel()
	mcptest.EachWayWithFakeTime(t, func(t *testing.T, server *mcptest.Server) {
		uris := putMany(server, 6)
		conn := server.Connect(client.Options{})
		wantListing(t, conn, uris...)
		moveAway(server)
		began := time.Now()
		for _, uri := range uris[:5] {
			pass(t, conn, uri)
		}
		wantEqual(t, roundTripsSince(began), 5)
		time.Sleep(time.Minute)
		wantEqual(t, []int{server.Count("resources/read"), subscriptionRequests(server)}, []int{5, 0})
	})
}

func TestVisitLosesNoChangeBeforeItsSubscription(t *testing.T) {
	t.Parallel()
	mcptest.EachWayWithFakeTime(t, func(t *testing.T, server *mcptest.Server) {
		moveAway(server)
		withTTL(server, 3_600_000)
		server.Put(hello, "one")
		updates := follow(t, server.Connect(client.Options{}), hello, visit)
		updates.shows("one", resource.Subscribing)
		server.Put(hello, "two")
		updates.shows("two", resource.Live)
		wantEqual(t, server.Count("resources/read"), 2)
		server.Put(hello, "three")
		updates.shows("three", resource.Live)
	})
}

func TestVisitReadsOnlyOnceWhatIsCostlyToRepeat(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		askDuringReads(server)
		var questions atomic.Int32
		conn := server.Connect(client.Options{
			Input: func(context.Context, resource.InputRequest) (resource.InputResponse, error) {
				questions.Add(1)
				return resource.InputResponse{Action: "accept"}, nil
			},
		})
		stay := func(uri, text string, options resource.FollowOptions) {
			updates := follow(t, conn, uri, options)
			updates.shows(text, resource.Live)
			updates.stop()
		}
		stay(askingURI, "made up without an answer", visit)
		stay(hello, "hi", resource.FollowOptions{Visit: &resource.Visit{Size: 50 << 20}})
		server.Put("demo://slow", "as slow as the last")
		stay("demo://slow", "as slow as the last", visit)
		wantEqual(t, []int{server.Count("resources/read"), int(questions.Load())}, []int{3, 1})
		wantEqual(t, conn.HasSeen(askingURI), false)
	})
}

func TestSeenCopyComesAtOnceAndIsNeverTakenForCurrent(t *testing.T) {
	t.Parallel()
	mcptest.EachWayWithFakeTime(t, func(t *testing.T, server *mcptest.Server) {
		moveAway(server)
		server.Put(hello, "old")
		conn := server.Connect(client.Options{})
		pass(t, conn, hello)
		server.Put(hello, "new")
		wantText(t, conn, hello, "new")

		began := time.Now()
		updates := follow(t, conn, hello, visit)
		first := updates.until("an update", func(resource.Update) bool { return true })
		wantEqual(t, []any{textOf(first.Reading), first.Stale, first.Unconfirmed}, []any{"old", true, true})
		wantEqual(t, roundTripsSince(began), 0)
		wantEqual(t, updates.shows("new", resource.Subscribing).Unconfirmed, false)
		updates.stop()

		server.Remove(hello)
		gone := follow(t, conn, hello, visit).until("not found", func(u resource.Update) bool {
			return errors.Is(u.Err, resource.ErrNotFound)
		})
		wantEqual(t, []any{textOf(gone.Reading), conn.HasSeen(hello)}, []any{"(nothing)", false})
	})
}

func TestSeenCopiesAreBounded(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		uris := putMany(server, 3)
		server.Handle("resources/read", mcptest.Reply(`{"contents":[{"text":"`+strings.Repeat("x", 20_000)+`"}]}`))
		conn := server.Connect(client.Options{CacheBytes: 100_000})
		for _, uri := range uris {
			pass(t, conn, uri)
		}
		wantEqual(t, []bool{conn.HasSeen(uris[0]), conn.HasSeen(uris[2])}, []bool{false, true})
	})
}

func TestRoundTripsToTheFirstReading(t *testing.T) {
	t.Parallel()
	for way, want := range map[mcptest.Way]int{mcptest.SSE: 5, mcptest.HTTP: 5, mcptest.ModernHTTP: 3} {
		mcptest.WithFakeTime(t, way, func(t *testing.T, server *mcptest.Server) {
			moveAway(server)
			server.Put(hello, "hi")
			target := server.Target()
			if way == mcptest.SSE {
				target.URL = strings.Replace(target.URL, "/mcp", "/sse", 1)
			}
			began, conn := time.Now(), dial(t, target, client.Options{})
			followResources(t, conn).shows(hello)
			pass(t, conn, hello)
			wantEqual(t, []any{way, roundTripsSince(began)}, []any{way, want})
		})
	}
}

func TestListingThatGoesAheadOfItsSubscriptionLosesNoChange(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		moveAway(server)
		server.Put(hello, "hi")
		listed := make(chan struct{})
		server.Handle("subscriptions/listen", func(r *mcptest.Request) (any, error) {
			<-listed
			return r.Default()
		})
		began := time.Now()
		listing := followResources(t, server.Connect(client.Options{}))
		listing.shows(hello)
		server.Put("demo://new", "")
		close(listed)
		listing.shows(hello, "demo://new")
		wantEqual(t, roundTripsSince(began), 3)
	})
}

func TestStreamThatIsRefusedUntilTheHandshakeEndsIsAskedForAgain(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.HTTP, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "hi")
		setGate(server, func(w http.ResponseWriter, r *http.Request, method string) bool {
			if method == "notifications/initialized" {
				time.Sleep(roundTrip)
			}
			tooEarly := r.Method == http.MethodGet && server.Count("notifications/initialized") == 0
			if tooEarly {
				w.WriteHeader(http.StatusBadRequest)
			}
			return tooEarly
		})
		conn := server.Connect(client.Options{})
		follow(t, conn, hello, automatic).shows("hi", resource.Live)
		wantDeviations(t, conn)
	})
}
