package workspace

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// The limits of a walk through directories. A server can make up new ones without end, as a link to a parent does.
const (
	maxDirectoryDepth = 32
	maxDirectories    = 10_000
	maxChildren       = 1_000_000
)

// directoriesAtOnce is how many directories are read side by side.
const directoriesAtOnce = 8

// allResources lists a server, and then what only resources/directory/read lists, level by level.
func allResources(ctx context.Context, conn *client.Conn, isEnough func() bool) listing {
	return func(yield func([]resource.Resource, error) bool) {
		walk := &directoryWalk{conn: conn, seen: map[string]bool{}}
		for page, err := range conn.Resources(ctx) {
			if conn.Status().Offers.Directories {
				page = walk.keepNew(page)
			}
			if !yield(page, err) {
				return
			}
		}
		if isEnough() {
			return
		}
		for page, err := range walk.children(ctx) {
			if !yield(page, err) || isEnough() {
				return
			}
		}
	}
}

type directoryWalk struct {
	conn *client.Conn
	// seen has every URI so far. It keeps a resource from coming twice, and a loop from being followed.
	seen map[string]bool
	// unread has the directories of the next level.
	unread []string
}

// keepNew returns the entries that have not been seen, and queues the directories among them.
func (w *directoryWalk) keepNew(page []resource.Resource) []resource.Resource {
	kept := make([]resource.Resource, 0, len(page))
	for _, entry := range page {
		if w.seen[entry.URI] {
			continue
		}
		w.seen[entry.URI] = true
		kept = append(kept, entry)
		if entry.IsDirectory() {
			w.unread = append(w.unread, entry.URI)
		}
	}
	return kept
}

// children yields what is new in each directory. One that cannot be read is an error, and the walk goes on.
func (w *directoryWalk) children(ctx context.Context) listing {
	return func(yield func([]resource.Resource, error) bool) {
		// A server that lists all its directories anyway has not made them up, so they do not count.
		directoriesLeft, mostSeen := maxDirectories+len(w.unread), maxChildren+len(w.seen)
		for depth := 0; len(w.unread) > 0; depth++ {
			if depth == maxDirectoryDepth {
				yield(nil, w.stoppedAt(maxDirectoryDepth, "nested folder"))
				return
			}
			level := w.unread
			w.unread = nil
			for read := range ordered.Map(ctx, directoriesAtOnce, slices.Values(level), w.readDirectory) {
				switch {
				case directoriesLeft == 0:
					yield(nil, w.stoppedAt(maxDirectories, "folder"))
					return
				case len(w.seen) > mostSeen:
					yield(nil, w.stoppedAt(maxChildren, "unlisted resource"))
					return
				}
				directoriesLeft--
				// A server that lacks the method would give the same error for every directory.
				lacksMethod := resource.HasCode(read.err, resource.CodeMethodNotFound)
				if !yield(w.keepNew(read.children), read.err) || lacksMethod {
					return
				}
			}
		}
	}
}

func (w *directoryWalk) stoppedAt(limit int, noun string) error {
	return fmt.Errorf("%s: %w: it stopped after %s", w.conn.Name(), resource.ErrIncomplete, content.Count(limit, noun))
}

type directoryResult struct {
	children []resource.Resource
	err      error
}

func (w *directoryWalk) readDirectory(ctx context.Context, uri string) (result directoryResult) {
	for page, err := range w.conn.Directory(ctx, uri) {
		result.children, result.err = append(result.children, page...), err
		if len(result.children) > maxChildren {
			result.err = w.stoppedAt(maxChildren, "unlisted resource")
			break
		}
	}
	return result
}

// ListServer yields all the resources of a server, which need not be in a workspace, and then those that only its
// directories list. It goes on after an error.
func ListServer(ctx context.Context, conn *client.Conn) iter.Seq2[[]resource.Resource, error] {
	return allResources(ctx, conn, func() bool { return false })
}

// Children returns what only the directories among a server's listed resources list. It goes on after an error.
func Children(ctx context.Context, conn *client.Conn, listed []resource.Resource) (all []resource.Resource, _ error) {
	if !conn.Status().Offers.Directories {
		return nil, nil
	}
	walk := &directoryWalk{conn: conn, seen: map[string]bool{}}
	walk.keepNew(listed)
	var failures []error
	for page, err := range walk.children(ctx) {
		all, failures = append(all, page...), append(failures, err)
	}
	return all, errors.Join(failures...)
}
