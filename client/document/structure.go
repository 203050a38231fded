package document

import (
	"errors"
	"fmt"
	"strings"
)

// Place names a section of a file: Number, counted from 1, of Total.
type Place struct {
	Number, Total int
	// Name is a sheet's name, or what kind of section this is. It may be empty.
	Name string
	// Hidden is set for a section that the file's own program does not show.
	Hidden bool
}

// ErrNoText is the problem of a section that is sound but has no text, such as a scanned page.
var ErrNoText = errors.New("it has no text")

// ErrBlank is the problem of a section with nothing on it. Unlike a scan, it hides nothing from a search.
var ErrBlank = errors.New("it is blank")

// Span is text of one style.
type Span struct {
	Text string
	Style
}

// Cell is the text of a table's cell.
type Cell []Span

// Style says what a piece of text is, and how it is emphasised.
type Style struct {
	Role                           Role
	Mark                           Mark
	Bold, Italic, Underline        bool
	Struck, Superscript, Subscript bool
}

// Mark says why text is not part of what a reader of the document sees.
type Mark uint8

// The marks. The zero Mark is that of ordinary text.
const (
	Comment Mark = iota + 1
	Inserted
	Deleted
	Hidden
)

func (m Mark) String() string { return [...]string{"", "comment", "inserted", "deleted", "hidden"}[m] }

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
	LinkTarget   // where the Link before it leads
	FootnoteMark // the number of a footnote, where the text refers to it
	Remark       // words of ours, such as a placeholder
)

// Block is a part of a document that is indented.
type Block struct {
	Kind BlockKind
	// Number is that of a NumberedItem or a Footnote.
	Number int
	// Label, if set, stands for the number of a NumberedItem: "2.1" or "(a)".
	Label string
}

// BlockKind says why a Block is indented.
type BlockKind uint8

// The kinds of Block.
const (
	Indented BlockKind = iota // code, or a definition
	Quote
	BulletItem
	NumberedItem
	Footnote
	SpeakerNotes
)

// Margin is what starts the block's first line.
func (b Block) Margin() string {
	switch b.Kind {
	case Quote:
		return quoteMargin
	case BulletItem:
		return "- "
	case NumberedItem:
		if b.Label != "" {
			return onOneLine(b.Label) + " "
		}
		return fmt.Sprintf("%d. ", b.Number)
	case Footnote:
		return fmt.Sprintf("[^%d]: ", b.Number)
	case SpeakerNotes:
		return "Speaker notes: "
	}
	return "    "
}

const quoteMargin = "> "

// IsExternalLink reports whether a link's target is worth showing: it is neither within the document nor inline data.
func IsExternalLink(target string) bool {
	return target != "" && target[0] != '#' && !strings.HasPrefix(target, "data:")
}
