package client_test

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/client/wirelog"
)

// leftovers counts what a connection could leak. Descriptors and processes are seen only on Linux.
func leftovers() (goroutines, descriptors, processes int) {
	ours := []string{"mcpview/client.", "client/internal", "client/transport", "net/http.(*persistConn)"}
	stacks := make([]byte, 8<<20)
	for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
		if slices.ContainsFunc(ours, func(name string) bool { return strings.Contains(stack, name) }) {
			goroutines++
		}
	}
	open, _ := os.ReadDir("/proc/self/fd")
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		processes += len(strings.Fields(string(children)))
	}
	return goroutines, len(open), processes
}

// It does not run in parallel with other tests, so that all that is left is its own.
func TestSoak(t *testing.T) {
	mcptest.New(t, mcptest.HTTP) // the first listener opens the runtime's own descriptors
	_, before, _ := leftovers()
	t.Run("ways", func(t *testing.T) {
		mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
			soak(t, server, rand.New(rand.NewPCG(9, uint64(slices.Index(mcptest.Ways, server.Way)))))
		})
	})
	mcptest.Eventually(t, "goroutines, descriptors and processes to end", func() bool {
		goroutines, descriptors, processes := leftovers()
		return goroutines == 0 && descriptors <= before && processes == 0
	})
}

// misbehave makes requests stall or break off, as often as the counters say.
func misbehave(server *mcptest.Server, stalls, halves *atomic.Int32) {
	for _, method := range []string{"resources/read", "resources/list"} {
		server.Handle(method, func(r *mcptest.Request) (any, error) {
			result, err := r.Default()
			if stalls.Swap(0) > 0 {
				time.Sleep(60 * time.Millisecond) // by then the answer is out of date
			}
			if halves.Swap(0) == 0 {
				return result, err
			}
			half := `{"jsonrpc":"2.0","id":` + string(r.ID) + `,"result":{"contents":[{"text":"ha`
			if server.Way.Transport == transport.Stdio {
				r.Write(half + "\n")
			} else {
				r.Write("data: " + half + "\n\n")
			}
			return nil, mcptest.ErrNoReply
		})
	}
}

func soak(t *testing.T, server *mcptest.Server, random *rand.Rand) {
	server.Configure(func(s *mcptest.Settings) { s.PageSize = 3 })
	uris := putMany(server, 8)
	var stalls, halves atomic.Int32
	misbehave(server, &stalls, &halves)
	conn := dial(t, server.Target(), client.Options{Log: wirelog.New(nil)})
	listing, events := followResources(t, conn), watch(t, conn)
	start := func(i int) followed {
		return followed{record(t, func(ctx context.Context) iter.Seq[resource.Update] {
			return func(yield func(resource.Update) bool) {
				for update := range conn.Follow(ctx, uris[i], automatic) {
					time.Sleep(time.Duration(i) * 3 * time.Millisecond) // a slow reader
					yield(update)
				}
			}
		})}
	}
	followers := make([]followed, len(uris))
	for i := range uris {
		followers[i] = start(i)
	}

	for step := range 80 {
		i := random.IntN(len(uris))
		switch random.IntN(16) {
		case 0:
			server.Kill()
		case 1:
			server.DropConnections()
		case 2:
			server.ExpireSessions()
			server.EndListens()
		case 3:
			stalls.Store(1)
		case 4:
			halves.Store(1)
		case 5:
			for n := range 200 {
				server.Put(uris[i], fmt.Sprint("storm ", step, n))
			}
		case 6:
			server.Remove(uris[i])
		case 7:
			followers[i].stop()
			followers[i] = start(i)
		default:
			server.Put(uris[i], fmt.Sprint("step ", step))
		}
		time.Sleep(time.Duration(random.IntN(30)) * time.Millisecond)
	}

	var want []string
	for _, d := range server.Documents() {
		want = append(want, d.URI)
		mcptest.Eventually(t, d.URI+" to show "+d.Text, func() bool {
			u := followers[slices.Index(uris, d.URI)].last()
			return textOf(u.Reading) == d.Text && u.Live == resource.Live && !u.Stale && u.Err == nil
		})
	}
	mcptest.Eventually(t, "the listing", func() bool { return slices.Equal(listing.last(), want) })
	mcptest.Eventually(t, "the events to add up to the listing", func() bool {
		exists := map[string]bool{}
		for _, e := range events.all() {
			if e.Kind == resource.EventCreated || e.Kind == resource.EventDeleted {
				exists[e.URI] = e.Kind == resource.EventCreated
			}
		}
		return !slices.ContainsFunc(uris, func(uri string) bool {
			there, mentioned := exists[uri]
			return (there || !mentioned) != slices.Contains(want, uri)
		})
	})

	for _, f := range followers {
		f.stop()
	}
	events.stop()
	mcptest.Eventually(t, "no subscription", func() bool {
		return server.Subscriptions() == 0 &&
			conn.Status().Subscriptions == 0
	})
}
