package catalog

import (
	"cmp"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// Source is what one server has listed.
type Source struct {
	Name string
	Tree *Tree
	// Root is given for a server of local files. NewLayout works out that of any other.
	Root      Root
	Templates []resource.Template
	Tools     []resource.Tool
	Prompts   []resource.Prompt
	// Extra has resources to show whether or not the listing has them.
	Extra []*resource.Resource
	// Differences is empty unless the server is compared with an older one.
	Differences Differences
}

// Layout is the tree as rows, from top to bottom with nothing folded.
// With several servers each has a root row.
type Layout struct {
	Rows []Row
	// Items counts the rows that have an Entry, and Resources those that are listed resources.
	Items, Resources int

	sources []Source
	// shared is, per source, the length of the prefix that all its URIs have.
	shared []int
	// slots is an open-addressed table of row indexes plus one. At a million
	// rows a Go map takes six times the memory, for every page that arrives.
	slots []int32
}

// NewLayout arranges sources: folders first and in natural order, with chains of single folders joined.
func NewLayout(sources ...Source) *Layout {
	size := 0
	for _, s := range sources {
		size += s.Tree.count + len(s.Tree.folders) + len(s.Extra) + len(s.Differences.Resources)
		size += len(s.Templates) + len(s.Tools) + len(s.Prompts) + 4 // the server's row and its three branches
	}
	layout := &Layout{Rows: make([]Row, 0, size), shared: make([]int, len(sources))}
	b := layoutBuilder{Layout: layout, parent: -1}
	for i, source := range sources {
		b.source = uint16(i)
		if len(sources) > 1 {
			b.group(Row{Kind: Server}, "", source.Name, func() { b.server(source) })
		} else {
			b.server(source)
		}
		if !source.Root.IsFixed() {
			source.Root = source.Tree.start.Root()
		}
		source.Tree, source.Extra = nil, nil // they go on changing
		b.sources = append(b.sources, source)
	}
	b.index()
	return b.Layout
}

// layoutBuilder is a Layout being written.
type layoutBuilder struct {
	*Layout
	tree     *Tree
	unlisted map[*resource.Resource]bool
	changes  map[Key]Change
	source   uint16
	parent   int32
	depth    int32
	bytes    int64
}

func (b *layoutBuilder) server(source Source) {
	unlisted, remove := source.Tree.addTemporarily(slices.Concat(source.Extra, source.Differences.Resources))
	defer remove()
	b.tree, b.unlisted, b.changes = source.Tree, unlisted, source.Differences.Changes
	top := b.tree.top
	b.contents(top)
	if len(top.children) == 1 && len(top.leaves) == 0 && top.children[0].self == nil {
		b.shared[b.source] = len(b.endOfChain(top.children[0]).prefix)
	}
	removed := source.Differences
	branch(b, "Templates", Template, source.Templates, removed.Templates, resource.Template.AsResource)
	branch(b, "Tools", Tool, source.Tools, removed.Tools, func(t resource.Tool) resource.Resource {
		return resource.Resource{URI: t.Name, Name: t.Name, Title: t.Title, Description: t.Description, Raw: t.Raw}
	})
	branch(b, "Prompts", Prompt, source.Prompts, removed.Prompts, func(p resource.Prompt) resource.Resource {
		return resource.Resource{URI: p.Name, Name: p.Name, Title: p.Title, Description: p.Description, Raw: p.Raw}
	})
}

// branch adds the templates, tools or prompts beneath a row of their own.
func branch[T any](b *layoutBuilder, label string, kind Kind, items, removed []T, describe func(T) resource.Resource) {
	if len(items)+len(removed) == 0 {
		return
	}
	b.group(Row{Kind: Branch}, label, label, func() {
		seen := map[string]bool{}
		add := func(items []T, flags flags) {
			for i, item := range items {
				described := describe(item)
				described.Size = resource.UnknownSize
				if flags != unlisted || !seen[described.URI] {
					b.append(Row{Kind: kind, Entry: &described, at: int32(i), flags: flags})
				}
				seen[described.URI] = true
			}
		}
		add(items, 0)
		add(removed, unlisted)
	})
}

func (b *layoutBuilder) contents(f *folder) {
	b.tree.sort(f)
	for _, child := range f.children {
		row, last := Row{Kind: Folder}, b.endOfChain(child)
		if last.self != nil {
			row = b.resourceRow(last.parent, last.self, last.parent.label(last.self))
		}
		label := last.prefix[len(f.prefix):]
		if trimmed := strings.TrimSuffix(label, "/"); trimmed != "" && !strings.HasSuffix(trimmed, "/") {
			label = trimmed
		}
		b.group(row, last.prefix, Readable(label), func() { b.contents(last) })
	}
	before := ""
	for _, leaf := range f.leaves {
		label := f.label(leaf)
		row := b.resourceRow(f, leaf, label)
		if label == before {
			row.flags |= sameLabel
			b.Rows[len(b.Rows)-1].flags |= sameLabel
		}
		before = label
		b.append(row)
	}
}

// endOfChain follows folders that hold nothing but one folder.
func (b *layoutBuilder) endOfChain(f *folder) *folder {
	for b.tree.sort(f); len(f.children) == 1 && len(f.leaves) == 0 && f.self == nil; b.tree.sort(f) {
		f = f.children[0]
	}
	return f
}

func (b *layoutBuilder) resourceRow(parent *folder, leaf *resource.Resource, label string) Row {
	row := Row{Kind: Resource, Entry: leaf, at: int32(len(parent.prefix))}
	if segment := leaf.URI[row.at:]; label != segment && label != Readable(segment) {
		row.flags |= renamed
	}
	if b.unlisted[leaf] {
		row.flags |= unlisted
	} else {
		b.Resources++
	}
	return row
}

func (b *layoutBuilder) append(row Row) {
	row.Parent, row.Rank, row.source = b.parent, int32(b.Items), b.source
	if row.Entry != nil {
		b.markItem(&row)
		b.Items++
		b.bytes += max(row.Entry.Size, 0)
	}
	b.Rows = append(b.Rows, row)
}

func (b *layoutBuilder) group(row Row, id, label string, children func()) {
	group := &Group{ID: id, Label: label, Depth: b.depth}
	row.Group = group
	b.append(row)
	parent, items, bytes := b.parent, b.Items, b.bytes
	b.parent, b.depth = int32(len(b.Rows)-1), b.depth+1
	children()
	b.markGroup(int(b.parent))
	b.parent, b.depth = parent, b.depth-1
	group.End, group.Count, group.Bytes = int32(len(b.Rows)), int32(b.Items-items), b.bytes-bytes
}

var seed = maphash.MakeSeed()

func (l *Layout) index() {
	l.slots = make([]int32, 1<<bits.Len(uint(len(l.Rows)*3/2+1)))
	for i := range l.Rows {
		slot := l.slot(l.Rows[i].id())
		for l.slots[slot] != 0 {
			slot = (slot + 1) & (len(l.slots) - 1)
		}
		l.slots[slot] = int32(i + 1)
	}
}

func (l *Layout) slot(id string) int { return int(maphash.String(seed, id) & uint64(len(l.slots)-1)) }

func (r *Row) id() string {
	if r.Entry != nil {
		return r.Entry.URI
	}
	return r.Group.ID
}

// Find returns the index of the row with this key.
func (l *Layout) Find(key Key) (int, bool) {
	for slot := l.slot(key.ID); l.slots[slot] != 0; slot = (slot + 1) & (len(l.slots) - 1) {
		if i := int(l.slots[slot] - 1); l.Key(i) == key {
			return i, true
		}
	}
	return 0, false
}

// Key identifies row i.
func (l *Layout) Key(i int) Key {
	row := &l.Rows[i]
	return Key{l.sources[row.source].Name, row.Kind, row.id()}
}

// Depth is the number of rows above row i in the tree.
func (l *Layout) Depth(i int) int {
	if parent := l.Rows[i].Parent; parent >= 0 {
		return int(l.Rows[parent].Group.Depth) + 1
	}
	return 0
}

// Label is what the tree calls row i. The note adds a title, or tells the row from another with its label.
func (l *Layout) Label(i int) (label, note string) {
	row := &l.Rows[i]
	switch {
	case row.Group != nil:
		return row.Group.Label, ""
	case row.Kind == Tool && l.Tool(i).AppOnly:
		return row.Entry.Name, "for its app only"
	case row.Kind != Resource:
		return cmp.Or(row.Entry.URI, row.Entry.Name), ""
	}
	segment := row.Entry.URI[row.at:]
	label = labelOf(row.Entry, segment)
	switch {
	case row.flags&sameLabel != 0:
		return label, segment
	case row.Entry.Title != label:
		return label, row.Entry.Title
	}
	return label, ""
}

// Path is what a flat list calls item i, and what the filter matches: its URI
// without the prefix that the whole server shares, and its label if that differs.
func (l *Layout) Path(i int) string { return l.path(i, l.shared[l.Rows[i].source]) }

func (l *Layout) path(i, skip int) string {
	row := &l.Rows[i]
	if row.Kind != Resource {
		return row.Entry.URI
	}
	path := Plain(row.Entry.URI[min(skip, int(row.at)):])
	if row.flags&renamed != 0 {
		return Composed(labelOf(row.Entry, row.Entry.URI[row.at:])) + "  " + path
	}
	return path
}

// RootOf gives the short names of a server's resources. For an unknown server they are the URIs.
func (l *Layout) RootOf(server string) Root {
	for i := range l.sources {
		if l.sources[i].Name == server {
			return l.sources[i].Root
		}
	}
	return Root{}
}

// Source is the listing that row i came from, without its Tree.
func (l *Layout) Source(i int) *Source { return &l.sources[l.Rows[i].source] }

// Template is the definition behind row i, which must be of that Kind.
func (l *Layout) Template(i int) resource.Template {
	return definitionOf(&l.Rows[i], l.Source(i).Templates, l.Source(i).Differences.Templates)
}

// Tool is the definition behind row i, which must be of that Kind.
func (l *Layout) Tool(i int) resource.Tool {
	return definitionOf(&l.Rows[i], l.Source(i).Tools, l.Source(i).Differences.Tools)
}

// Prompt is the definition behind row i, which must be of that Kind.
func (l *Layout) Prompt(i int) resource.Prompt {
	return definitionOf(&l.Rows[i], l.Source(i).Prompts, l.Source(i).Differences.Prompts)
}

func definitionOf[T any](row *Row, listed, removed []T) T {
	if row.Unlisted() {
		return removed[row.at]
	}
	return listed[row.at]
}
