package files

import (
	"maps"
	"os"
	"slices"
)

// stamps are served files by rel.
type stamps map[string]stamp

// indexed returns the folder that would hold rel, if it is in the index, and the node, if there is one.
func (r *root) indexed(rel string) (parent *folder, n *node) {
	if rel == "" {
		return nil, r.top
	}
	parentRel, name := split(rel)
	parent, at := r.nearest(parentRel, false)
	if parent == nil || at != parentRel {
		return nil, nil
	}
	_, n = parent.find(name)
	return parent, n
}

// apply brings the dirty paths of the index up to date and announces the difference.
func (r *root) apply(dirty map[string]change) {
	r.widen(dirty)
	before, after, written := stamps{}, stamps{}, map[string]bool{}

	// All old watches go before any new one is added: a renamed folder is the same to the system.
	var renew []string
	movedFolder, credentialsChanged := false, false
	for _, rel := range slices.Sorted(maps.Keys(dirty)) {
		parent, n := r.indexed(rel)
		if parent == nil && n == nil {
			continue
		}
		if n != nil && n.kind == folderKind && dirty[rel] == touched && (n.folder == nil || n.folder.err == nil) {
			continue
		}
		renew = append(renew, rel)
		if n == nil {
			continue
		}
		movedFolder = movedFolder || n.folder != nil
		credentialsChanged = credentialsChanged || n.state == credential
		r.release(rel, n, before)
		if parent == nil {
			r.top = &node{state: served}
		} else {
			i, _ := parent.find(n.name)
			parent.children = slices.Delete(parent.children, i, i+1)
		}
	}
	for _, rel := range renew {
		r.restore(rel, func(file string, now stamp) {
			after[file] = now
			written[file] = dirty[rel] != suspected
		})
		if _, n := r.indexed(rel); n != nil && n.state == credential {
			credentialsChanged = true
		}
	}
	for rel, why := range dirty {
		if _, restored := after[rel]; restored && why != suspected {
			written[rel] = true
		}
	}
	r.announce(before, after, written)
	if credentialsChanged && r.reportsCredentials {
		r.notifier.EntriesChanged()
	}
	if movedFolder {
		r.moved = true
		r.wakePoller()
	}
}

// widen adds what else the dirty paths affect: links to them, and all that a .gitignore or a .git governs.
func (r *root) widen(dirty map[string]change) {
	for rel := range dirty {
		folder, name := split(rel)
		changesRules := name == ignoreFile || name == gitName && dirty[rel] != touched
		if changesRules && r.heedsIgnoreFiles() && dirty[folder] != replaced {
			dirty[folder] = suspected
		}
	}
	for link, target := range r.links {
		for at := target; at != ""; at, _ = split(at) {
			if why := dirty[at]; why == replaced || (why != 0 && at == target) {
				dirty[link] = replaced
			}
		}
	}
}

// release gives up a node's watches, and records its served files in seen if that is not nil.
func (r *root) release(rel string, n *node, seen stamps) {
	if n.kind == linkKind {
		delete(r.links, rel)
		r.unwatchNamedLink(rel)
	}
	if n.kind != folderKind && n.state == served && seen != nil {
		seen[rel] = n.stamp
	}
	if n.folder == nil {
		return
	}
	if n.folder.watch == watched {
		_ = r.watches.watcher.Remove(n.folder.watchPath) // the system drops a deleted folder's watch itself
		r.watches.used -= n.folder.cost
	}
	for _, child := range n.folder.children {
		r.release(join(rel, child.name), child, seen)
	}
}

// restore indexes whatever is at rel now, to the bottom.
func (r *root) restore(rel string, found func(rel string, now stamp)) {
	visit := func(c candidate) bool {
		if file := c.rel(); r.admit(c.in.rules, file, c.node) {
			found(file, c.stamp)
		}
		return true
	}
	if rel == "" {
		r.walk(r.openTop(), "", "", visit)
		return
	}
	parent, n := r.indexed(rel)
	info, err := os.Lstat(r.pathOf(rel))
	if parent == nil || n != nil || err != nil {
		return
	}
	parentRel, name := split(rel)
	if n = newNode(name, info.Mode()); n == nil || !r.isSpelt(rel) {
		return
	}
	i, _ := parent.search(name, n.kind)
	parent.children = slices.Insert(parent.children, i, n)
	if n.kind != folderKind {
		visit(candidate{n, parent, parentRel})
	} else if r.admit(parent.rules, rel, n) {
		r.walk(r.open(parent.rules, rel, n), rel, "", visit)
	}
}

// isSpelt reports whether an existing file has exactly this name. Where case is
// ignored, the old name of a file renamed from a.txt to A.txt still finds it.
func (r *root) isSpelt(rel string) bool {
	if !ignoresCase {
		return true
	}
	parentRel, name := split(rel)
	parent, err := os.Open(r.pathOf(parentRel))
	if err != nil {
		return false
	}
	defer parent.Close()
	names, _ := parent.Readdirnames(0)
	return slices.Contains(names, name)
}

// announce reports the difference, and the written files even if they look the same.
func (r *root) announce(before, after stamps, written map[string]bool) {
	changed := map[string]bool{}
	cameOrWent, restamped := false, false
	for rel, now := range after {
		was, existed := before[rel]
		if !existed || was != now || written[rel] {
			changed[rel] = true
		}
		cameOrWent, restamped = cameOrWent || !existed, restamped || was != now
	}
	for rel := range before {
		if _, remains := after[rel]; !remains {
			changed[rel], cameOrWent = true, true
		}
	}
	if len(changed) == 0 {
		return
	}
	for _, s := range r.subscriptions {
		if changed[s.rel] && !s.ended() {
			r.updateState(s) // or the next check would announce it again
		}
	}
	uris := make([]string, 0, len(changed))
	for rel := range changed {
		uris = append(uris, r.uriOf(rel))
	}
	slices.Sort(uris)
	r.notifier.Updated(uris...)
	if cameOrWent {
		r.notifier.ListChanged()
	} else if restamped {
		r.notifier.EntriesChanged()
	}
}

// mendWatches restores watches that were lost because a folder was indexed under its
// new name before the event for its old name came, so that the two shared one watch.
func (r *root) mendWatches() {
	if !r.moved || r.watches.watcher == nil || r.top.folder == nil {
		return
	}
	held := map[string]bool{}
	for _, path := range r.watches.watcher.WatchList() {
		held[path] = true
	}
	lost := map[string]change{}
	var check func(rel string, f *folder)
	check = func(rel string, f *folder) {
		if f.watch == watched && !held[f.watchPath] {
			lost[rel] = suspected
			return
		}
		for _, child := range f.children {
			if child.kind != folderKind {
				break
			}
			if child.folder != nil {
				check(join(rel, child.name), child.folder)
			}
		}
	}
	check("", r.top.folder)
	r.apply(lost)
	r.moved = false
}
