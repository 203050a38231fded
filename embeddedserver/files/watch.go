package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/mcpview/mcpview/client/support/crash"
)

const (
	// batchDelay lets the steps of one save arrive together.
	batchDelay = 8 * time.Millisecond
	// vanishedDelay is how long a file may be missing before it counts as deleted:
	// some editors move it aside before they write it.
	vanishedDelay = 40 * time.Millisecond
	// descriptorLimit is the default watchLimit on macOS, which holds a descriptor for every watched file.
	descriptorLimit = 2000
)

type watchState uint8

const (
	unwatched watchState = iota // not live, or not readable
	watched
	polled // there was no watch to be had
)

// watches are the system's watches that a root holds.
type watches struct {
	watcher     *systemWatcher
	err         error // why there is no watcher
	stop, done  chan struct{}
	limit, used int
	perFile     bool
}

func newWatches(limit int) watches {
	kqueue := runtime.GOOS != "linux" && runtime.GOOS != "windows"
	if kqueue && limit == 0 {
		limit = descriptorLimit
	}
	return watches{limit: limit, perFile: kqueue}
}

var errWatchLimit = errors.New("the limit on watches is reached")

func (w *watches) add(path string) (cost int, err error) {
	if w.err != nil {
		return 0, w.err
	}
	cost = 1
	if w.perFile && w.used < w.limit {
		entries, _ := os.ReadDir(path)
		cost += len(entries)
	}
	if w.limit > 0 && w.used+cost > w.limit {
		return 0, errWatchLimit
	}
	if err := w.watcher.Add(path); err != nil {
		return 0, err
	}
	w.used += cost
	return cost, nil
}

func (r *root) watchFolder(rel string, f *folder) {
	w := &r.watches
	if r.closed {
		return
	}
	if w.stop == nil {
		w.stop, w.done = make(chan struct{}), make(chan struct{})
		w.watcher, w.err = newSystemWatcher(r.only == nil)
		go r.watchLoop(w.watcher)
	}
	if watchesWholeTree && rel != "" {
		f.watch = r.top.folder.watch
		return
	}
	if rel == "" {
		// Windows identifies a folder only when it is first compared. By then another may have taken its place.
		_ = os.SameFile(r.topInfo, r.topInfo)
	}
	var err error
	f.watchPath = r.pathOf(rel)
	f.cost, err = w.add(f.watchPath)
	switch {
	case err == nil:
		f.watch = watched
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENOTDIR):
		r.wakePoller() // the poller notices when a missing root comes back
	default:
		f.watch = polled
		if errors.Is(err, syscall.ENOSPC) {
			err = fmt.Errorf("%w (fs.inotify.max_user_watches)", errWatchLimit)
		}
		if !r.somePolled.Swap(true) {
			err = fmt.Errorf("cannot watch all of %s, so what is subscribed there is polled: %w", r.path, err)
			r.notifier.Warn(err)
		}
		r.wakePoller()
	}
}

// watchNamedLink watches the target of a link that was named as a single file, which may be in any folder.
// If that fails, the checks still find its changes.
func (r *root) watchNamedLink(rel string) {
	if r.only != nil && r.watches.watcher != nil && !watchesWholeTree {
		_ = r.watches.watcher.Add(r.pathOf(rel))
	}
}

func (r *root) unwatchNamedLink(rel string) {
	if r.only != nil && r.watches.watcher != nil {
		_ = r.watches.watcher.Remove(r.pathOf(rel))
	}
}

// change says why a path is looked at again. If a path has several reasons, the highest counts.
type change uint8

const (
	maybeChanged   change = iota + 1 // report what differs
	contentWritten                   // report a file even if its stamp is the same
	replaced                         // report every file at or beneath it
)

// watchLoop applies events in batches, polls when it must, and checks now and then for changes without events.
func (r *root) watchLoop(watcher *systemWatcher) {
	defer crash.Guard()
	defer close(r.watches.done)
	var events <-chan fsnotify.Event
	var failures <-chan error
	if watcher != nil {
		events, failures = watcher.Events, watcher.Errors
	}
	dirty, vanished := map[string]change{}, map[string]change{}
	var batchDue, vanishedDue, pollDue <-chan time.Time
	checkDue := time.After(checkInterval)
	mark := func(rel string, why change) {
		dirty[rel] = max(dirty[rel], why)
		if batchDue == nil {
			batchDue = time.After(batchDelay)
		}
	}
	for {
		select {
		case <-r.watches.stop:
			return
		case event := <-events:
			rel, inside := relative(r.realPath(), event.Name)
			if inside && event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) {
				mark(rel, replaced)
			} else if inside {
				mark(rel, contentWritten)
			}
		case <-failures: // an overflow, above all: events were lost
			mark("", maybeChanged)
		case <-batchDue:
			r.mu.Lock()
			r.deferVanished(dirty, vanished)
			r.apply(dirty)
			r.mu.Unlock()
			dirty, batchDue = map[string]change{}, nil
			if len(vanished) > 0 && vanishedDue == nil {
				vanishedDue = time.After(vanishedDelay)
			}
		case <-vanishedDue:
			r.mu.Lock()
			r.apply(vanished)
			r.mu.Unlock()
			vanished, vanishedDue = map[string]change{}, nil
		case <-r.pollWake:
			if pollDue == nil {
				pollDue = time.After(pollInterval)
			}
		case <-pollDue:
			pollDue = r.poll()
		case <-checkDue:
			changes, wait := r.check()
			for rel, why := range changes {
				if vanished[rel] == 0 {
					mark(rel, why) // it is merged with its event, if one is on the way
				}
			}
			checkDue = time.After(wait)
		}
	}
}

// deferVanished moves the listed files that no longer exist from dirty to vanished, in case they come back.
func (r *root) deferVanished(dirty, vanished map[string]change) {
	for rel, why := range dirty {
		delete(vanished, rel)
		_, n := r.indexed(rel)
		if why == replaced && n != nil && n.kind == fileKind && n.state == served && isMissing(r.pathOf(rel)) {
			vanished[rel] = why
			delete(dirty, rel)
		}
	}
}

func (r *root) close() {
	r.mu.Lock()
	running := r.watches.stop != nil && !r.closed
	r.closed = true
	r.mu.Unlock()
	if !running {
		return
	}
	close(r.watches.stop)
	<-r.watches.done
	if r.watches.watcher != nil {
		r.watches.watcher.Close()
	}
}
