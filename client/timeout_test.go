package client_test

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

func TestBusyServerIsWaitedFor(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "hi")
		var refused atomic.Bool
		setGate(server, func(w http.ResponseWriter, _ *http.Request, method string) bool {
			if method != "resources/read" || refused.Swap(true) {
				return false
			}
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		})
		wantText(t, server.Connect(client.Options{}), hello, "hi")
	})
}

func TestUnansweredRequestTimesOutAndIsCancelled(t *testing.T) {
	t.Parallel()
	mcptest.EachWayWithFakeTime(t, func(t *testing.T, server *mcptest.Server) {
		var cancelled atomic.Bool
		server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
			<-r.Context.Done()
			cancelled.Store(true)
			return nil, mcptest.ErrNoReply
		})
		conn := server.Connect(client.Options{Timeout: 2 * time.Second})
		_, err := conn.Read(t.Context(), hello)
		wantError(t, err, resource.ErrTimeout, hello, "in 2s")
		mcptest.Eventually(t, "the cancellation", cancelled.Load)
		wantListing(t, conn)
	})
}

func readTogether(t *testing.T, conn *client.Conn, uris []string) {
	var reads sync.WaitGroup
	for _, uri := range uris {
		reads.Go(func() {
			if _, err := conn.Read(t.Context(), uri); err != nil {
				t.Error(err)
			}
		})
	}
	reads.Wait()
}

func TestReadsWaitTheirTurnOnASerialServer(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.SSE, func(t *testing.T, server *mcptest.Server) {
		serial := make(chan struct{}, 1)
		server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
			serial <- struct{}{}
			defer func() { <-serial }()
			time.Sleep(1500 * time.Millisecond)
			return r.Default()
		})
		readTogether(t, server.Connect(client.Options{Timeout: 2 * time.Second}), putMany(server, 16))
	})
}

func TestRateLimitWithoutRetryAfterLosesNoRead(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		opens := time.Now().Add(45 * time.Second)
		setGate(server, func(w http.ResponseWriter, _ *http.Request, method string) bool {
			if method != "resources/read" || time.Now().After(opens) {
				return false
			}
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		})
		readTogether(t, server.Connect(client.Options{}), putMany(server, 16))
	})
}

func TestProgressExtendsATimeoutOnlySoFar(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		server.PutTool(mcptest.Tool{Name: "endless", Run: func(r *mcptest.Request) (any, error) {
			for ; r.Context.Err() == nil; time.Sleep(time.Second) {
				r.Progress(1, 0, "")
			}
			return nil, mcptest.ErrNoReply
		}})
		began := time.Now()
		_, err := server.Connect(client.Options{Timeout: 2 * time.Second}).Call(
			t.Context(), resource.Tool{Name: "endless"}, nil, nil,
		)
		wantError(t, err, resource.ErrTimeout, "only progress")
		wantEqual(t, time.Since(began), 20*time.Second)
		time.Sleep(time.Second) // for the tool to end
	})
}

func TestReadThatIsAlwaysRateLimitedEnds(t *testing.T) {
	t.Parallel()
	mcptest.WithFakeTime(t, mcptest.ModernHTTP, func(t *testing.T, server *mcptest.Server) {
		server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
		refuse(server, "resources/read", http.StatusTooManyRequests)
		conn := server.Connect(client.Options{})
		followResources(t, conn).shows()
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		_, err := conn.Read(ctx, hello)
		wantError(t, err, nil, "429")
	})
}
