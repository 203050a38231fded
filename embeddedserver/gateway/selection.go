package gateway

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/embeddedserver"
)

// Selection serves the items of a context. A client's URI is only looked up among them, and never sent to a server,
// so no spelling reaches anything else. The ranges of one resource are the parts of one read.
type Selection struct {
	followers followers
	// setting is held by Set.
	setting sync.Mutex

	mu       sync.Mutex
	notifier embeddedserver.Notifier
	table    *table
	changed  signal.Broadcast
}

// table is all that is served at one time. It is never changed.
type table struct {
	entries []resource.Resource
	// byURI has the listed URIs and those that name their server. byCanonical has the listed ones.
	byURI, byCanonical map[string]*source
	byID               map[bundle.ItemID]*source
}

// NewSelection returns a selection of nothing.
func NewSelection() *Selection { return &Selection{table: &table{}} }

// Set replaces what is served, and tells the clients. It does no I/O, and does not change items.
func (s *Selection) Set(items []bundle.Item, options bundle.Options) {
	s.setting.Lock()
	defer s.setting.Unlock()
	old, _ := s.current()
	next := newTable(items, options, old)

	s.mu.Lock()
	s.table = next
	s.changed.Notify()
	notifier := s.notifier
	s.mu.Unlock()

	sameURI := func(a, b resource.Resource) bool { return a.URI == b.URI }
	switch {
	case notifier == nil || slices.Equal(old.entries, next.entries):
	case slices.EqualFunc(old.entries, next.entries, sameURI):
		notifier.EntriesChanged()
	default:
		notifier.ListChanged()
	}
}

// newTable keeps those sources of the old table that are the same, so that they are still followed.
func newTable(items []bundle.Item, options bundle.Options, old *table) *table {
	t := &table{
		byURI: map[string]*source{}, byCanonical: map[string]*source{}, byID: map[bundle.ItemID]*source{},
	}
	var sources []*source
	servers := map[string]int{} // how many have each URI
	for _, item := range items {
		if options.LeavesOut(item) {
			continue
		}
		id := item.ID().Whole()
		if t.byID[id] == nil {
			t.byID[id] = &source{options: options}
			sources = append(sources, t.byID[id])
			servers[id.URI]++
		}
		t.byID[id].add(item)
	}
	for _, src := range sources {
		entry, id := src.entry(), src.items[0].ID().Whole()
		if earlier := old.byID[id]; earlier != nil && earlier.equal(src) {
			src, t.byID[id] = earlier, earlier
		}
		isTaken := func(uri string) bool { return t.byURI[uri] != nil }
		named := prefixOf(id.Conn) + id.URI
		entry.URI = id.URI
		if cleaned := src.clean(id.URI); cleaned != id.URI || isTaken(named) {
			named = standIn(id.Conn, cleaned, isTaken)
			entry.URI = named
		} else if servers[id.URI] > 1 || isTaken(id.URI) || id.Conn == nil && !hasScheme(id.URI) {
			entry.URI = named
		}
		t.entries = append(t.entries, entry)
		t.byURI[entry.URI], t.byURI[named] = src, src
		key := resource.Canonical(entry.URI)
		t.byCanonical[key] = cmp.Or(t.byCanonical[key], src)
	}
	return t
}

func hasScheme(uri string) bool {
	parsed, err := url.Parse(uri)
	return err == nil && parsed.Scheme != "" && !strings.Contains(uri, " ")
}

// find allows for hosts that escape a URI in their own way. It returns nil for what is not selected.
func (t *table) find(uri string) *source {
	if src := t.byURI[uri]; src != nil {
		return src
	}
	return t.byCanonical[resource.Canonical(uri)]
}

// current also returns a channel that the next Set closes.
func (s *Selection) current() (*table, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.table, s.changed.Next()
}

// NameOf gives the short name of what a URI serves, or else the URI.
func (s *Selection) NameOf(uri string) string {
	t, _ := s.current()
	if src := t.find(uri); src != nil {
		return src.shortName()
	}
	return uri
}

// Prefixes implements embeddedserver.Provider.
func (s *Selection) Prefixes() []string { return []string{""} }

// List implements embeddedserver.Provider.
func (s *Selection) List(_ context.Context, cursor string) ([]resource.Resource, string, error) {
	t, _ := s.current()
	return pageOf(t.entries, cursor)
}

var errNotSelected = embeddedserver.NotFound("it is not in the selection that is served")

// Read implements embeddedserver.Provider.
func (s *Selection) Read(ctx context.Context, uri string) (embeddedserver.Content, error) {
	for {
		t, _ := s.current()
		src := t.find(uri)
		if src == nil {
			return embeddedserver.Content{}, errNotSelected
		}
		found, err := src.read(ctx)
		// What was taken out of the selection during a slow read must not be sent.
		if now, _ := s.current(); now.find(uri) == src {
			return found, err
		}
	}
}

// ForwardedTemplates implements embeddedserver.Forwarder. A template would lead beyond the selection.
func (s *Selection) ForwardedTemplates(context.Context) []resource.Template { return nil }

// Attach implements embeddedserver.Watcher.
func (s *Selection) Attach(notifier embeddedserver.Notifier) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notifier = notifier
}

// Roots implements embeddedserver.Watcher.
func (s *Selection) Roots() []string { return nil }

// Watch implements embeddedserver.Watcher.
func (s *Selection) Watch(ctx context.Context, uri string) embeddedserver.Watch {
	return s.followers.watch(ctx, uri, s.notifier, s.follow)
}

// follow reports a change only if a client would get something else, so an edit outside a range goes untold.
func (s *Selection) follow(ctx context.Context, f *follower) {
	var last *digest
	report := func(now digest) {
		if last == nil || *last != now {
			last = &now
			f.report()
		}
	}
	for ctx.Err() == nil {
		t, _ := s.current()
		src := t.find(f.uri)
		whileSame, stop := s.whileServed(ctx, f.uri, src)
		if src == nil {
			report(digest{})
		} else {
			src.follow(whileSame, report)
		}
		<-whileSame.Done()
		stop()
	}
}

// whileServed returns a context that ends when a URI no longer leads to src, which may be nil.
func (s *Selection) whileServed(ctx context.Context, uri string, src *source) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		for t, changed := s.current(); t.find(uri) == src; t, changed = s.current() {
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, stop
}
