package document

import (
	"errors"
	"strings"
)

// Writer receives a document's text and structure, in reading order.
type Writer interface {
	// StartSection says where the text that follows comes from.
	StartSection(Place)
	// EndSection is given the reason why the section has no text, or nil. The next section is still read.
	EndSection(problem error)

	// Text adds to the current line. Inside a section, it may hold line ends.
	Text(Span)
	// EndLine ends the current line, if it has any text.
	EndLine()
	// EndParagraph is EndLine that also sets off what comes next. Several calls in a row count as one.
	EndParagraph()
	// EndHeading follows the text of a heading. The highest level is 1.
	EndHeading(level int)

	// Indent starts a nested block, and Outdent ends the innermost one.
	Indent(Block)
	Outdent()
	// Rule is a horizontal line.
	Rule()
	// Table is given rows of at least one cell. The first row is the header.
	Table(rows [][]Cell)

	// Err says why the Writer wants no more, or is nil.
	Err() error
}

// Place names a section of a file: Number, counted from 1, of Total.
type Place struct{ Number, Total int }

// ErrNoText is the problem of a section that is sound but has no text, such as a scanned page.
var ErrNoText = errors.New("it has no text")

// Span is text of one style.
type Span struct {
	Text string
	Style
}

// Cell is the text of a table's cell.
type Cell []Span

// Style says what a piece of text is, and how it is emphasised.
type Style struct {
	Role                    Role
	Bold, Italic, Underline bool
}

// Role says what a piece of text is.
type Role uint8

// The roles.
const (
	Plain Role = iota
	Title
	Heading      // of the first or second level
	MinorHeading // of a lower level, or of a table's column
	Code
	Link
	LinkTarget // where the Link before it leads
)

// Block is a part of a document that is indented.
type Block struct {
	Kind BlockKind
	// Number is that of a NumberedItem.
	Number int
}

// BlockKind says why a Block is indented.
type BlockKind uint8

// The kinds of Block.
const (
	Indented BlockKind = iota // code, or a definition
	Quote
	BulletItem
	NumberedItem
)

// IsExternalLink reports whether a link's target is worth showing: it is neither within the document nor inline data.
func IsExternalLink(target string) bool {
	return target != "" && target[0] != '#' && !strings.HasPrefix(target, "data:")
}
