package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
)

// trusting makes a connection accept the certificate of a test server.
type trusting struct{ server *httptest.Server }

func (a trusting) Wrap(http.RoundTripper) http.RoundTripper        { return a.server.Client().Transport }
func (a trusting) Login(context.Context, client.LoginPrompt) error { return errors.ErrUnsupported }

func TestHTTPSIsNeverFollowedToHTTP(t *testing.T) {
	t.Parallel()
	plain := mcptest.New(t, mcptest.ModernHTTP)
	secure := httptest.NewTLSServer(http.RedirectHandler(plain.Target().URL, http.StatusTemporaryRedirect))
	defer secure.Close()
	conn := dial(t, client.Target{URL: secure.URL, Auth: trusting{secure}}, client.Options{})
	wantError(t, conn.Ready(t.Context()), nil, "from https to an unencrypted address")
	wantEqual(t, plain.Count("server/discover"), 0)
}

func TestRedirectToItsOwnHostStaysOnHTTPS(t *testing.T) {
	t.Parallel()
	secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/mcp/" {
			http.Redirect(w, r, "http://"+r.Host+"/mcp", http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"jsonrpc":"2.0","id":1,"result":{"supportedVersions":["2026-07-28"],"capabilities":{}}}`)
	}))
	defer secure.Close()
	target := client.Target{URL: secure.URL + "/mcp/", Auth: trusting{secure}, Protocol: client.ModernProtocol}
	wantEqual(t, dial(t, target, client.Options{}).Ready(t.Context()), nil)
}

func TestUnknownPayloadIsAnErrorThatNamesIt(t *testing.T) {
	t.Parallel()
	for result, name := range map[string]string{
		`{"contents":[{"uri":"a","content":"the real text"}]}`:  `"content"`,
		`{"contents":[{"uri":"a","blob":[1,2]}]}`:               `"blob"`,
		`{"contents":[{"uri":"a","text":null,"json":{"k":1}}]}`: `"json"`,
		`{"text":"the real text"}`:                              `"text"`,
		`{"resultType":"deferred","contents":[]}`:               `"deferred"`,
	} {
		_, err := answering(t, mcptest.Reply(result)).Read(t.Context(), "a")
		wantError(t, err, nil, name)
	}
	wantText(t, answering(t, mcptest.Reply(`{"contents":[{"uri":"a","name":"a","mimeType":"x/y","blob":null}]}`)), "a", "")

	server := mcptest.New(t, mcptest.Stdio)
	server.Handle("resources/list", mcptest.Reply(`{"items":[{"uri":"a"}]}`))
	server.Handle("tools/list", mcptest.Reply(`{"resultType":"input_required"}`))
	server.Handle("tools/call", mcptest.Reply(`{"toolResult":"done"}`))
	server.Handle("prompts/get", mcptest.Reply(`{"prompt":"hello"}`))
	conn := server.Connect(client.Options{})
	_, err := gather(conn.Resources(t.Context()))
	wantError(t, err, nil, `"items"`)
	_, err = gather(conn.Tools(t.Context()))
	wantError(t, err, nil, `"input_required"`)
	_, err = conn.Call(t.Context(), client.Tool{Name: "t"}, nil, nil)
	wantError(t, err, nil, `"toolResult"`)
	_, err = conn.GetPrompt(t.Context(), "p", nil)
	wantError(t, err, nil, `"prompt"`)
}

func TestFailureOrEmptyPageAfterAnOddCursorIsNotTheEnd(t *testing.T) {
	t.Parallel()
	for _, cursor := range []string{`""`, `"0"`} {
		server := mcptest.New(t, mcptest.Stdio)
		var down atomic.Bool
		server.Handle("resources/list", func(r *mcptest.Request) (any, error) {
			switch string(r.Params.Cursor) {
			case "":
				return pageOf("a", next(cursor)), nil
			case `"x"`:
				return pageOf("b", ""), nil
			}
			if down.Load() {
				return nil, errors.New("the database cursor is closed")
			}
			return pageOf("", next(`"x"`)), nil
		})
		conn := server.Connect(client.Options{})
		wantListing(t, conn, "a", "b")
		down.Store(true)
		_, err := gather(conn.Resources(t.Context()))
		wantError(t, err, client.ErrIncomplete, "the database cursor is closed")
	}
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
	server := mcptest.New(t, mcptest.Stdio)
	var serial sync.Mutex
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		serial.Lock()
		defer serial.Unlock()
		time.Sleep(200 * time.Millisecond)
		return r.Default()
	})
	readTogether(t, server.Connect(client.Options{Timeout: 2 * time.Second}), putMany(server, 16))
}

func TestRateLimitWithoutRetryAfterLosesNoRead(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	opens := time.Now().Add(3 * time.Second)
	setGate(server, func(w http.ResponseWriter, _ *http.Request, method string) bool {
		if method != "resources/read" || time.Now().After(opens) {
			return false
		}
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	readTogether(t, server.Connect(client.Options{}), putMany(server, 16))
}

func TestProgressExtendsATimeoutOnlySoFar(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernHTTP)
	server.PutTool(mcptest.Tool{Name: "endless", Run: func(r *mcptest.Request) (any, error) {
		for ; r.Context.Err() == nil; time.Sleep(10 * time.Millisecond) {
			r.Progress(1, 0, "")
		}
		return nil, mcptest.ErrNoReply
	}})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	_, err := server.Connect(client.Options{Timeout: 400 * time.Millisecond}).Call(ctx, client.Tool{Name: "endless"}, nil, nil)
	wantError(t, err, client.ErrTimeout)
}

func TestStreamThatNeverOpensIsNotLive(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.HTTP)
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
	updates := follow(t, dial(t, server.Target(), client.Options{}), hello, automatic)
	updates.shows("one", client.Polling)
	server.Put(hello, "two")
	updates.shows("two", client.Polling)
	close(open)
	updates.shows("two", client.Live)
}

func TestStalledStreamIsFoundByCheckingAndReplaced(t *testing.T) {
	t.Parallel()
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		server.Put(hello, "one")
		conn := client.ConnectDoubting(server.Target(), client.Options{})
		defer conn.Close()
		updates := follow(t, conn, hello, automatic)
		updates.shows("one", client.Live)
		var stalled atomic.Bool
		stalled.Store(true)
		server.Configure(func(s *mcptest.Settings) {
			s.Frame = func(message string) string {
				switch {
				case stalled.Load() && strings.Contains(message, "resources/updated"):
					return ""
				case server.Way.Transport == client.Stdio:
					return message + "\n"
				}
				return "data: " + message + "\n\n"
			}
		})
		server.Put(hello, "two")
		updates.shows("two", client.Polling)
		stalled.Store(false)
		mcptest.Eventually(t, "an announced change to make it live again", func() bool {
			server.Announce(hello)
			return updates.last().Live == client.Live
		})
	})
}

// refuseSession answers with status whatever names the first session that it sees.
func refuseSession(server *mcptest.Server, status int, only string) {
	var expired atomic.Pointer[string]
	setGate(server, func(w http.ResponseWriter, r *http.Request, method string) bool {
		id := r.Header.Get("Mcp-Session-Id")
		if expired.CompareAndSwap(nil, &id); id != *expired.Load() || only != "" && method != only {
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
			server := mcptest.New(t, mcptest.HTTP)
			server.Put(hello, "one")
			updates := follow(t, dial(t, server.Target(), client.Options{}), hello, automatic)
			updates.shows("one", client.Live)
			refuseSession(server, status, "")
			updates.until("stale", func(u client.Update) bool { return u.Stale })
			updates.shows("one", client.Live)
			wantEqual(t, server.Count("initialize"), 2)
		})
		t.Run(fmt.Sprint(status, " for polls only"), func(t *testing.T) {
			t.Parallel()
			server := mcptest.New(t, mcptest.HTTP)
			server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
			server.Put(hello, "one")
			events := watch(t, dial(t, server.Target(), client.Options{}), hello)
			refuseSession(server, status, "resources/read")
			events.expect(client.EventFailing, hello)
			server.Put(hello, "two")
			events.until("the change", func(e client.Event) bool { return e.Kind == client.EventUpdated })
		})
	}
}

func TestWatchSaysThatItsListingFails(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Stdio)
	server.Put(hello, "one")
	events := watch(t, dial(t, server.Target(), client.Options{}))
	server.Handle("resources/list", mcptest.Fail(errors.New("the database is down")))
	server.AnnounceList("resources")
	events.expect(client.EventFailing, "")
	wantError(t, events.last().Err, nil, "the database is down")
	server.Handle("resources/list", nil)
	events.expect(client.EventRecovered, "")
}

func followAll(t *testing.T, conn *client.Conn, uris []string) (all []followed) {
	for _, uri := range uris {
		all = append(all, follow(t, conn, uri, client.FollowOptions{Background: true}))
	}
	return all
}

func TestManyResourcesShareListens(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernStdio)
	uris := putMany(server, 1000)
	for i, updates := range followAll(t, server.Connect(client.Options{}), uris) {
		updates.shows(fmt.Sprint("document ", i), client.Live)
	}
	if listens := server.Count("subscriptions/listen"); listens > 200 {
		t.Errorf("%d listens for 1000 resources", listens)
	}
}

func TestResourcesFollowedOneByOneStayLive(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernStdio)
	conn := server.Connect(client.Options{})
	var all []followed
	uris := putMany(server, 130)
	for i, uri := range uris {
		all = append(all, follow(t, conn, uri, automatic))
		all[i].shows(fmt.Sprint("document ", i), client.Live)
	}
	for i, uri := range uris {
		server.Put(uri, "changed")
		all[i].shows("changed", client.Live)
	}
}

func TestPollingIsCappedAndWhatIsOnScreenGoesFirst(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.ModernStdio)
	server.Configure(func(s *mcptest.Settings) { s.Capabilities = `{"resources":{}}` })
	uris := putMany(server, 1000)
	server.Put(hello, "one")
	began, conn := time.Now(), server.Connect(client.Options{})
	followAll(t, conn, uris)
	updates := follow(t, conn, hello, automatic)
	updates.shows("one", client.Polling)
	for _, text := range []string{"two", "three"} {
		server.Put(hello, text)
		updates.shows(text, client.Polling)
	}
	if polls, allowed := server.Count("resources/read")-1001, 21*time.Since(began).Seconds(); float64(polls) > allowed {
		t.Errorf("%d polls, want at most %.0f", polls, allowed)
	}
}
