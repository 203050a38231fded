package embeddedserver_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/transport"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/embeddedserver/internal/servertest"
	"github.com/mcpview/mcpview/embeddedserver/memory"
)

var uriA, uriB = memory.URI("n", "a"), memory.URI("n", "b")

// notes is a served memory store.
type notes struct {
	*servertest.Fixture
	store *memory.Store
	t     testing.TB
}

func newNotes(t testing.TB, before ...embeddedserver.Provider) notes {
	store := memory.New(0)
	n := notes{servertest.Start(t, append(before, store)...), store, t}
	n.set("a", "first")
	return n
}

func (n notes) set(key, value string) {
	if err := n.store.Set(memory.Item{Namespace: "n", Key: key, Data: []byte(value)}); err != nil {
		n.t.Error(err)
	}
}

// ways are the transports and eras.
func ways(s *embeddedserver.Server, base string) map[string]client.Target {
	targets := map[string]client.Target{}
	for _, protocol := range []string{"2025-11-25", "2026-07-28"} {
		targets["embedded "+protocol] = client.Target{Embedded: s.MCP(), Protocol: protocol}
		targets["http "+protocol] = client.Target{URL: base + "/mcp", Protocol: protocol}
		targets["sse "+protocol] = client.Target{URL: base + "/sse", Transport: transport.SSE, Protocol: protocol}
	}
	return targets
}

func TestEveryTransportAndEra(t *testing.T) {
	n := newNotes(t)
	for name, target := range ways(n.Server, servertest.Listen(t, n.Server, embeddedserver.Guard{})) {
		t.Run(name, func(t *testing.T) {
			conn := servertest.Connect(t, target)
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()

			_, err := conn.Read(ctx, memory.URI("n", "missing"))
			want := map[string]int{"2025-11-25": -32002, "2026-07-28": -32602}[target.Protocol]
			refusal, ok := errors.AsType[*resource.RPCError](err)
			if !ok || refusal.Code != want || !errors.Is(err, resource.ErrNotFound) {
				t.Errorf("got %v, want code %d", err, want)
			}
			for update := range conn.Follow(ctx, uriA, resource.FollowOptions{}) {
				if update.Reading != nil && update.Reading.Parts[0].Data == name {
					break
				} else if update.Live == resource.Live {
					n.set("a", name)
				}
			}
			for page := range conn.FollowResources(ctx) {
				if slices.ContainsFunc(page.Items, func(r resource.Resource) bool { return r.Name == name }) {
					break
				}
				n.set(name, "")
			}
			if ctx.Err() != nil || len(conn.Deviations()) > 0 {
				t.Errorf("ended with %v and deviations %+v", ctx.Err(), conn.Deviations())
			}
			conn.Close()
			servertest.Eventually(t, "subscriptions to end with their client",
				func() bool { return n.Server.Subscriptions() == 0 })
		})
	}
}

func TestClientsHearOnlyWhatTheySubscribedTo(t *testing.T) {
	n := newNotes(t)
	ofA, ofB, ofAll := n.Subscribe(uriA), n.Subscribe(uriB, uriA), n.Subscribe("mcp://memory/n")
	ofB.Request("resources/unsubscribe", uriA)
	for _, key := range []string{"a", "ab", "b"} {
		n.set(key, "new")
	}
	ofA.Await(uriA)
	ofB.Await(uriB)
	ofAll.Await(uriA, uriB)
	n.set("a", "again")
	ofA.Await(uriA)
	if slices.Contains(ofB.Heard, uriA) || slices.Contains(ofA.Heard, uriB) || slices.Contains(ofA.Heard, uriA+"b") {
		t.Errorf("heard %q and %q", ofA.Heard, ofB.Heard)
	}
}

