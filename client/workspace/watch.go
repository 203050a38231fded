package workspace

import (
	"context"
	"errors"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/catalog"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
)

// Watch is something to follow on one server: some resources, or else all that folders and globs cover.
type Watch struct {
	Conn *client.Conn
	// URIs are the resources that were named singly. If there are none, Covers decides.
	URIs    []string
	chooser *chooser
}

// Covers reports whether a watch without URIs is about a resource, which need not exist yet.
func (w Watch) Covers(uri string) bool { return !w.chooser.taken[uri] && w.chooser.covers(uri) }

// Events yields the changes, and the state of the connection.
func (w Watch) Events(ctx context.Context) iter.Seq[resource.Event] {
	if len(w.URIs) > 0 {
		return w.Conn.Watch(ctx, w.URIs...)
	}
	return func(yield func(resource.Event) bool) {
		var subscribed sync.WaitGroup
		defer subscribed.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		// A watch of the whole server subscribes only to the served folder, but hears what any subscription brings.
		for _, uri := range w.chooser.localURIs {
			if strings.HasSuffix(uri, "/") && !strings.HasPrefix(uri, w.chooser.root.Prefix) {
				subscribed.Go(func() {
					defer crash.Guard()
					for range w.Conn.Watch(ctx, strings.TrimSuffix(uri, "/")) {
					}
				})
			}
		}
		for event := range w.Conn.Watch(ctx) {
			if (event.URI == "" || w.Covers(event.URI)) && !yield(event) {
				return
			}
		}
	}
}

// Watches says what to follow for a selection. A name need not exist yet, and Where is not applied. With an error it
// still returns the other watches.
func (w *Workspace) Watches(ctx context.Context, selection Selection) ([]Watch, error) {
	c := w.newChoice(ctx, selection)
	for _, n := range c.names {
		isPlainURI := isURI(n.text) && !strings.Contains(n.text, "*")
		if isPlainURI && n.only == nil || mayBeURI(n.text) && len(c.conns) == 1 && c.choosers[0].isOpaque(ctx, n) {
			c.watchURI(ctx, n)
		}
	}
	c.assign()
	for _, s := range c.choosers {
		if len(s.unsettled) == 0 {
			continue
		}
		for page, err := range s.listWhole(ctx, allResources) {
			s.appendCovered(nil, page)
			s.isPartial = s.isPartial || err != nil
			c.failures = append(c.failures, err)
		}
	}
	for _, n := range c.names {
		if !isFound(n, c.choosers) && n.refusal == nil {
			c.watchMissing(n)
		}
	}
	var watches []Watch
	for _, s := range c.choosers {
		var uris []string
		for _, match := range s.single {
			uris = append(uris, match.Resource.URI)
		}
		if uris != nil {
			watches = append(watches, Watch{s.conn, uris, s})
		}
		if s.takesMany() {
			watches = append(watches, Watch{s.conn, nil, s})
		}
		s.hasChosen = true
	}
	return watches, errors.Join(c.finish(ctx)...)
}

// isOpaque reports whether a word such as notes:today is a URI that the server can read.
func (s *chooser) isOpaque(ctx context.Context, n *name) bool {
	if s.files != nil {
		return false
	}
	_, err := s.conn.Read(ctx, n.text)
	return err == nil
}

// watchURI gives a URI to the server that has it.
func (c *choice) watchURI(ctx context.Context, n *name) {
	at := 0
	if len(c.conns) != 1 {
		read := c.workspace.readFirst(ctx, c.conns, n.text)
		if read.Err != nil {
			c.fail(n, read.Err)
			return
		}
		at = slices.Index(c.conns, read.Conn)
	}
	c.choosers[at].watchSingle(n, n.text)
}

// watchMissing takes a name for what it will be once it exists.
func (c *choice) watchMissing(n *name) {
	if catalog.HasGlobSyntax(n.text) {
		_, err := catalog.CompileGlob(n.text)
		n.isAnswered = err == nil
		return
	}
	at := slices.IndexFunc(c.choosers, n.asks)
	if at < 0 {
		return
	}
	s := c.choosers[at]
	if s.files == nil {
		maps.DeleteFunc(s.folders, func(_ string, owner *name) bool { return owner == n })
		s.watchSingle(n, s.guessesFor(n.text)[0])
		return
	}
	if rel, isInside := catalog.Beneath(s.root.Folder, absolute(s.root.Folder, n.text)); isInside {
		s.watchSingle(n, s.root.Prefix+resource.EscapePath(filepath.ToSlash(rel)))
	}
}

func (s *chooser) watchSingle(n *name, uri string) {
	entry := resource.Unlisted(uri)
	s.takeSingle(n, spelling{}, &entry)
	n.isAnswered, s.localURIs = true, append(s.localURIs, uri)
}
