package files

import (
	"os"
	"slices"
	"time"

	"github.com/mcpview/mcpview/embeddedserver"
)

const (
	// hugeFolder is the size on disk of a folder of some 30,000 names, which takes a noticeable time to read and sort.
	hugeFolder  = 1 << 20
	glimpseSize = 60
)

// glimpse makes a first page without reading a huge folder whole: it ends before
// that folder, or holds a few of its files out of turn. It returns nil if there is no such folder in the way.
func (r *root) glimpse() (entries []embeddedserver.Entry, next bookmark) {
	if !r.glimpses {
		return nil, next
	}
	var batch []candidate
	huge, found := r.findHuge(r.outerRules(), "", r.top, &batch)
	if !found {
		return nil, next
	}
	r.admitAll(batch)
	if entries, next.after = r.appendEntries(nil, batch); entries != nil {
		return entries, next
	}
	batch = r.sample(huge)
	for _, c := range batch {
		next.early = append(next.early, c.rel())
	}
	entries, _ = r.appendEntries(nil, batch)
	return entries, next
}

// findHuge walks as far as a first page would, and collects the files on the way.
func (r *root) findHuge(outside *rules, rel string, n *node, batch *[]candidate) (huge string, found bool) {
	if n.folder == nil {
		if info, err := os.Stat(r.pathOf(rel)); err == nil && info.Size() >= hugeFolder {
			return rel, true
		}
	}
	var f *folder
	if rel == "" {
		f = r.openTop()
	} else {
		f = r.open(outside, rel, n)
	}
	for _, child := range f.children {
		if len(*batch) >= firstPageSize || time.Since(r.expired) > firstPageTime {
			break
		}
		if childRel := join(rel, child.name); child.kind != folderKind {
			*batch = append(*batch, candidate{child, f, rel})
		} else if r.admit(f.rules, childRel, child) {
			if huge, found = r.findHuge(f.rules, childRel, child, batch); found {
				break
			}
		}
	}
	return huge, found
}

// sample returns the served files among the first that the system names. They stay out of the index.
func (r *root) sample(rel string) (served []candidate) {
	file, err := os.Open(r.pathOf(rel))
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(glimpseSize)
	f := &folder{rules: r.rulesAt(rel)}
	for _, entry := range entries {
		if n := newNode(entry.Name(), entry.Type()); n != nil && n.kind == fileKind && r.admit(f.rules, join(rel, n.name), n) {
			served = append(served, candidate{n, f, rel})
		}
	}
	slices.SortFunc(served, func(a, b candidate) int { return compareNodes(a.node, b.node) })
	return served
}
