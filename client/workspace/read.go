package workspace

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// readAhead is how many reads run or wait for their turn at once.
const readAhead = 7

// ReadResult is the content of one URI and the server that gave it, or else an error.
type ReadResult struct {
	URI     string
	Conn    *client.Conn
	Reading *resource.Reading
	Err     error
}

// ReadFrom reads each URI from the first of the servers that has it, and yields the results in order. The reads
// overlap, so that a server's latency is not paid for each.
func (w *Workspace) ReadFrom(ctx context.Context, conns []*client.Conn, uris []string) iter.Seq[ReadResult] {
	return ordered.Map(ctx, readAhead, slices.Values(uris), func(ctx context.Context, uri string) ReadResult {
		return w.readFirst(ctx, conns, uri)
	})
}

func (w *Workspace) readFirst(ctx context.Context, conns []*client.Conn, uri string) ReadResult {
	var failures []error
	for _, conn := range conns {
		if len(conns) > 1 && !w.Reachable(ctx, conn) {
			continue
		}
		reading, err := conn.Read(ctx, uri)
		if err == nil {
			return ReadResult{URI: uri, Conn: conn, Reading: reading}
		}
		failures = append(failures, err)
	}
	if len(failures) == 0 {
		return ReadResult{URI: uri, Err: fmt.Errorf("%s: no server could be reached", uri)}
	}
	return ReadResult{URI: uri, Err: errors.Join(failures...)}
}

// Entries looks up the listing's entries of some URIs. It lists each server at most once, when it is first asked
// about, and only until all the URIs are found. It is not safe for concurrent use.
type Entries struct {
	wanted map[string]bool
	found  map[*client.Conn]map[string]resource.Resource
}

// NewEntries prepares to look up these URIs.
func NewEntries(uris []string) *Entries {
	entries := &Entries{wanted: map[string]bool{}, found: map[*client.Conn]map[string]resource.Resource{}}
	for _, uri := range uris {
		entries.wanted[uri] = true
	}
	return entries
}

// Get returns a server's entry for a URI. If it has none, the entry holds only the URI. The error of a listing comes
// once, with whatever was found.
func (e *Entries) Get(
	ctx context.Context, conn *client.Conn, uri string,
) (entry resource.Resource, isListed bool, err error) {
	if e.found[conn] == nil {
		e.found[conn], err = e.list(ctx, conn)
	}
	if entry, ok := e.found[conn][uri]; ok {
		return entry, true, err
	}
	return resource.Unlisted(uri), false, err
}

func (e *Entries) list(ctx context.Context, conn *client.Conn) (map[string]resource.Resource, error) {
	found := map[string]resource.Resource{}
	hasAll := func() bool { return len(found) == len(e.wanted) }
	var failures []error
	for page, err := range allResources(ctx, conn, hasAll) {
		for i := range page {
			if e.wanted[page[i].URI] {
				found[page[i].URI] = page[i]
			}
		}
		if hasAll() {
			return found, nil
		}
		failures = append(failures, err)
	}
	return found, errors.Join(failures...)
}
