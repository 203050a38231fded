// Package saves turns the changes to a server's files into the moments at which to restart it.
//
// It waits until an editor or a build has finished writing, and leaves out what the server writes itself, which
// would otherwise restart it for ever. It watches nothing and restarts nothing: the caller does both.
package saves

import (
	"context"
	"iter"
	"maps"
	"os"
	"slices"
	"sync"
	"time"
)

// Changes must pause before they count as saved. The pause is as long as they have gone on, within these bounds, so
// that one save is quick and a build is waited for. Changes during a start are likely to be the rest of a build.
const (
	shortestPause, startingPause, longestPause = 120 * time.Millisecond, 600 * time.Millisecond, time.Second
	// longestWait is for changes that never pause.
	longestWait = 30 * time.Second
)

// Changes is where changes come from.
type Changes interface {
	// Next waits for changes, and returns the absolute paths. It returns none when ctx ends.
	Next(ctx context.Context) []string
}

// Event has one of its fields set.
type Event struct {
	// Saved has the files to restart for, in order.
	Saved []string
	// LeftOut is a file that changed, but seems to be the server's own. Each is reported once.
	LeftOut string
}

// Watcher finds saves. SetActivity may be called while Follow runs.
type Watcher struct {
	changes Changes
	named   []string
	// hashes are those of the files at their last save.
	hashes   map[string]uint64
	reported map[string]bool

	mu      sync.Mutex
	writers writers
}

// New returns a Watcher for servers that are about to start. named has the absolute paths that the user gave: a file
// among them counts as source, whatever its name.
func New(changes Changes, named []string) *Watcher {
	return &Watcher{
		changes: changes, named: named, hashes: map[string]uint64{}, reported: map[string]bool{},
		writers: writers{Activity: Activity{Starting: true}, launched: time.Now(), habits: map[string]*habit{}},
	}
}

// SetActivity says what the servers are doing now. It is cheap.
func (w *Watcher) SetActivity(activity Activity) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writers.setActivity(activity)
}

// burst is the changes that have yet to pause.
type burst struct {
	began, due time.Time
	// whileStarting has each changed file, and whether all its changes came while the servers started.
	whileStarting map[string]bool
}

// Follow yields events until ctx ends. Only one may run.
func (w *Watcher) Follow(ctx context.Context) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		b := burst{whileStarting: map[string]bool{}}
		for ctx.Err() == nil {
			for _, path := range w.next(ctx, &b) {
				if w.add(&b, path) || w.reported[familyOf(path)] {
					continue
				}
				w.reported[familyOf(path)] = true
				if !yield(Event{LeftOut: path}) {
					return
				}
			}
			if len(b.whileStarting) == 0 || time.Now().Before(b.due) {
				continue
			}
			if saved := w.finish(&b); len(saved) > 0 && !yield(Event{Saved: saved}) {
				return
			}
		}
	}
}

// next waits for changes, but only until the burst is due.
func (w *Watcher) next(ctx context.Context, b *burst) []string {
	if len(b.whileStarting) == 0 {
		return w.changes.Next(ctx)
	}
	ctx, cancel := context.WithDeadline(ctx, b.due)
	defer cancel()
	return w.changes.Next(ctx)
}

// add puts a change in the burst, unless it is the server's. It reports whether it did.
func (w *Watcher) add(b *burst, path string) bool {
	source := slices.Contains(w.named, path) || isSource(path)
	written := time.Now()
	if info, err := os.Stat(path); err == nil {
		written = info.ModTime()
	}
	w.mu.Lock()
	starting := w.writers.wasStarting(written)
	isServers := w.writers.isServers(path, source, starting)
	w.mu.Unlock()
	if isServers {
		return false
	}
	if len(b.whileStarting) == 0 {
		b.began = time.Now()
	}
	wasStarting, isRepeat := b.whileStarting[path]
	b.whileStarting[path] = starting && (wasStarting || !isRepeat)
	if isRepeat && !source {
		return true // A log that is not known as one yet must not hold a save back.
	}
	pause := min(max(time.Since(b.began), shortestPause), longestPause)
	if starting {
		pause = max(pause, startingPause)
	}
	b.due = time.Now().Add(min(pause, longestWait-time.Since(b.began)))
	return true
}

// finish empties the burst, and returns what was saved. A command that builds before it serves writes the same files
// at every start, so one that is no different then is left out. At other times a save needs no edit.
func (w *Watcher) finish(b *burst) (saved []string) {
	for _, path := range slices.Sorted(maps.Keys(b.whileStarting)) {
		hash := hashOf(path)
		if last, known := w.hashes[path]; !known || last != hash || !b.whileStarting[path] {
			saved = append(saved, path)
		}
		w.hashes[path] = hash
	}
	clear(b.whileStarting)
	return saved
}
