package views

import (
	"context"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// prose writes paragraphs, lists, quotes and tables, for Markdown and for documents. A
// paragraph is one row, which the pane wraps.
type prose struct {
	ctx context.Context
	out page.Builder
	// limit is the most that may be written, and inCells how much waits in the cells of a table.
	limit, inCells int
	width          int
	rows           int
	// margins has what starts each row: a bar for a quote, and for a list item its bullet, or as many spaces.
	margins []string
	// midRow is set once the current row has begun.
	midRow bool
	// gap asks for an empty row before the next one, which starts with the first gapDepth margins.
	gap      bool
	gapDepth int
	// underlined is the row after the latest heading's rule. No empty row is put there.
	underlined int
	// dependsOnWidth is set once something has been written that depends on width.
	dependsOnWidth bool
}

func newProse(ctx context.Context, in *Input) prose {
	return prose{ctx: ctx, width: in.Width, limit: content.MaxLaidOut(len(in.Text))}
}

// err says why writing must stop. Every loop asks, since margins, padding and links by reference
// each let a few bytes of source write a great many.
func (p *prose) err() error {
	if p.out.Len()+p.inCells > p.limit {
		return content.ErrExpands
	}
	return p.ctx.Err()
}

const quoteBar = "│ "

func (p *prose) pushMargin(margin string) { p.margins = append(p.margins, margin) }

func (p *prose) popMargin() {
	p.margins = p.margins[:len(p.margins)-1]
	p.gapDepth = min(p.gapDepth, len(p.margins))
}

// endParagraph asks for an empty row before whatever comes next.
func (p *prose) endParagraph() {
	p.endRow()
	if !p.gap {
		p.gap, p.gapDepth = p.rows > p.underlined, len(p.margins)
	}
}

func (p *prose) startRow() {
	if p.midRow {
		return
	}
	if p.gap {
		p.writeMargins(p.gapDepth)
		p.out.Add("\n", page.Plain)
		p.rows++
	}
	p.writeMargins(len(p.margins))
	p.midRow, p.gap = true, false
}

func (p *prose) writeMargins(depth int) {
	for i, margin := range p.margins[:depth] {
		if margin == quoteBar {
			p.out.Add(margin, page.Border)
			continue
		}
		p.out.Add(margin, page.Accent)
		p.margins[i] = strings.Repeat(" ", cellsOf(margin))
	}
}

// write adds text without line ends to the current row.
func (p *prose) write(text string, look page.Look) {
	p.startRow()
	p.out.Add(strings.ReplaceAll(text, "\n", " "), look)
}

func (p *prose) endRow() {
	if p.midRow {
		p.out.Add("\n", page.Plain)
		p.midRow = false
		p.rows++
	}
}

func cellsOf(text string) int {
	_, cells := page.Measure(text, 1000)
	return cells
}

// freeWidth is the width that the margins leave.
func (p *prose) freeWidth() int {
	p.dependsOnWidth = true
	return max(p.width-cellsOf(strings.Join(p.margins, "")), 8)
}

func (p *prose) rule(stroke string, cells int) {
	p.endRow()
	p.write(strings.Repeat(stroke, min(cells, p.freeWidth())), page.Border)
	p.endRow()
}

// underline sets the two highest headings apart, also where there is no colour.
func (p *prose) underline(level int) {
	if level <= 2 {
		p.rule([]string{"━", "─"}[level-1], 100)
		p.underlined = p.rows
	}
}

func headingLook(level int) page.Look {
	if level <= 2 {
		return page.Heading
	}
	return page.Key | page.Bold
}

func bullet(depth int) string { return []string{"• ", "◦ "}[depth%2] }

func (p *prose) page(title string) *page.Page {
	p.endRow()
	return &page.Page{Title: title, Body: p.out.Text(), Prose: true, DependsOnSize: p.dependsOnWidth}
}

// writeTarget says where a link leads, if that is outside the document.
func writeTarget(target string, write func(string, page.Look)) {
	if document.IsExternalLink(target) {
		write(" (", page.Muted)
		write(oneLine(target), page.Target)
		write(")", page.Muted)
	}
}
