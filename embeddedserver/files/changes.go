package files

import (
	"context"
	"sync"

	"github.com/mcpview/mcpview/client/support/signal"
)

// Changes reports which served files change, to a program that wants no server. It is safe for concurrent use.
type Changes struct {
	provider *Provider
	warn     func(error)
	arrived  signal.Signal

	mu    sync.Mutex
	paths map[string]bool
}

// NewChanges takes what New does. It looks at nothing inside the folders. warn is told if they must be polled.
func NewChanges(options Options, warn func(error), paths ...string) (*Changes, error) {
	provider, err := New(options, paths...)
	if err != nil {
		return nil, err
	}
	c := &Changes{provider: provider, warn: warn, arrived: signal.New(), paths: map[string]bool{}}
	provider.Attach(changesNotifier{c})
	return c, nil
}

// Start returns once no change can be missed. Watching ends with ctx.
func (c *Changes) Start(ctx context.Context) {
	for _, r := range c.provider.roots {
		r.subscribe(ctx, "", "", true)
	}
	context.AfterFunc(ctx, func() { _ = c.provider.Close() }) // It never fails.
}

// Next waits for files to be written, created or deleted, and returns the absolute paths of all that have been since
// it was last called. It returns none when ctx ends.
func (c *Changes) Next(ctx context.Context) (paths []string) {
	for len(paths) == 0 {
		select {
		case <-ctx.Done():
			return nil
		case <-c.arrived:
		}
		c.mu.Lock()
		for path := range c.paths {
			paths = append(paths, path)
		}
		clear(c.paths)
		c.mu.Unlock()
	}
	return paths
}

// changesNotifier is the side of a Changes that its provider sees.
type changesNotifier struct{ changes *Changes }

func (n changesNotifier) Updated(uris ...string) {
	n.changes.mu.Lock()
	defer n.changes.mu.Unlock()
	for _, uri := range uris {
		if at, err := parseURI(uri); err == nil {
			n.changes.paths[at.path] = true
		}
	}
	n.changes.arrived.Notify()
}

func (changesNotifier) ListChanged()     {}
func (changesNotifier) EntriesChanged()  {}
func (n changesNotifier) Warn(err error) { n.changes.warn(err) }
