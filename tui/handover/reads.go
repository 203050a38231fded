package handover

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/embeddedserver"
	"github.com/mcpview/mcpview/tui/feed"
	"github.com/mcpview/mcpview/tui/paint"
)

const (
	// maxReads is how many reads are kept. The totals count all.
	maxReads = 500
	// longestText is how many bytes are kept of what a client chose.
	longestText = 500
)

// read is a row of the list.
type read struct {
	at           time.Time
	client, name string
	tokens       int
	// failure is empty if the client got the content.
	failure string
}

// readList is the reads at one moment.
type readList struct {
	// newest starts with the last read.
	newest        []read
	count, tokens int
}

// readLog takes reads from the server's goroutines, and never makes them wait for the screen.
type readLog struct {
	mu sync.Mutex
	readList
	changed signal.Signal
}

func newReadLog() *readLog { return &readLog{changed: signal.New()} }

// add records an access to the item of a name, which is empty for a URI that is not served.
func (l *readLog) add(access embeddedserver.Access, name string) {
	added := read{
		at: access.Time, client: brief(access.Client), tokens: access.Tokens,
		name: secrets.Masked(brief(cmp.Or(name, access.URI))),
	}
	if access.Err != nil {
		added.failure = secrets.Masked(brief(access.Err.Error()))
		if errors.Is(access.Err, resource.ErrNotFound) {
			added.failure = "not served"
		}
	}
	l.mu.Lock()
	l.newest = slices.Insert(l.newest[:min(len(l.newest), maxReads-1)], 0, added)
	l.count, l.tokens = l.count+1, l.tokens+added.tokens
	l.mu.Unlock()
	l.changed.Notify()
}

// brief is a copy, so that a row does not keep a whole request in memory.
func brief(text string) string {
	return strings.Clone(paint.OneLine(text[:min(len(text), longestText)]))
}

// follow yields the list after each change. A slow reader gets the newest.
func (l *readLog) follow(ctx context.Context) iter.Seq[readList] {
	return func(yield func(readList) bool) {
		for range feed.Receive(ctx, l.changed) {
			l.mu.Lock()
			list := readList{slices.Clone(l.newest), l.count, l.tokens}
			l.mu.Unlock()
			if !yield(list) {
				return
			}
		}
	}
}
