// Package catalog arranges what servers list into a tree, keeps it current, and filters it.
//
// A Tree collects one listing and belongs to one goroutine. Lay turns trees into
// a Layout, which never changes, so that the screen and the filter can share it.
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
	sorting []labelled // reused from folder to folder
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
	}
}

// Put is Add for one resource.
func (t *Tree) Put(listed *resource.Resource) {
	if prefix := folderOf(listed.URI); prefix != t.recent.prefix {
		t.recent = t.folder(prefix)
	}
	home := t.recent
	home.leaves = append(home.leaves, listed)
	home.unsorted = true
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

// namedBy returns the child of home that uri names, with or without a closing slash.
func (t *Tree) namedBy(home *folder, uri string) *folder {
	if len(home.children) == 0 {
		return nil
	}
	if named := t.folders[uri]; named != nil && named.parent == home {
		return named
	}
	if named := t.folders[uri+"/"]; named != nil && named.parent == home {
		return named
	}
	return nil
}

// sort orders a folder, drops repeated entries, and hands each child the resource that names it.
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

// borrow adds those of guests that the listing lacks, until giveBack is called.
func (t *Tree) borrow(guests []*resource.Resource) (unlisted map[*resource.Resource]bool, giveBack func()) {
	wanted, homes := map[string]*resource.Resource{}, map[*folder]bool{}
	for _, guest := range guests {
		wanted[guest.URI] = guest
		homes[t.folder(folderOf(guest.URI))] = true
	}
	for home := range homes {
		for _, leaf := range home.leaves {
			delete(wanted, leaf.URI)
		}
		for _, child := range home.children {
			if child.self != nil {
				delete(wanted, child.self.URI)
			}
		}
	}
	unlisted = map[*resource.Resource]bool{}
	for _, guest := range wanted {
		unlisted[guest] = true
		t.Put(guest)
	}
	return unlisted, func() {
		t.count -= len(unlisted)
		for home := range homes {
			home.leaves = slices.DeleteFunc(home.leaves, func(leaf *resource.Resource) bool { return unlisted[leaf] })
			for _, child := range home.children {
				if unlisted[child.self] {
					child.self = nil
				}
			}
		}
		for home := range homes {
			t.prune(home)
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
