package gateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/workspace"
	"github.com/mcpview/mcpview/embeddedserver"
)

const (
	// filePoll is how often the files are looked at for the sake of subscribers. Each request looks at them too.
	filePoll = 100 * time.Millisecond
	// missingPoll is how often a local path that does not exist is tried again. No listing would announce it.
	missingPoll = time.Second
)

// Saved serves what selection files name on the servers of a workspace. Each server is asked apart from the others.
type Saved struct {
	*Selection
	workspace *workspace.Workspace
	options   bundle.Options
	ctx       context.Context
	stop      context.CancelFunc

	// mu guards the files, the servers and the rest.
	mu      sync.Mutex
	files   []*SelectionFile
	servers []*savedServer
	entries []bundle.Entry
	// version counts the changes of entries, and editedAt is the time of the last.
	version  int
	editedAt time.Time
	// missing has the entries that no server has, as far as the operator has been told.
	missing   map[bundle.Entry]bool
	published signal.Broadcast
}

// savedServer is what one server has of the entries.
type savedServer struct {
	conn *client.Conn
	ask  signal.Signal
	// version is that of the entries for which items were found, and err the failure of that.
	version int
	items   map[bundle.Entry][]bundle.Item
	err     error
}

// NewSaved serves the files' entries once it is given to a server.
func NewSaved(servers *workspace.Workspace, options bundle.Options, files ...*SelectionFile) *Saved {
	s := &Saved{Selection: NewSelection(), workspace: servers, options: options, files: files}
	s.ctx, s.stop = context.WithCancel(context.Background())
	for _, conn := range servers.Conns() {
		s.servers = append(s.servers, &savedServer{conn: conn, ask: signal.New()})
	}
	return s
}

// Attach implements embeddedserver.Watcher.
func (s *Saved) Attach(notifier embeddedserver.Notifier) {
	s.Selection.Attach(notifier)
	s.takeEntries()
	for _, server := range s.servers {
		go s.keepAsking(server)
	}
	go func() {
		defer crash.Guard()
		for signal.Sleep(s.ctx, filePoll) {
			s.refresh()
		}
	}()
}

// Close stops following the files.
func (s *Saved) Close() error {
	s.stop()
	return nil
}

// refresh takes in any edit of the files. What an edit took out is gone when it returns.
func (s *Saved) refresh() {
	s.mu.Lock()
	defer s.mu.Unlock()
	changed := false
	for _, file := range s.files {
		if !file.refresh() {
			continue
		}
		changed = true
		if file.err != nil {
			s.notifier.Warn(fmt.Errorf("%w; nothing in it is served until it can be read", file.err))
		}
	}
	if changed {
		s.takeEntries()
	}
}

func (s *Saved) takeEntries() {
	s.entries, s.version, s.editedAt = nil, s.version+1, time.Now()
	for _, file := range s.files {
		s.entries = append(s.entries, file.entries...)
	}
	s.publish()
	for _, server := range s.servers {
		server.ask.Notify()
	}
}

// keepAsking finds a server's items again after each edit, and after each change of its listing.
func (s *Saved) keepAsking(server *savedServer) {
	defer crash.Guard()
	followListing := sync.OnceFunc(func() { go s.askOnListChanges(server) })
	for pause := missingPoll; s.ctx.Err() == nil; {
		wasAsked := signal.Wait(s.ctx, server.ask, pause)
		s.mu.Lock()
		entries, version := s.entries, s.version
		retries := len(s.missing) > 0 && server.conn.Target().Embedded != nil
		s.mu.Unlock()
		if !wasAsked && !retries {
			continue
		}
		began := time.Now()
		items, err := s.workspace.SavedItemsOf(s.ctx, server.conn, entries)
		pause = max(missingPoll, 50*time.Since(began)) // Trying again takes little of the time, even in a large folder.
		if s.ctx.Err() == nil {
			s.takeItems(server, version, items, err)
		}
		followListing() // Only now is a folder's listing limited to what the entries can reach.
	}
}

