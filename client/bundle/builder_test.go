package bundle

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

func put(server *mcptest.Server, conn *client.Conn, uri, text string) Item {
	server.Put(uri, text)
	return Item{Conn: conn, Resource: resource.Resource{URI: uri}}
}

// await returns a function that waits for a complete build of which a condition holds.
func await(t *testing.T, builder *Builder) func(func(*Build) bool) *Build {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	next, stop := iter.Pull(builder.Builds(ctx))
	t.Cleanup(func() { cancel(); stop() })
	return func(holds func(*Build) bool) *Build {
		t.Helper()
		for {
			build, ok := next()
			if !ok {
				t.Fatal("no such build came")
			}
			if build.Pending == 0 && holds(build) {
				return build
			}
		}
	}
}

func shows(text string) func(*Build) bool {
	return func(s *Build) bool { return s.Bundle.Err == nil && strings.Contains(s.Bundle.String(), text) }
}

func TestABuilderFollowsItsServerAndItsPlan(t *testing.T) {
	mcptest.EachWay(t, func(t *testing.T, server *mcptest.Server) {
		conn, builder := server.Connect(client.Options{}), NewBuilder()
		a, b := put(server, conn, "demo://a", "alpha"), put(server, conn, "demo://b", "beta")
		until := await(t, builder)
		builder.Set(&Plan{Items: []Item{a, b}})
		first := until(shows("beta"))

		server.Put("demo://b", "gamma")
		second := until(shows("gamma"))
		if second.Changes[b.ID()] != 1 || second.Changes[a.ID()] != 0 ||
			second.Documents[a.ID()] != first.Documents[a.ID()] {
			t.Errorf("changes %v, or the unchanged item was rendered again", second.Changes)
		}
		packed := Assemble(
			t.Context(), slices.Collect(Load(t.Context(), slices.Values([]Item{a, b}), Options{})), Options{},
		)
		if packed.String() != second.Bundle.String() || packed.Tokens != second.Bundle.Tokens {
			t.Errorf("builder:\n%s\npacked:\n%s", second.Bundle, packed)
		}

		server.Remove("demo://b")
		server.Announce("demo://b")
		until(func(s *Build) bool { return errors.Is(s.Bundle.Err, resource.ErrNotFound) })
		builder.Set(&Plan{Items: []Item{a}, Options: Options{Format: Markdown}})
		until(shows("```\nalpha"))
		builder.Set(&Plan{})
		until(func(s *Build) bool { return len(s.Documents) == 0 })
		mcptest.Eventually(t, "the subscriptions end", func() bool { return server.Subscriptions() == 0 })
	})
}

func TestABuilderRefusesContentPastItsLimit(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	conn, builder := server.Connect(client.Options{}), NewBuilder()
	builder.maxBytes = 10
	a, b := put(server, conn, "demo://a", "0123456789"), put(server, conn, "demo://b", "more")
	until := await(t, builder)
	builder.Set(&Plan{Items: []Item{a}})
	until(shows("0123456789"))
	builder.Set(&Plan{Items: []Item{a, b}})
	until(func(s *Build) bool {
		return strings.Contains(fmt.Sprint(s.Bundle.Err), "demo://b: it would take the context past 10 B")
	})
}

func TestLoadOverlapsReadsAndKeepsTheOrder(t *testing.T) {
	server := mcptest.New(t, mcptest.HTTP)
	conn := server.Connect(client.Options{})
	var items []Item
	var arrived sync.WaitGroup
	for i := range concurrentReads {
		items = append(items, put(server, conn, fmt.Sprintf("demo://%d", i), "text"))
	}
	arrived.Add(concurrentReads)
	server.Handle("resources/read", func(r *mcptest.Request) (any, error) {
		arrived.Done()
		arrived.Wait() // none is answered until all have been asked for
		return r.Default()
	})
	documents := slices.Collect(Load(t.Context(), slices.Values(items), Options{}))
	if !slices.EqualFunc(documents, items, func(d *Document, item Item) bool {
		return d.Err == nil &&
			d.Item == item
	}) {
		t.Errorf("got %s", uris(documents))
	}
}

func TestAFailedReadDoesNotShowAPasswordInItsURI(t *testing.T) {
	item := Item{
		Conn: mcptest.New(t, mcptest.HTTP).Connect(client.Options{}), Resource: resource.Resource{URI: "db://me:" +
			password + "@host/gone"},
	}
	err := Assemble(
		t.Context(), slices.Collect(Load(t.Context(), slices.Values([]Item{item}), Options{})), Options{},
	).Err
	if !errors.Is(err, resource.ErrNotFound) || !strings.Contains(err.Error(), "db://me:[masked password]@host/gone") {
		t.Error(err)
	}
}
