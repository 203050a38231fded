package catalog

import (
	"github.com/mcpview/mcpview/client/resource"
)

// Kind says what a row stands for.
type Kind uint8

// The kinds of row. Those from Resource on are items: they have something to show or mark.
const (
	Server   Kind = iota // the root of one server among several
	Branch               // "Templates", "Tools" or "Prompts"
	Folder               // a shared prefix of URIs
	Resource             // which may have children too
	Template
	Tool
	Prompt
)

func (k Kind) String() string {
	return [...]string{"server", "branch", "folder", "resource", "template", "tool", "prompt"}[k]
}

// Key identifies a row from one Layout to the next.
type Key struct {
	Server string
	Kind   Kind
	// ID is a URI, a folder's prefix, a URI template, or the name of a tool or prompt.
	ID string
}

// Row is one line of the tree. It is kept small: there may be millions.
type Row struct {
	// Entry describes a resource, or a template, tool or prompt in the same terms. Other rows have none.
	Entry *resource.Resource
	// Group is set when rows follow beneath this one.
	Group *Group
	// Parent is the index of the row above this one in the tree, or -1.
	Parent int32
	// Rank is the number of items before this row.
	Rank int32
	// at is where a resource's last segment starts, or another item's index in its Source.
	at     int32
	source uint16
	Kind   Kind
	flags  flags
}

type flags uint8

const (
	sameLabel flags = 1 << iota // a neighbour has the same label
	renamed                     // the label is not the end of the URI
	unlisted                    // the server did not list it
)

// changeShift is where a row's Change starts in its flags.
const changeShift = 3

// Unlisted reports whether the row is from Source.Extra or Source.Differences: the server's listing does not
// have it.
func (r *Row) Unlisted() bool { return r.flags&unlisted != 0 }

// Group sums up the rows beneath a row.
type Group struct {
	ID, Label string
	// End is the index of the first row that is not beneath this one.
	End   int32
	Depth int32
	// Count is the number of items beneath, and Bytes the sum of their known sizes.
	Count int32
	Bytes int64
}

// HasContent reports whether the row is a resource that can be read, rather than a folder, a definition or
// what only an older server has.
func (r *Row) HasContent() bool {
	return r.Kind == Resource && !r.Entry.IsDirectory() && r.Change() != Removed
}
