package files

import "github.com/fsnotify/fsnotify"

// LoseEvents runs change unseen, and then reports an overflow as the system would.
func (p *Provider) LoseEvents(change func()) {
	r := p.roots[0]
	r.mu.Lock()
	watcher := r.watches.watcher
	for _, path := range watcher.WatchList() {
		_ = watcher.Remove(path)
	}
	r.mu.Unlock()
	change()
	watcher.Errors <- fsnotify.ErrEventOverflow
}
