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

	"github.com/mcpview/mcpview/client/crash"
)

const (
	// settleTime lets the steps of one save arrive together.
	settleTime = 8 * time.Millisecond
	// returnTime is how long a file may be away: some editors move it aside before they write it.
	returnTime = 40 * time.Millisecond
	// descriptorLimit is the default WatchLimit outside Linux: macOS holds a descriptor for
	// every watched file, and Windows a handle and a buffer for every folder.
	descriptorLimit = 2000
)

type watchState uint8

const (
	unwatched watchState = iota // not live, or not readable
	watched
	polled // there was no watch to be had
)

// watches are a root's share of the system's notifications.
type watches struct {
	watcher     *fsnotify.Watcher
	err         error // why there is no watcher
	stop, done  chan struct{}
	limit, used int
	perFile     bool
}

func newWatches(limit int) watches {
	kqueue := runtime.GOOS != "linux" && runtime.GOOS != "windows"
	if runtime.GOOS != "linux" && limit == 0 {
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
		w.watcher, w.err = fsnotify.NewWatcher()
		go r.follow(w.watcher)
	}
	var err error
	f.watchPath = r.pathOf(rel)
	f.cost, err = w.add(f.watchPath)
	switch {
	case err == nil:
		f.watch = watched
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENOTDIR):
		r.wakePoller() // it waits for a missing root
	default:
		f.watch = polled
		if errors.Is(err, syscall.ENOSPC) {
			err = fmt.Errorf("%w (fs.inotify.max_user_watches)", errWatchLimit)
		}
		if !r.degraded.Swap(true) {
			r.notifier.Warn(fmt.Errorf("cannot watch all of %s, so what is subscribed there is polled: %w", r.path, err))
		}
		r.wakePoller()
	}
}

// watchNamedLink watches the target of a link that was named as a single file, which may be in any folder.
// If that fails, the checks still find its changes.
func (r *root) watchNamedLink(rel string) {
	if r.only != nil && r.watches.watcher != nil {
		_ = r.watches.watcher.Add(r.pathOf(rel))
	}
}

func (r *root) unwatchNamedLink(rel string) {
	if r.only != nil && r.watches.watcher != nil {
		_ = r.watches.watcher.Remove(r.pathOf(rel))
	}
}

// change says why a path is looked at again. The greater includes the lesser.
type change uint8

const (
	suspected change = iota + 1 // report what differs
	touched                     // a file was written; of a folder it says nothing
	replaced                    // report everything
)

// follow applies events in batches, polls when it must, and checks now and then for changes without events.
func (r *root) follow(watcher *fsnotify.Watcher) {
	defer crash.Guard()
	defer close(r.watches.done)
	var events <-chan fsnotify.Event
	var failures <-chan error
	if watcher != nil {
		events, failures = watcher.Events, watcher.Errors
	}
	dirty, away := map[string]change{}, map[string]change{}
	var settled, returned, pollDue <-chan time.Time
	checkDue := time.After(checkInterval)
	mark := func(rel string, why change) {
		dirty[rel] = max(dirty[rel], why)
		if settled == nil {
			settled = time.After(settleTime)
		}
	}
	for {
		select {
		case <-r.watches.stop:
			return
		case event := <-events:
			if rel, inside := relative(r.realPath(), event.Name); inside && event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) {
				mark(rel, replaced)
			} else if inside {
				mark(rel, touched)
			}
		case <-failures: // an overflow, above all: events were lost
			mark("", suspected)
		case <-settled:
			r.mu.Lock()
			r.setAside(dirty, away)
			r.apply(dirty)
			r.mu.Unlock()
			dirty, settled = map[string]change{}, nil
			if len(away) > 0 && returned == nil {
				returned = time.After(returnTime)
			}
		case <-returned:
			r.mu.Lock()
			r.apply(away)
			r.mu.Unlock()
			away, returned = map[string]change{}, nil
		case <-r.pollWake:
			if pollDue == nil {
				pollDue = time.After(pollInterval)
			}
		case <-pollDue:
			pollDue = r.poll()
		case <-checkDue:
			changes, wait := r.check()
			for rel, why := range changes {
				if away[rel] == 0 {
					mark(rel, why) // it is merged with its event, if one is on the way
				}
			}
			checkDue = time.After(wait)
		}
	}
}

// setAside moves the listed files that have vanished from dirty to away.
func (r *root) setAside(dirty, away map[string]change) {
	for rel, why := range dirty {
		delete(away, rel)
		if _, n := r.indexed(rel); why == replaced && n != nil && n.kind == fileKind && n.state == served && isMissing(r.pathOf(rel)) {
			away[rel] = why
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
