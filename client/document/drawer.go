package document

import "errors"

// Drawer lays a document out for a screen while a Writer makes its text. It is given the same words, marks and
// placeholders, and the structure in place of Markdown's signs for it. A line is one of Text.Content.
type Drawer interface {
	// Title starts a section.
	Title(line int, title string)
	// Line is given a heading's level, or 0.
	Line(line int, spans []Span, level int)
	EndParagraph()
	Indent(Block)
	Outdent()
	Rule()
	// Table is given the line of the header. The line after that is a rule, and then each row is a line.
	Table(line int, rows [][]Cell)
	// SheetRow is given the row's first and last line. It must not keep the slice.
	SheetRow(line, lastLine, number int, cells []string)
	// Code is given the line of the code's first.
	Code(line int, language, code string)
	// Err says why the Drawer wants no more, or is nil.
	Err() error
}

// ErrEnough is how a Drawer stops a conversion of which it wants only the start.
var ErrEnough = errors.New("no more is wanted")

type noDrawer struct{}

func (noDrawer) Title(int, string)                {}
func (noDrawer) Line(int, []Span, int)            {}
func (noDrawer) EndParagraph()                    {}
func (noDrawer) Indent(Block)                     {}
func (noDrawer) Outdent()                         {}
func (noDrawer) Rule()                            {}
func (noDrawer) Table(int, [][]Cell)              {}
func (noDrawer) SheetRow(int, int, int, []string) {}
func (noDrawer) Code(int, string, string)         {}
func (noDrawer) Err() error                       { return nil }
