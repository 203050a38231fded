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
	parent, at := r.deepestFolder(parentRel, false)
	if parent == nil || at != parentRel {
		return nil, nil
	}
	_, n = parent.find(name)
	return parent, n
}

// apply brings the dirty paths of the index up to date and announces the difference.
func (r *root) apply(dirty map[string]change) {
	r.addAffected(dirty)
	before, after, written := stamps{}, stamps{}, map[string]bool{}

	// Remove all old watches before adding any: the system gives a renamed folder the watch that it already has.
	var toReindex []string
	removedFolder, credentialsChanged := false, false
	for _, rel := range slices.Sorted(maps.Keys(dirty)) {
		parent, n := r.indexed(rel)
		if parent == nil && n == nil {
			continue
		}
		// A write to a folder itself matters only if it may have made the folder readable.
		isReadableFolder := n != nil && n.kind == folderKind && (n.folder == nil || n.folder.err == nil)
		if isReadableFolder && dirty[rel] == contentWritten {
			continue
		}
		toReindex = append(toReindex, rel)
		if n == nil {
			continue
		}
		removedFolder = removedFolder || n.folder != nil
		credentialsChanged = credentialsChanged || n.state == credential
		r.unindex(rel, n, before)
		if parent == nil {
			r.top = &node{state: served}
		} else {
			i, _ := parent.find(n.name)
			parent.children = slices.Delete(parent.children, i, i+1)
		}
	}
	for _, rel := range toReindex {
		r.reindex(rel, func(file string, now stamp) {
			after[file] = now
			written[file] = dirty[rel] != maybeChanged
		})
		if _, n := r.indexed(rel); n != nil && n.state == credential {
			credentialsChanged = true
		}
	}
	for rel, why := range dirty {
		if _, restored := after[rel]; restored && why != maybeChanged {
			written[rel] = true
		}
	}
	r.announce(before, after, written)
	if credentialsChanged && r.reportsCredentials {
		r.notifier.EntriesChanged()
	}
	if removedFolder {
		r.folderRemoved = true
		r.wakePoller()
	}
}

// addAffected adds what else the dirty paths affect: links to them, and all that a .gitignore or a .git governs.
func (r *root) addAffected(dirty map[string]change) {
	for rel := range dirty {
		folder, name := split(rel)
		changesRules := name == ignoreFile || name == gitName && dirty[rel] != contentWritten
		if changesRules && r.heedsIgnoreFiles() && dirty[folder] != replaced {
			dirty[folder] = maybeChanged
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

// unindex removes the watches and links at and beneath a node, and records its served files in seen if that is not nil.
func (r *root) unindex(rel string, n *node, seen stamps) {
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
		r.unindex(join(rel, child.name), child, seen)
	}
}

// reindex adds to the index whatever is at rel now, with all beneath it. It calls found for each served file.
func (r *root) reindex(rel string, found func(rel string, now stamp)) {
	visit := func(c candidate) bool {
		if file := c.rel(); r.inspectIndexed(c.in.rules, file, c.node) {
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
	n = newNode(name, info.Mode())
	if n == nil || !r.hasExactName(rel) {
		return
	}
	i, _ := parent.search(name, n.kind)
	parent.children = slices.Insert(parent.children, i, n)
	if n.kind != folderKind {
		visit(candidate{n, parent, parentRel})
	} else if r.inspectIndexed(parent.rules, rel, n) {
		r.walk(r.open(parent.rules, rel, n), rel, "", visit)
	}
}

// hasExactName reports whether an existing file has exactly this name. Where case is
// ignored, the old name of a file renamed from a.txt to A.txt still finds it.
func (r *root) hasExactName(rel string) bool {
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

// announce tells clients how after differs from before. A written file counts even if its stamp is the same.
func (r *root) announce(before, after stamps, written map[string]bool) {
	changed := map[string]bool{}
	addedOrRemoved, stampChanged := false, false
	for rel, now := range after {
		was, existed := before[rel]
		if !existed || was != now || written[rel] {
			changed[rel] = true
		}
		addedOrRemoved, stampChanged = addedOrRemoved || !existed, stampChanged || was != now
	}
	for rel := range before {
		if _, remains := after[rel]; !remains {
			changed[rel], addedOrRemoved = true, true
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
	if addedOrRemoved {
		r.notifier.ListChanged()
	} else if stampChanged {
		r.notifier.EntriesChanged()
	}
}

// restoreLostWatches restores watches that were lost because a folder was indexed under its
// new name before the event for its old name came, so that the two shared one watch.
func (r *root) restoreLostWatches() {
	if watchesWholeTree || !r.folderRemoved || r.watches.watcher == nil || r.top.folder == nil {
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
			lost[rel] = maybeChanged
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
	r.folderRemoved = false
}
