package files

import (
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Some changes cause no event: a folder or link above the root is swapped, git's files outside the watched folders
// are edited, a file is written through another hard link or a memory map, or the file system is remote.
// A check looks for these. Each does a small, fixed amount of work, and the next goes on where it stopped.
const (
	checkInterval = time.Second
	// newestChecked subscriptions are looked at every time, since a screen shows what it subscribed to last.
	newestChecked = 4
	// subscriptionsPerCheck is how many of the others are. Each bytesPerSubscription that are read count as one more.
	subscriptionsPerCheck, bytesPerSubscription = 32, 32 << 10
	repositoriesPerCheck                        = 8
	entriesPerCheck                             = 128
	// maxHashed is the size of the largest subscribed file whose bytes are compared.
	maxHashed = 1 << 20
)

var hashSeed = maphash.MakeSeed()

// fileState is what a check compares of a subscribed file. The zero value is a file that is missing or not served.
type fileState struct {
	stamp
	// hash is needed because a write through a memory map may leave the stamp as it was.
	hash uint64
}

// check returns the paths that have changed without an event, and the time until the next check.
func (r *root) check() (changes map[string]change, wait time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	started := time.Now()
	r.followSurroundings()
	changes = map[string]change{}
	r.checkEntries(changes)
	if r.watches.perFile {
		r.checkBesideDanglingLinks("", r.top.folder, changes)
	}
	r.checkSubscriptions(changes)
	return changes, max(checkInterval, pauseFactor*time.Since(started))
}

// followSurroundings brings the index up to date with where the root is, and with git's settings and index.
func (r *root) followSurroundings() {
	r.refresh(0)
	if r.top.folder == nil || !r.live {
		return
	}
	info, err := os.Stat(r.realPath())
	if r.realPath() != r.topPath || (err == nil) != (r.topInfo != nil) || err == nil && !os.SameFile(info, r.topInfo) {
		r.apply(map[string]change{"": replaced})
		return
	}
	changes := map[string]change{}
	r.checkRules("", changes)
	checked := 0
	for rel := range r.repositoryTops { // in random order, so each gets its turn
		r.checkRules(rel, changes)
		checked++
		if checked == repositoriesPerCheck {
			break
		}
	}
	if len(changes) > 0 {
		r.apply(changes)
	}
}

// checkRules looks for changes to the ignore rules of a folder, and to what its repository tracks.
func (r *root) checkRules(rel string, changes map[string]change) {
	_, n := r.indexed(rel)
	if n == nil || n.folder == nil || n.folder.err != nil {
		delete(r.repositoryTops, rel)
		return
	}
	ignoreRules := r.rulesAt(rel)
	if ignoreRules != n.folder.rules {
		changes[rel] = maybeChanged
	}
	if ignoreRules == nil || ignoreRules.repository == nil {
		return
	}
	for _, path := range ignoreRules.repository.TakeChanges() {
		if file, inside := ignoreRules.relOf(strings.TrimSuffix(path, "/")); inside && filepath.IsLocal(file) {
			changes[r.firstUnopened(file)] = maybeChanged
		}
	}
}

// firstUnopened returns the first folder on the way to rel that the index has not read, or else rel.
func (r *root) firstUnopened(rel string) string {
	parentRel, _ := split(rel)
	_, at := r.deepestFolder(parentRel, false)
	name, _, _ := strings.Cut(strings.TrimPrefix(rel[len(at):], "/"), "/")
	return join(at, name)
}

// checkSubscriptions compares the newest subscribed files with the disk, and some of the others in turn.
func (r *root) checkSubscriptions(changes map[string]change) {
	r.subscriptions = slices.DeleteFunc(r.subscriptions, (*subscription).ended)
	older := max(len(r.subscriptions)-newestChecked, 0)
	for _, s := range r.subscriptions[older:] {
		r.checkSubscription(s, changes)
	}
	for checked, cost := 0, int64(0); checked < older && cost < subscriptionsPerCheck; checked++ {
		r.lastChecked = (r.lastChecked + 1) % older
		s := r.subscriptions[r.lastChecked]
		r.checkSubscription(s, changes)
		cost += 1 + min(s.state.size, maxHashed)/bytesPerSubscription
	}
}

func (r *root) checkSubscription(s *subscription, changes map[string]change) {
	if !r.updateState(s) {
		return
	}
	if s.target == s.rel || s.requested == s.rel {
		changes[r.firstUnopened(s.rel)] = contentWritten
	} else {
		// A link to a folder on the way leads elsewhere now, and the index knows nothing of that.
		r.notifier.Updated(r.uriOf(s.rel))
	}
}

// updateState reads the state of a subscribed file, and reports whether it has changed.
func (r *root) updateState(s *subscription) bool {
	was := s.state
	s.state = fileState{}
	info, err := os.Stat(r.pathOf(s.requested))
	if err != nil || !info.Mode().IsRegular() || r.isUnlisted(info) {
		return was != s.state
	}
	if stampOf(info) != was.stamp || !os.SameFile(info, s.file) {
		s.file = info
		s.target, err = r.resolve(s.requested)
	}
	if err == nil {
		s.state = fileState{stampOf(info), r.hashOf(s.target, info)}
	}
	return was != s.state
}

// hashOf returns 0 for a file that is large or cannot be read. It also leaves alone one that claims
// to be empty: some of those, under /proc, block a reader or give their content only once.
func (r *root) hashOf(rel string, info fs.FileInfo) uint64 {
	if info.Size() == 0 || info.Size() > maxHashed {
		return 0
	}
	confined, name, err := r.confine(rel)
	if err != nil {
		return 0
	}
	defer confined.Close()
	data, err := readRegular(confined, name, info, maxHashed)
	if err != nil {
		return 0
	}
	return maphash.Bytes(hashSeed, data)
}

// checkEntries compares the next few files and folders of the index with the disk.
func (r *root) checkEntries(changes map[string]change) {
	if len(r.unchecked) == 0 {
		r.unchecked = []folderPosition{{}}
	}
	for budget := entriesPerCheck; budget > 0 && len(r.unchecked) > 0; budget-- {
		last := len(r.unchecked) - 1
		at := r.unchecked[last]
		r.unchecked = r.unchecked[:last]
		_, n := r.indexed(at.rel)
		if n == nil || n.folder == nil || n.folder.watch != watched { // a polled folder has its own checks
			continue
		}
		if at.next == 0 {
			r.checkNames(at.rel, n.folder, changes)
		}
		if at.next >= len(n.folder.children) {
			continue
		}
		r.unchecked = append(r.unchecked, folderPosition{at.rel, at.next + 1})
		child := n.folder.children[at.next]
		rel := join(at.rel, child.name)
		if child.folder != nil {
			r.unchecked = append(r.unchecked, folderPosition{rel: rel})
		} else if child.kind != folderKind {
			r.checkStamp(rel, child, changes)
		}
	}
}

// checkStamp compares a file of the index with the disk, if it is served.
func (r *root) checkStamp(rel string, n *node, changes map[string]change) {
	if n.state != served {
		return
	}
	if info, err := os.Stat(r.pathOf(rel)); err != nil || stampOf(info) != n.stamp {
		changes[rel] = maybeChanged
	}
}

// folderPosition is a folder of the index, and the number of its next child.
type folderPosition struct {
	rel  string
	next int
}

// checkNames looks for entries that came or went, if the folder's time of modification says that there may be some.
func (r *root) checkNames(rel string, f *folder, changes map[string]change) {
	info, err := os.Stat(r.pathOf(rel))
	if err != nil || stampOf(info) == f.checked {
		return
	}
	entries, err := os.ReadDir(r.pathOf(rel))
	if err != nil {
		return
	}
	f.checked = stampOf(info)
	missing := make(map[string]bool, len(f.children))
	for _, child := range f.children {
		missing[child.name] = true
	}
	for _, entry := range entries {
		if !missing[entry.Name()] && newNode(entry.Name(), entry.Type()) != nil {
			changes[join(rel, entry.Name())] = maybeChanged
		}
		delete(missing, entry.Name())
	}
	for name := range missing {
		changes[join(rel, name)] = maybeChanged
	}
}