func TestAStalledClientSlowsNoOtherAndMissesNothing(t *testing.T) {
	n := newNotes(t)
	stalled, reading := n.Subscribe("mcp://memory"), n.Subscribe(uriA)
	var all []string
	for i := range 1000 {
		n.set(fmt.Sprint(i), "")
		n.set("a", "")
		reading.Await(uriA)
		all = append(all, memory.URI("n", fmt.Sprint(i)))
	}
	stalled.Await(all...)
	if len(stalled.Heard) > 1200 {
		t.Errorf("%d notifications: the repeats were not merged", len(stalled.Heard))
	}
}

func TestAStalledClientsQueueIsBounded(t *testing.T) {
	n := newNotes(t)
	stalled := n.Subscribe("mcp://memory")
	for i := range 300_000 {
		n.Server.Announce().Updated(fmt.Sprint("mcp://memory/n/", i))
	}
	stalled.Await("mcp://memory")
	if heard := len(stalled.Heard); heard < 250_000 || heard > 251_000 {
		t.Errorf("heard %d", heard)
	}
}

func TestListChangesAreRationed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNotes(t)
		s := n.Subscribe(uriB)
		count := func(change func(int)) int {
			time.Sleep(time.Minute)
			n.Server.Announce().Updated(uriB)
			s.Await(uriB)
			s.Heard = nil
			for i := range 3000 {
				change(i)
				time.Sleep(time.Millisecond)
			}
			time.Sleep(time.Minute)
			n.Server.Announce().Updated(uriB)
			s.Await(uriB)
			return len(s.Heard) - 1
		}
		if got := count(func(i int) { n.set(fmt.Sprint(i), "") }); got != 31 {
			t.Errorf("%d for three seconds of additions", got)
		}
		if got := count(func(i int) { n.set("a", fmt.Sprint(i)) }); got != 4 {
			t.Errorf("%d for three seconds of writes", got)
		}
		for range 40 {
			n.URIs()
		}
		if got := count(func(i int) { n.set("a", fmt.Sprint(i)) }); got != 2 {
			t.Errorf("%d for the same writes, once listings have become costly", got)
		}
	})
}

// broken is a provider whose listing fails, or panics.
type broken struct{ panics bool }

func (broken) Prefixes() []string { return []string{"broken:"} }

func (b broken) List(context.Context, string) ([]resource.Resource, string, error) {
	if b.panics {
		panic("out of its mind")
	}
	return nil, "", errors.New("the disk is on fire")
}

func (broken) Read(context.Context, string) (embeddedserver.Content, error) { panic("out of its mind") }

func TestOneFailingProviderDoesNotFailTheList(t *testing.T) {
	n := newNotes(t, broken{}, broken{panics: true})
	var got []string
	var gap error
	for page, err := range n.Resources(t.Context()) {
		for _, listed := range page {
			got = append(got, listed.URI)
		}
		gap = err
	}
	if !slices.Equal(got, []string{uriA}) || len(n.Warnings()) != 2 || !errors.Is(gap, resource.ErrIncomplete) {
		t.Errorf("listed %q with warnings %v and the gap %v", got, n.Warnings(), gap)
	}
	if _, err := n.Read(t.Context(), "broken:x"); err == nil {
		t.Error("a read that panicked succeeded")
	}
}

func TestAListingThatNobodyCanAnswerFails(t *testing.T) {
	var last error
	for _, err := range servertest.Start(t, broken{}).Resources(t.Context()) {
		last = err
	}
	if last == nil || !strings.Contains(last.Error(), "on fire") {
		t.Errorf("got %v", last)
	}
}

func FuzzCursor(f *testing.F) {
	n := newNotes(f)
	for _, seed := range []string{"!", "Z2FyYmFnZQ==", "OTk6eA==", "LTU6", "MDo=.MDo="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cursor string) {
		request := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"resources/list","params":{"cursor":%q}}`, cursor)
		answer := n.Server.MCP().HandleMessage(t.Context(), request)
		refusal, refused := answer.(mcp.JSONRPCError)
		if cursor == "Z2FyYmFnZQ==" && (!refused || refusal.Error.Code != mcp.INVALID_PARAMS) {
			t.Errorf("a foreign cursor got %+v", answer)
		} else if answer == nil {
			t.Error("no answer")
		}
	})
}
