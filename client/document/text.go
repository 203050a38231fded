package document

import (
	"fmt"
	"sort"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// Text is a part as text. Its lines are counted from 1. Its slices may be shared, and must not be changed.
type Text struct {
	Content string
	// IsText is false for binary content that has no text.
	IsText bool
	// Charset is the encoding that the text had, if it was text to begin with.
	Charset string
	// Format names what the text was converted from, and MIMEType what it is now. Both are empty if it was not.
	Format, MIMEType string
	// Notes say what could not be recovered.
	Notes []string
	// Hidden has the lines with comments, tracked changes or hidden text, in order.
	Hidden []HiddenLine
	// Pictures are those that Content has a numbered placeholder for.
	Pictures []resource.Part
	// Unit is what the Sections are, such as "page".
	Unit     string
	Sections []Section

	rows []sheetRow
}

// HiddenLine is a line with marked text. A hidden section has one, for its title.
type HiddenLine struct {
	Line int
	Mark Mark
}

// Section is a page, sheet, slide or cell. Its FirstLine is its title.
type Section struct {
	Place
	FirstLine int
}

// sheetRow says that Content[start:end], which begins a line, is a row of a sheet.
type sheetRow struct{ line, number, start, end int32 }

func (t Text) sectionAt(line int) (section Section, found bool) {
	after := sort.Search(len(t.Sections), func(i int) bool { return t.Sections[i].FirstLine > line })
	if after == 0 {
		return Section{}, false
	}
	return t.Sections[after-1], true
}

func (t Text) label(section Section) string {
	if t.Unit == "sheet" && section.Name != "" {
		return section.Name
	}
	return fmt.Sprint(section.Number)
}

// Where names the place of a byte in a line: "page 3" or "sheet Ships, B7". It is empty if there are no sections.
func (t Text) Where(line, offset int) string {
	section, found := t.sectionAt(line)
	if !found {
		return ""
	}
	place := t.Unit + " " + t.label(section)
	if cell := t.cellAt(line, offset); cell != "" {
		place += ", " + cell
	}
	return place
}

// WhereRange names the sections that some lines are in: "page 3" or "pages 3-4".
func (t Text) WhereRange(from, to int) string {
	last, found := t.sectionAt(to)
	if !found {
		return ""
	}
	first, _ := t.sectionAt(max(from, t.Sections[0].FirstLine))
	if first == last {
		return t.Unit + " " + t.label(first)
	}
	return t.Unit + "s " + t.label(first) + "-" + t.label(last)
}

func (t Text) cellAt(line, offset int) string {
	after := sort.Search(len(t.rows), func(i int) bool { return int(t.rows[i].line) > line })
	if after == 0 {
		return ""
	}
	row := t.rows[after-1]
	record := t.Content[row.start:row.end]
	rest := content.AfterLines(record, line-int(row.line))
	if rest == "" {
		return ""
	}
	column := 0
	for i, piece := range strings.Split(record[:min(len(record)-len(rest)+offset, len(record))], `"`) {
		if i%2 == 0 { // outside quotes
			column += strings.Count(piece, ",")
		}
	}
	return fmt.Sprint(ColumnName(column), row.number)
}

// ColumnName spells a sheet's column, counted from 0, in letters.
func ColumnName(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return ColumnName(column/26-1) + letter
}