func (s *Saved) askOnListChanges(server *savedServer) {
	defer crash.Guard()
	for page := range server.conn.FollowResources(s.ctx) {
		if page.Last {
			server.ask.Notify()
		}
	}
}

func (s *Saved) takeItems(server *savedServer, version int, items map[bundle.Entry][]bundle.Item, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil && server.err == nil {
		s.notifier.Warn(err)
	}
	if err != nil && server.items != nil { // A server that is away keeps its items, whose reads say why they fail.
		maps.Copy(server.items, items)
		items = server.items
	}
	server.version, server.items, server.err = version, items, err
	s.publish()
}

// publish serves the items of the present entries. Those of earlier entries may still be with a server, and are not
// used.
func (s *Saved) publish() {
	var items []bundle.Item
	missing := map[bundle.Entry]bool{}
	for _, entry := range s.entries {
		before := len(items)
		for _, server := range s.servers {
			found := server.items[entry]
			if len(found) > 0 && (found[0].InBulk || len(items) == before) { // One name means one resource.
				items = append(items, found...)
			}
		}
		if len(items) == before {
			missing[entry] = true
		}
	}
	s.Set(items, s.options)
	s.published.Notify()
	if slices.ContainsFunc(s.servers, s.isPending) {
		return
	}
	for _, entry := range s.entries {
		if missing[entry] && !s.missing[entry] {
			const format = "%s adds nothing to the selection; 'mcpview pack --from' says if it cannot be found"
			s.notifier.Warn(fmt.Errorf(format, secrets.Masked(entry.URI)))
		}
	}
	s.missing = missing
}

func (s *Saved) isPending(server *savedServer) bool { return server.version != s.version }

// await takes in any edit, and waits until no server is pending or isEnough holds. It waits for a slow server only so
// long, and then only if there is something else to serve.
func (s *Saved) await(ctx context.Context, limit time.Duration, isEnough func(*table) bool) {
	s.refresh()
	for {
		s.mu.Lock()
		t, _ := s.current()
		isDone := len(s.entries) == 0 || !slices.ContainsFunc(s.servers, s.isPending) || isEnough(t)
		published, deadline := s.published.Next(), s.editedAt.Add(limit)
		s.mu.Unlock()
		if len(t.entries) == 0 {
			deadline = time.Time{}
		}
		if isDone || !awaitChange(ctx, published, deadline) {
			return
		}
	}
}

func (s *Saved) awaitURI(ctx context.Context, uri string) {
	s.await(ctx, readWait, func(t *table) bool {
		src := t.find(uri)
		return src != nil && !slices.ContainsFunc(s.servers, func(server *savedServer) bool {
			return server.conn == src.server() && s.isPending(server)
		})
	})
}

// List implements embeddedserver.Provider.
func (s *Saved) List(ctx context.Context, cursor string) ([]resource.Resource, string, error) {
	s.await(ctx, listWait, func(*table) bool { return false })
	entries, next, err := s.Selection.List(ctx, cursor)
	if err == nil && next == "" {
		err = s.problems()
	}
	return entries, next, err
}

// problems are the gaps in the listing, in words for a client.
func (s *Saved) problems() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var problems []error
	if slices.ContainsFunc(s.files, func(file *SelectionFile) bool { return file.err != nil }) {
		problems = append(problems, errors.New("the selection cannot be read"))
	}
	for _, server := range s.servers {
		if s.isPending(server) {
			problems = append(problems, stillStarting(server.conn))
		} else if server.err != nil {
			problems = append(problems, listingProblem(server.conn, server.err))
		}
	}
	return errors.Join(problems...)
}

// Read implements embeddedserver.Provider.
func (s *Saved) Read(ctx context.Context, uri string) (embeddedserver.Content, error) {
	s.awaitURI(ctx, uri)
	return s.Selection.Read(ctx, uri)
}

// Watch implements embeddedserver.Watcher.
func (s *Saved) Watch(ctx context.Context, uri string) embeddedserver.Watch {
	return s.followers.watch(ctx, uri, s.notifier, func(ctx context.Context, f *follower) {
		s.awaitURI(ctx, uri)
		s.follow(ctx, f)
	})
}
