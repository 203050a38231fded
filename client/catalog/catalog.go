package catalog

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
)

// Snapshot is the tree of all attached servers at one moment. It never changes.
type Snapshot struct {
	*Layout
	Listings map[string]Listing
}

// Listing says how far one server's listing has come.
type Listing struct {
	// Done is set once the first listing of resources has ended.
	Done bool
	// Err is why the newest listing is incomplete or failed.
	Err error
}

// Catalog keeps a tree current as servers list and change. Its methods return at
// once: they queue work for the goroutine that runs Follow.
type Catalog struct {
	mu    sync.Mutex
	queue []func() (changed bool)
	wake  chan struct{}

	// The rest belongs to Follow.
	servers []*attached
	layout  *Layout
}

type attached struct {
	Source
	Listing
	stop context.CancelFunc
	// incoming replaces Tree when its listing ends, so that rows do not go and come back.
	incoming *Tree
	opened   map[string]*resource.Resource
	kept     *resource.Resource
}

// New returns a tree with no servers.
func New() *Catalog { return &Catalog{wake: make(chan struct{}, 1), layout: Lay()} }

func (l *Catalog) enqueue(work func() bool) {
	l.mu.Lock()
	l.queue = append(l.queue, work)
	l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Follow yields a snapshot after each change, merging changes that come faster than it can lay them out.
func (l *Catalog) Follow(ctx context.Context) iter.Seq[*Snapshot] {
	return func(yield func(*Snapshot) bool) {
		var (
			dirty  bool
			rested <-chan time.Time
		)
		for {
			select {
			case <-ctx.Done():
				return
			case <-rested:
				rested = nil
			case <-l.wake:
			}
			l.mu.Lock()
			queue := l.queue
			l.queue = nil
			l.mu.Unlock()
			for _, work := range queue {
				dirty = work() || dirty
			}
			if !dirty || rested != nil && l.listing() {
				continue
			}
			started := time.Now()
			if dirty = false; !yield(l.snapshot()) {
				return
			}
			// Resting in proportion keeps the total work linear, however small the pages.
			rested = time.After(max(4*time.Since(started), 30*time.Millisecond))
		}
	}
}

func (l *Catalog) listing() bool {
	return slices.ContainsFunc(l.servers, func(server *attached) bool { return !server.Done })
}

func (l *Catalog) snapshot() *Snapshot {
	sources, listings := make([]Source, len(l.servers)), map[string]Listing{}
	for i, server := range l.servers {
		sources[i], listings[server.Name] = server.Source, server.Listing
		if server.kept != nil {
			sources[i].Guests = []*resource.Resource{server.kept}
		}
		sources[i].Guests = slices.AppendSeq(sources[i].Guests, maps.Values(server.opened))
	}
	l.layout = Lay(sources...)
	return &Snapshot{l.layout, listings}
}

// headStart keeps a long list of tools from getting ahead of the first read on a server that answers in turn.
const headStart = 100 * time.Millisecond

// Attach adds a server, and follows its listings until Detach or the end of ctx.
func (l *Catalog) Attach(ctx context.Context, conn *client.Conn) {
	ctx, stop := context.WithCancel(ctx)
	server := &attached{Source: Source{Name: conn.Name(), Tree: NewTree()}, stop: stop, opened: map[string]*resource.Resource{}}
	l.enqueue(func() bool {
		l.servers = append(l.servers, server)
		return true
	})
	followTheRest := func() {
		go collect(l, conn.FollowTemplates(ctx), &server.Templates)
		go collect(l, conn.FollowTools(ctx), &server.Tools)
		go collect(l, conn.FollowPrompts(ctx), &server.Prompts)
	}
	go func() {
		defer crash.Guard()
		first := true
		for page := range conn.FollowResources(ctx) {
			l.enqueue(func() bool { return server.receive(page) })
			if first {
				first = false
				time.AfterFunc(headStart*time.Duration(min(len(page.Items), 1)), followTheRest)
			}
		}
	}()
}

func (a *attached) receive(page resource.Page[resource.Resource]) (changed bool) {
	if page.First || a.incoming == nil {
		a.incoming = NewTree()
	}
	if a.Tree.count == 0 {
		a.Tree = a.incoming
	}
	a.incoming.Add(page.Items)
	if !page.Last {
		return a.Tree == a.incoming
	}
	// A listing that broke off does not replace a longer one.
	if page.Err == nil || a.incoming.count >= a.Tree.count {
		a.Tree = a.incoming
	}
	a.Listing, a.incoming = Listing{Done: true, Err: cmp.Or(page.Err, page.Gap)}, nil
	return true
}

func collect[T any](l *Catalog, pages iter.Seq[resource.Page[T]], into *[]T) {
	defer crash.Guard()
	var items []T
	for page := range pages {
		if page.First {
			items = nil
		}
		items = append(items, page.Items...)
		if whole := items; page.Last {
			l.enqueue(func() bool {
				if len(whole) == 0 && (page.Err != nil || len(*into) == 0) {
					return false
				}
				*into = whole
				return true
			})
		}
	}
}

// Detach removes a server.
func (l *Catalog) Detach(name string) {
	l.with(name, func(server *attached) {
		server.stop()
		l.servers = slices.DeleteFunc(l.servers, func(other *attached) bool { return other == server })
	})
}

// Open adds resources that a server does not list, such as a template's result.
func (l *Catalog) Open(name string, resources ...resource.Resource) {
	l.with(name, func(server *attached) {
		for i := range resources {
			server.opened[resources[i].URI] = &resources[i]
		}
	})
}

// Forget undoes Open.
func (l *Catalog) Forget(name, uri string) {
	l.with(name, func(server *attached) { delete(server.opened, uri) })
}

func (l *Catalog) with(name string, change func(*attached)) {
	l.enqueue(func() bool {
		at := slices.IndexFunc(l.servers, func(server *attached) bool { return server.Name == name })
		if at >= 0 {
			change(l.servers[at])
		}
		return at >= 0
	})
}

// Keep holds one resource in the tree even if its server stops listing it, and
// lets go of the one before. With nil it holds none.
func (l *Catalog) Keep(name string, listed *resource.Resource) {
	l.enqueue(func() (changed bool) {
		for _, server := range l.servers {
			if kept := server.kept; kept != nil && server.opened[kept.URI] == nil {
				i, found := l.layout.Find(Key{server.Name, Resource, kept.URI})
				changed = changed || found && l.layout.Rows[i].Unlisted()
			}
			if server.kept = nil; server.Name == name && listed != nil {
				server.kept = listed
				_, found := l.layout.Find(Key{name, Resource, listed.URI})
				changed = changed || !found
			}
		}
		return changed
	})
}
