package files

import (
	"os"
	"slices"
	"time"

	"github.com/mcpview/mcpview/client/resource"
)

const (
	// hugeFolder is the size on disk of a folder of some 30,000 names, which takes a noticeable time to read and sort.
	hugeFolder = 1 << 20
	sampleSize = 60
)

// quickFirstPage makes a first page without reading a huge folder whole: it ends before
// that folder, or holds a few of its files out of order. It returns nil if there is no such folder in the way.
func (r *root) quickFirstPage() (entries []resource.Resource, next listPosition) {
	if !r.quickStart || r.focus != nil {
		return nil, next
	}
	var batch []candidate
	huge, found := r.findHuge(r.outerRules(), "", r.top, &batch)
	if !found {
		return nil, next
	}
	r.inspectBatch(batch)
	entries, next.after = r.appendEntries(nil, batch)
	if entries != nil {
		return entries, next
	}
	batch = r.sample(huge)
	for _, c := range batch {
		next.listedEarly = append(next.listedEarly, c.rel())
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
		if len(*batch) >= firstPageSize || time.Since(r.rereadBefore) > firstPageTime {
			break
		}
		if childRel := join(rel, child.name); child.kind != folderKind {
			*batch = append(*batch, candidate{child, f, rel})
		} else if r.inspectIndexed(f.rules, childRel, child) {
			huge, found = r.findHuge(f.rules, childRel, child, batch)
			if found {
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
	entries, _ := file.ReadDir(sampleSize)
	f := &folder{rules: r.rulesAt(rel)}
	for _, entry := range entries {
		n := newNode(entry.Name(), entry.Type())
		if n != nil && n.kind == fileKind && r.inspectIndexed(f.rules, join(rel, n.name), n) {
			served = append(served, candidate{n, f, rel})
		}
	}
	slices.SortFunc(served, func(a, b candidate) int { return compareNodes(a.node, b.node) })
	return served
}
