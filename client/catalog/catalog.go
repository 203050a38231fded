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
	"github.com/mcpview/mcpview/client/support/signal"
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
	wake  signal.Signal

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
	// opened has the resources of Open, and kept the one of Keep.
	opened map[string]*resource.Resource
	kept   *resource.Resource
}

// New returns a tree with no servers.
func New() *Catalog { return &Catalog{wake: signal.New(), layout: NewLayout()} }

func (c *Catalog) enqueue(work func() bool) {
	c.mu.Lock()
	c.queue = append(c.queue, work)
	c.mu.Unlock()
	c.wake.Notify()
}

// Follow yields a snapshot after each change, merging changes that come faster than it can lay them out.
func (c *Catalog) Follow(ctx context.Context) iter.Seq[*Snapshot] {
	return func(yield func(*Snapshot) bool) {
		var (
			dirty     bool
			pauseOver <-chan time.Time
		)
		for {
			select {
			case <-ctx.Done():
				return
			case <-pauseOver:
				pauseOver = nil
			case <-c.wake:
			}
			c.mu.Lock()
			queue := c.queue
			c.queue = nil
			c.mu.Unlock()
			for _, work := range queue {
				dirty = work() || dirty
			}
			if !dirty || pauseOver != nil && c.isListing() {
				continue
			}
			started := time.Now()
			dirty = false
			if !yield(c.snapshot()) {
				return
			}
			// A pause in proportion to the time taken keeps the total work linear, however small the pages.
			pauseOver = time.After(max(4*time.Since(started), 30*time.Millisecond))
		}
	}
}

func (c *Catalog) isListing() bool {
	return slices.ContainsFunc(c.servers, func(server *attached) bool { return !server.Done })
}

func (c *Catalog) snapshot() *Snapshot {
	sources, listings := make([]Source, len(c.servers)), map[string]Listing{}
	for i, server := range c.servers {
		sources[i], listings[server.Name] = server.Source, server.Listing
		if server.kept != nil {
			sources[i].Extra = []*resource.Resource{server.kept}
		}
		sources[i].Extra = slices.AppendSeq(sources[i].Extra, maps.Values(server.opened))
	}
	c.layout = NewLayout(sources...)
	return &Snapshot{c.layout, listings}
}

// otherListsDelay holds back the lists of templates, tools and prompts. On a server that answers one request at a
// time, they would otherwise delay the first preview.
const otherListsDelay = 100 * time.Millisecond

// Attach adds a server, and follows its listings until Detach or the end of ctx.
func (c *Catalog) Attach(ctx context.Context, conn *client.Conn) {
	ctx, stop := context.WithCancel(ctx)
	server := &attached{
		Source: Source{Name: conn.Name(), Tree: NewTree()}, stop: stop, opened: map[string]*resource.Resource{},
	}
	c.enqueue(func() bool {
		c.servers = append(c.servers, server)
		return true
	})
	followOtherLists := func() {
		go collect(c, conn.FollowTemplates(ctx), &server.Templates)
		go collect(c, conn.FollowTools(ctx), &server.Tools)
		go collect(c, conn.FollowPrompts(ctx), &server.Prompts)
	}
	go func() {
		defer crash.Guard()
		root, first := LocalRoot(ctx, conn), true
		for page := range conn.FollowResources(ctx) {
			c.enqueue(func() bool {
				server.Root = root
				return server.receive(page)
			})
			if first {
				first = false
				time.AfterFunc(otherListsDelay*time.Duration(min(len(page.Items), 1)), followOtherLists)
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

// collect replaces *into each time a listing ends. A failed listing with no items leaves it as it was.
func collect[T any](c *Catalog, pages iter.Seq[resource.Page[T]], into *[]T) {
	defer crash.Guard()
	for whole := range resource.WholeListings(pages) {
		c.enqueue(func() bool {
			if len(whole.Items) == 0 && (whole.Err != nil || len(*into) == 0) {
				return false
			}
			*into = whole.Items
			return true
		})
	}
}

// Detach removes a server.
func (c *Catalog) Detach(name string) {
	c.changeServer(name, func(server *attached) {
		server.stop()
		c.servers = slices.DeleteFunc(c.servers, func(other *attached) bool { return other == server })
	})
}

// Open adds resources that a server does not list, such as a template's result.
func (c *Catalog) Open(name string, resources ...resource.Resource) {
	c.changeServer(name, func(server *attached) {
		for i := range resources {
			server.opened[resources[i].URI] = &resources[i]
		}
	})
}

// Forget undoes Open.
func (c *Catalog) Forget(name, uri string) {
	c.changeServer(name, func(server *attached) { delete(server.opened, uri) })
}

func (c *Catalog) changeServer(name string, change func(*attached)) {
	c.enqueue(func() bool {
		at := slices.IndexFunc(c.servers, func(server *attached) bool { return server.Name == name })
		if at >= 0 {
			change(c.servers[at])
		}
		return at >= 0
	})
}

// Keep holds one resource in the tree even if its server stops listing it, and
// lets go of the one before. With nil it holds none.
func (c *Catalog) Keep(name string, listed *resource.Resource) {
	c.enqueue(func() (changed bool) {
		for _, server := range c.servers {
			if kept := server.kept; kept != nil && server.opened[kept.URI] == nil {
				i, found := c.layout.Find(Key{server.Name, Resource, kept.URI})
				changed = changed || found && c.layout.Rows[i].Unlisted()
			}
			server.kept = nil
			if server.Name == name && listed != nil {
				server.kept = listed
				_, found := c.layout.Find(Key{name, Resource, listed.URI})
				changed = changed || !found
			}
		}
		return changed
	})
}
