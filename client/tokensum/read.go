package tokensum

import (
	"context"
	"iter"
	"runtime"
	"slices"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/ordered"
)

// externalReads is how many reads an external server is sent at once.
const externalReads = 16

// Result is the count of one resource. If Err is set, the Sum says that it failed.
type Result struct {
	Entry *resource.Resource
	Sum
	Err error
}

// IsLocal reports whether a server's reads cost nothing, so that the user need not be asked.
func IsLocal(conn *client.Conn) bool { return conn.Target().Embedded != nil }

// Read reads and counts each of a server's resources once, and yields the results in order. It keeps no content.
func Read(ctx context.Context, conn *client.Conn, entries []*resource.Resource) iter.Seq[Result] {
	return read(ctx, conn, entries, 4*runtime.GOMAXPROCS(0))
}

func read(ctx context.Context, conn *client.Conn, entries []*resource.Resource, localReads int) iter.Seq[Result] {
	atOnce := externalReads
	if IsLocal(conn) {
		atOnce = localReads
	}
	return ordered.Map(ctx, atOnce, slices.Values(entries), func(ctx context.Context, entry *resource.Resource) Result {
		cost, err := count(ctx, conn, entry)
		if err != nil {
			return Result{Entry: entry, Sum: Sum{Failed: 1}, Err: err}
		}
		return Result{Entry: entry, Sum: Sum{Tokens: cost.Tokens, Estimated: cost.Estimated, Counted: 1}}
	})
}

func count(ctx context.Context, conn *client.Conn, entry *resource.Resource) (bundle.Cost, error) {
	read, err := conn.ReadContent(ctx, entry.URI)
	if err != nil {
		return bundle.Cost{}, err
	}
	return bundle.Count(ctx, bundle.Item{Conn: conn, Resource: *entry}, read.Reading)
}
