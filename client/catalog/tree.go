// Package catalog arranges what servers list into a tree, keeps it current, and filters it.
//
// A Tree collects one listing and belongs to one goroutine. Lay turns trees into
// a Layout, which never changes, so that the screen and the filter can share it. A Catalog
// does both in the background as servers list and change.
//
// The language for choosing resources is here too. A Where has globs and conditions such as size>10k, and the
// commands use it as it is. A Query, the browser's filter, adds fuzzy words to it.
package catalog

import (
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/natural"
)

// Tree holds the resources of one listing, by folder.
type Tree struct {
	top     *folder
	folders map[string]*folder
	recent  *folder // listings mostly come a folder at a time
	count   int
	start   SharedStart // of what Add was given
	sorting []labelled  // reused from folder to folder
}

type folder struct {
	prefix   string
	parent   *folder
	children []*folder
	leaves   []*resource.Resource
	// self is the resource whose URI names this folder.
	self     *resource.Resource
	unsorted bool
}

func (f *folder) label(leaf *resource.Resource) string {
	return labelOf(leaf, leaf.URI[len(f.prefix):])
}

type labelled struct {
	leaf  *resource.Resource
	label string
}

// NewTree returns an empty tree.
func NewTree() *Tree {
	top := &folder{}
	return &Tree{top: top, recent: top, folders: map[string]*folder{"": top}}
}

// Add puts a page of resources in the tree, which keeps the slice.
func (t *Tree) Add(page []resource.Resource) {
	for i := range page {
		t.Put(&page[i])
		t.start.Add(page[i].URI)
	}
}

// Put is Add for one resource.
func (t *Tree) Put(listed *resource.Resource) {
	if prefix := folderOf(listed.URI); prefix != t.recent.prefix {
		t.recent = t.folder(prefix)
	}
	parent := t.recent
	parent.leaves = append(parent.leaves, listed)
	parent.unsorted = true
	t.count++
}

func (t *Tree) folder(prefix string) *folder {
	found := t.folders[prefix]
	if found == nil {
		parent := t.folder(folderOf(prefix))
		found = &folder{prefix: prefix, parent: parent}
		parent.children, parent.unsorted = append(parent.children, found), true
		t.folders[prefix] = found
	}
	return found
}

// namedBy returns the child of parent that uri names, with or without a closing slash.
func (t *Tree) namedBy(parent *folder, uri string) *folder {
	if len(parent.children) == 0 {
		return nil
	}
	if named := t.folders[uri]; named != nil && named.parent == parent {
		return named
	}
	if named := t.folders[uri+"/"]; named != nil && named.parent == parent {
		return named
	}
	return nil
}

// sort orders a folder and drops repeated entries. A resource with a subfolder's URI becomes that folder's self.
func (t *Tree) sort(f *folder) {
	if !f.unsorted {
		return
	}
	f.unsorted = false
	slices.SortFunc(f.children, func(a, b *folder) int {
		return natural.Compare(strings.TrimSuffix(a.prefix, "/"), strings.TrimSuffix(b.prefix, "/"))
	})
	t.sorting = slices.Grow(t.sorting[:0], len(f.leaves))
	for _, leaf := range f.leaves {
		t.sorting = append(t.sorting, labelled{leaf, f.label(leaf)})
	}
	slices.SortFunc(t.sorting, func(a, b labelled) int {
		if order := natural.Compare(a.label, b.label); order != 0 {
			return order
		}
		return natural.Compare(a.leaf.URI, b.leaf.URI)
	})
	f.leaves = f.leaves[:0]
	for i, l := range t.sorting {
		switch named := t.namedBy(f, l.leaf.URI); {
		case i > 0 && l.leaf.URI == t.sorting[i-1].leaf.URI:
		case named != nil && (named.self == nil || named.self.URI == l.leaf.URI):
			named.self = l.leaf
		default:
			f.leaves = append(f.leaves, l.leaf)
		}
	}
}

// addTemporarily adds those of extras that the listing lacks, until remove is called.
func (t *Tree) addTemporarily(extras []*resource.Resource) (unlisted map[*resource.Resource]bool, remove func()) {
	wanted, parents := map[string]*resource.Resource{}, map[*folder]bool{}
	for _, extra := range extras {
		wanted[extra.URI] = extra
		parents[t.folder(folderOf(extra.URI))] = true
	}
	for parent := range parents {
		for _, leaf := range parent.leaves {
			delete(wanted, leaf.URI)
		}
		for _, child := range parent.children {
			if child.self != nil {
				delete(wanted, child.self.URI)
			}
		}
	}
	unlisted = map[*resource.Resource]bool{}
	for _, extra := range wanted {
		unlisted[extra] = true
		t.Put(extra)
	}
	return unlisted, func() {
		t.count -= len(unlisted)
		isExtra := func(leaf *resource.Resource) bool { return unlisted[leaf] }
		for parent := range parents {
			parent.leaves = slices.DeleteFunc(parent.leaves, isExtra)
			for _, child := range parent.children {
				if unlisted[child.self] {
					child.self = nil
				}
			}
		}
		for parent := range parents {
			t.prune(parent)
		}
		t.recent = t.top
	}
}

// prune removes f, and then its ancestors, while they hold nothing.
func (t *Tree) prune(f *folder) {
	for ; f.parent != nil && t.folders[f.prefix] == f && len(f.leaves)+len(f.children) == 0; f = f.parent {
		delete(t.folders, f.prefix)
		f.parent.children = slices.DeleteFunc(f.parent.children, func(child *folder) bool { return child == f })
		if f.self != nil {
			f.parent.leaves, f.parent.unsorted = append(f.parent.leaves, f.self), true
		}
	}
}
