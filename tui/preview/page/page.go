// Package page is what a view makes of some content: rows of text with looks,
// of which any screenful can be drawn without touching the rest.
//
// A page does not change once its view has returned it, apart from gaining colours (see Lazy), so it may be read
// from several goroutines. Its text is as the server sent it; GlyphAt makes it safe to draw.
package page

import (
	"context"
	"image"
	"iter"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// Body is rows of text. It is read from several goroutines, and each call takes a bounded time.
type Body interface {
	Len() int
	// Line is a row's text, without a line end. It need not be safe to print.
	Line(row int) string
	// Paint gives looks to a stretch of Line(row).
	Paint(row int, canvas Canvas)
}

// Page is a Body and how to present it. All else is optional.
type Page struct {
	Body
	Title string
	// Header stays above the rows, and scrolls sideways with them.
	Header Body
	// Image is drawn in place of rows.
	Image image.Image
	// Pictures are those that the content holds. The pane offers them as further parts.
	Pictures []resource.Part
	// Summary is shown below the rows.
	Summary string
	// Warning says what the page leaves out.
	Warning string

	// Numbers gives the number in a row's gutter, or 0. None is above MaxNumber.
	Numbers   func(row int) int
	MaxNumber int
	// Background gives the background of a whole row.
	Background func(row int) Look
	// Detail replaces the Summary while the cursor is on a row, unless it is empty.
	Detail func(row int) string
	// FullLine gives a row's text for searching and comparing, when Line may shorten it.
	FullLine func(row int) string
	// CopyText gives what copying the rows from first to last yields.
	CopyText func(first, last int) string
	// SourceLines gives the source lines, counted from 1, of the rows from first to last, or zeros. It may be slow.
	SourceLines func(first, last int) (from, to int)
	// Links gives the stretches of a row that lead to a resource without spelling its URI.
	Links func(row int) []RowLink
	// Colours gives the styles that a row's own colour codes ask for.
	Colours func(row int) RowColours
	Outline Outline
	Lazy    Lazy
	// Extend gives the page of a text that starts with this page's source, at the cost of what was added, or nil if
	// it cannot. A page that has it is a Text with a row for each line of its source.
	Extend func(source string) *Page

	// Grid pages are never wrapped. Prose pages wrap beneath their bullets.
	Grid, Prose bool
	// DependsOnSize is set if the page must be rendered again when the pane is resized.
	DependsOnSize bool
	// Paged is set for a table that can go on with the rows of the pages that follow.
	Paged bool
	// Delimiter is what the cells of a table were split at, or 0.
	Delimiter rune
}

// RowLink is a stretch of a row, and the resource that it leads to.
type RowLink struct {
	From, To int
	URI      string
}

// RowColours gives the style at an offset of a row, and the offset at which that style ends.
type RowColours func(offset int) (style content.TextStyle, end int)

// Outline is the nesting of a page whose blocks can be folded.
type Outline interface {
	// Parents returns the first rows of the blocks around a row, outermost
	// first. A block's last row is inside it, and its first row is not.
	Parents(row int) []int
	// Depth is len(Parents(row)) for a row that starts a block, and -1 for any other.
	Depth(row int) int
	// Close returns the last row of the block that starts at row, and what it holds: "3 keys".
	Close(row int) (last int, holds string)
	Path(row int) string
}

// Lazy is painting that is too slow to do in advance. It is done only as far as the user has scrolled.
type Lazy interface {
	// Reached reports whether Advance has no more to give to a stretch of the page's Text.
	Reached(from, to int) bool
	// Advance paints towards an offset until ctx ends.
	Advance(ctx context.Context, offset int)
	// NeedsGuess reports whether a stretch is far from what Advance has painted, and has not been guessed.
	NeedsGuess(from, to int) bool
	// Guess paints a stretch that starts a row, until ctx ends. It may run beside Advance, which corrects it.
	Guess(ctx context.Context, from, to int)
}

// Numbered numbers the rows from 1.
func (p *Page) Numbered() *Page {
	p.Numbers, p.MaxNumber = func(row int) int { return row + 1 }, p.Len()
	return p
}

// Text returns the page's body if that is one piece of text, or nil.
func (p *Page) Text() *Text {
	text, _ := p.Body.(*Text)
	return text
}

// Rows yields the rows from first up to end, with nothing shortened.
func (p *Page) Rows(first, end int) iter.Seq2[int, string] {
	if text := p.Text(); text != nil {
		return text.Rows(first, end)
	}
	line := p.Line
	if p.FullLine != nil {
		line = p.FullLine
	}
	return func(yield func(int, string) bool) {
		for row := first; row < end && yield(row, line(row)); row++ {
		}
	}
}

// Join returns the rows from first to last as one text.
func (p *Page) Join(first, last int) string {
	if text := p.Text(); text != nil {
		return text.String()[text.Offset(first):text.Offset(last+1)]
	}
	var out strings.Builder
	for _, line := range p.Rows(first, last+1) {
		out.WriteString(line)
		out.WriteByte('\n')
	}
	return out.String()
}
