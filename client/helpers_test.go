package client_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/mcptest"
	"github.com/mcpview/mcpview/client/resource"
)

const hello = "demo://docs/hello.txt"

// Most of these tests wait rather than work, so more can run at once than there are cores.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "16")
	m.Run()
}

func dial(t testing.TB, target client.Target, options client.Options) *client.Conn {
	conn := client.Connect(target, options)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// putMany adds numbered documents, and returns their URIs.
func putMany(server *mcptest.Server, count int) (uris []string) {
	for i := range count {
		uris = append(uris, fmt.Sprintf("demo://docs/%d.txt", i))
		server.Put(uris[i], fmt.Sprint("document ", i))
	}
	return uris
}

func gather[T any](pages iter.Seq2[[]T, error]) (all []T, err error) {
	for page, pageErr := range pages {
		all, err = append(all, page...), pageErr
	}
	return all, err
}

func urisOf(resources []resource.Resource) (uris []string) {
	for _, r := range resources {
		uris = append(uris, r.URI)
	}
	return uris
}

func wantListing(t testing.TB, conn *client.Conn, want ...string) {
	t.Helper()
	resources, err := gather(conn.Resources(t.Context()))
	if got := urisOf(resources); err != nil || !slices.Equal(got, want) {
		t.Fatalf("listed %.300q, %v; want %.300q", got, err, want)
	}
}

func textOf(reading *resource.Reading) string {
	if reading == nil {
		return "(nothing)"
	}
	var text strings.Builder
	for _, part := range reading.Parts {
		text.WriteString(part.Data)
	}
	return text.String()
}

func wantText(t testing.TB, conn *client.Conn, uri, want string) {
	t.Helper()
	if reading, err := conn.Read(t.Context(), uri); err != nil || textOf(reading) != want {
		t.Fatalf("read %.100q, %v; want %.100q", textOf(reading), err, want)
	}
}

func wantEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

// wantError checks an error's kind, unless that is nil, and its words.
func wantError(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("got error %v, want %v", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("error %q lacks %q", err, word)
		}
	}
}

func wantDeviations(t testing.TB, conn *client.Conn, want ...string) {
	t.Helper()
	var got []string
	for _, d := range conn.Deviations() {
		got = append(got, d.Code)
	}
	slices.Sort(got)
	want = strings.Fields(strings.Join(want, " "))
	if !slices.Equal(slices.Compact(got), want) {
		t.Fatalf("deviations %+v, want %q", conn.Deviations(), want)
	}
}

func ok[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// recording holds what a live iterator has yielded.
type recording[T any] struct {
	t      testing.TB
	stop   func()
	mu     sync.Mutex
	values []T
	next   int
}

func record[T any](t testing.TB, follow func(context.Context) iter.Seq[T]) *recording[T] {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	r := &recording[T]{t: t, stop: func() { cancel(); <-done }}
	go func() {
		defer close(done)
		for value := range follow(ctx) {
			r.mu.Lock()
			r.values = append(r.values, value)
			r.mu.Unlock()
		}
	}()
	t.Cleanup(r.stop)
	return r
}

func (r *recording[T]) all() []T {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.values)
}

// until waits for a value that matches and has not been looked at yet.
func (r *recording[T]) until(what string, match func(T) bool) (found T) {
	r.t.Helper()
	matched := false
	defer func() {
		if all := r.all(); !matched {
			r.t.Logf("the last values were %+v", all[max(0, len(all)-8):])
		}
	}()
	mcptest.Eventually(r.t, what, func() bool {
		for all := r.all(); !matched && r.next < len(all); r.next++ {
			found = all[r.next]
			matched = match(found)
		}
		return matched
	})
	return found
}

type followed struct{ *recording[resource.Update] }

func follow(t testing.TB, conn *client.Conn, uri string, options resource.FollowOptions) followed {
	return followed{
		record(t, func(ctx context.Context) iter.Seq[resource.Update] { return conn.Follow(ctx, uri, options) }),
	}
}

func (f followed) shows(text string, live resource.Liveness) resource.Update {
	f.t.Helper()
	return f.until(fmt.Sprintf("%q, %v", text, live), func(u resource.Update) bool {
		return textOf(u.Reading) == text && u.Live == live && !u.Stale && u.Err == nil
	})
}

type listings struct{ *recording[[]string] }

// followList records the keys of each complete listing.
func followList[T any](
	t testing.TB, pages func(context.Context) iter.Seq[resource.Page[T]], key func(T) string,
) listings {
	return listings{record(t, func(ctx context.Context) iter.Seq[[]string] {
		return func(yield func([]string) bool) {
			var keys []string
			for page := range pages(ctx) {
				if page.First {
					keys = nil
				}
				for _, item := range page.Items {
					keys = append(keys, key(item))
				}
				if page.Last && page.Err == nil && !yield(keys) {
					return
				}
			}
		}
	})}
}

func followResources(t testing.TB, conn *client.Conn) listings {
	return followList(t, conn.FollowResources, func(r resource.Resource) string { return r.URI })
}

func (l listings) shows(want ...string) {
	l.t.Helper()
	l.until(fmt.Sprint("the listing ", want), func(got []string) bool { return slices.Equal(got, want) })
}

type watching struct{ *recording[resource.Event] }

func watch(t testing.TB, conn *client.Conn, uris ...string) watching {
	t.Helper()
	w := watching{record(t, func(ctx context.Context) iter.Seq[resource.Event] { return conn.Watch(ctx, uris...) })}
	wantEqual(t, w.until("an event", func(resource.Event) bool { return true }).Kind, resource.EventWatching)
	return w
}

// expect requires the very next event.
func (w watching) expect(kind resource.EventKind, uri string) {
	w.t.Helper()
	if got := w.until(string(kind), func(resource.Event) bool { return true }); got.Kind != kind || got.URI != uri {
		w.t.Fatalf("got %+v, want %s %s", got, kind, uri)
	}
}

func (r *recording[T]) last() (value T) {
	if all := r.all(); len(all) > 0 {
		return all[len(all)-1]
	}
	return value
}
