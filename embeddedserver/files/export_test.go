package files

import (
	"github.com/fsnotify/fsnotify"

	"github.com/mcpview/mcpview/client/resource"
)

// StopEvents removes the system's watches without the provider's knowledge.
func (p *Provider) StopEvents() {
	r := p.roots[0]
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, path := range r.watches.watcher.WatchList() {
		_ = r.watches.watcher.Remove(path)
	}
}

// LoseEvents runs change unseen, and then reports an overflow as the system would.
func (p *Provider) LoseEvents(change func()) {
	p.StopEvents()
	change()
	p.roots[0].watches.watcher.Errors <- fsnotify.ErrEventOverflow
}

// Metadata lets tests decode a file's metadata.
type Metadata = resource.FileInfo

// WithWatchLimit lets a test run out of watches.
func (o Options) WithWatchLimit(limit int) Options {
	o.watchLimit = limit
	return o
}

// WatchAsOnMacOS turns on the checks that its watches need. It must come before watching starts.
func (p *Provider) WatchAsOnMacOS() { p.roots[0].watches.perFile = true }
