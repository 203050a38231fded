package views

import (
	"context"
	"fmt"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/syntax"
)

var markdownView = View{Name: "Markdown", Render: renderMarkdown, HeadAbove: headSize, Applies: func(in *Input) bool {
	return in.IsDeclaredAs("text/markdown", "text/x-markdown", ".md", ".markdown", ".mdx")
}}

const (
	// maxFencedCode is how many bytes of a document's code blocks are highlighted.
	maxFencedCode = 200_000
	// maxSourceMapped is the size up to which the source lines of each row are kept.
	maxSourceMapped = 2_000_000
)

// origin says that some rows show the source's bytes from one offset to another.
// The rows run from the end of the origin before it up to end.
type origin struct{ end, from, to uint32 }

type markdown struct {
	prose
	source     []byte // the section being written
	base       int    // its offset in the document
	origins    []origin
	codeBudget int
	lists      int
	link       htmlLink
}

func renderMarkdown(ctx context.Context, in *Input) (*page.Page, error) {
	m := &markdown{prose: newProse(ctx, in), codeBudget: maxFencedCode}
	if in.Partial {
		m.codeBudget = 4 << 10
	}
	m.out.Grow(len(in.Text) + len(in.Text)/16)
	m.frontMatter(in.Text)
	for m.base < len(in.Text) {
		section, err := nextSection(in.Text[m.base:])
		if err != nil {
			return nil, err
		}
		m.source = []byte(section)
		document, err := parseMarkdown(ctx, m.source)
		if err != nil {
			return nil, err
		}
		m.blocks(document)
		if err := m.err(); err != nil {
			return nil, err
		}
		m.base += len(section)
		if len(in.Text) > maxSourceMapped {
			m.origins = m.origins[:0]
		}
		in.ReportProgress(m.base, len(in.Text))
	}
	rendered := m.page("Markdown")
	if len(m.origins) > 0 {
		rendered.SourceLines = originLines(in.Text, m.origins)
	}
	return rendered, nil
}

func originLines(source string, origins []origin) func(first, last int) (int, int) {
	return func(first, last int) (int, int) {
		at := func(row int) origin {
			i := sort.Search(len(origins), func(i int) bool { return int(origins[i].end) > row })
			return origins[min(i, len(origins)-1)]
		}
		// Rules and empty rows have no source of their own, and would otherwise take in the block after them.
		shown := func(row int) bool { return at(row).to > at(row).from && row < int(at(row).end) }
		for first <= last && !shown(first) {
			first++
		}
		for first <= last && !shown(last) {
			last--
		}
		if first > last {
			return 0, 0
		}
		return strings.Count(source[:at(first).from], "\n") + 1, strings.Count(source[:at(last).to-1], "\n") + 1
	}
}

// beginSourceRows starts a row, noting that any rows since the last origin have no source.
func (m *markdown) beginSourceRows() {
	m.startRow()
	if len(m.origins) == 0 || int(m.origins[len(m.origins)-1].end) < m.rows {
		m.origins = append(m.origins, origin{end: uint32(m.rows)})
	}
}

// endSourceRows ends a row, and says where the rows since beginSourceRows came from.
func (m *markdown) endSourceRows(from, to int) {
	m.endRow()
	to = min(to, len(m.source))
	m.origins = append(m.origins, origin{uint32(m.rows), uint32(m.base + from), uint32(m.base + to)})
}

func (m *markdown) endSourceLines(lines *text.Segments) {
	if lines.Len() > 0 {
		m.endSourceRows(lines.At(0).Start, lines.At(lines.Len()-1).Stop)
	}
	m.endRow()
}

// frontMatter shows leading YAML as code; as Markdown it would be a rule and a heading.
func (m *markdown) frontMatter(source string) {
	var lines text.Segments
	at := 0
	for line := range strings.Lines(source[:min(len(source), headSize)]) {
		switch fence := strings.TrimSpace(line) == "---"; {
		case at == 0 && !fence:
			return
		case at > 0 && fence:
			m.source = []byte(source[:at])
			m.code(&lines, "yaml", quoteBar)
			m.base = at + len(line)
			return
		case at > 0:
			lines.Append(text.NewSegment(at, at+len(line)))
		}
		at += len(line)
	}
}

func (m *markdown) blocks(parent ast.Node) {
	for node := parent.FirstChild(); node != nil && m.err() == nil; node = node.NextSibling() {
		if list, ok := parent.Parent().(*ast.List); !ok || !list.IsTight {
			m.endParagraph()
		}
		m.block(node)
	}
}

func (m *markdown) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		m.beginSourceRows()
		if node.Level > 2 {
			m.write(strings.Repeat("#", node.Level)+" ", page.Muted)
		}
		m.inlines(node, headingLook(node.Level), m.write)
		m.endSourceLines(node.Lines())
		m.underline(node.Level)
	case *ast.Paragraph, *ast.TextBlock:
		if node.HasChildren() {
			m.beginSourceRows()
			m.inlines(node, page.Plain, m.write)
			m.endSourceLines(node.Lines())
		}
	case *ast.ThematicBreak:
		m.rule("╌", 100)
	case *ast.Blockquote:
		m.pushMargin(quoteBar)
		m.blocks(node)
		m.popMargin()
	case *ast.List:
		m.list(node)
	case *ast.FencedCodeBlock:
		m.code(node.Lines(), string(node.Language(m.source)), "  ")
	case *ast.CodeBlock:
		m.code(node.Lines(), "", "  ")
	case *ast.HTMLBlock:
		if node.HasClosure() {
			node.Lines().Append(node.ClosureLine)
		}
		m.htmlBlock(node.Lines())
	case *ast.LinkReferenceDefinition: // it can hold a comment, which a model reads
		m.beginSourceRows()
		m.write(strings.TrimSpace(oneLine(string(node.Lines().Value(m.source)))), page.Comment)
		m.endSourceLines(node.Lines())
	case *east.Table:
		m.grid(node)
	}
}

func (m *markdown) list(list *ast.List) {
	number := list.Start
	for item := list.FirstChild(); item != nil && m.err() == nil; item, number = item.NextSibling(), number+1 {
		marker := bullet(m.lists)
		if list.IsOrdered() {
			marker = fmt.Sprintf("%d. ", number)
		}
		if item.HasChildren() {
			if box, ok := item.FirstChild().FirstChild().(*east.TaskCheckBox); ok {
				marker = map[bool]string{false: "☐ ", true: "☑ "}[box.IsChecked]
			}
		}
		if !list.IsTight {
			m.endParagraph()
		}
		m.pushMargin(marker)
		m.lists++
		m.blocks(item)
		if !item.HasChildren() {
			m.startRow()
			m.endRow()
		}
		m.lists--
		m.popMargin()
	}
}

func (m *markdown) code(lines *text.Segments, languageName, margin string) {
	code := string(lines.Value(m.source))
	canvas := page.NewCanvas(0, len(code))
	canvas.Fill(0, len(code), page.Code)
	if len(code) <= m.codeBudget {
		if language := syntax.Named(languageName); language.Known() {
			highlighter := syntax.New(language, code)
			highlighter.Advance(m.ctx, len(code))
			highlighter.Paint(canvas)
			m.codeBudget -= len(code)
		}
	}
	m.pushMargin(margin)
	at := 0
	for _, line := range lines.Sliced(0, lines.Len()) {
		if m.err() != nil {
			break
		}
		value := string(line.Value(m.source))
		m.beginSourceRows()
		end := at + len(strings.TrimRight(value, "\r\n"))
		m.out.AddPainted(code, page.Canvas{From: at, Looks: canvas.Looks[at:end]})
		m.endSourceRows(line.Start, line.Stop)
		at += len(value)
	}
	m.popMargin()
}

var columnAlignments = map[east.Alignment]alignment{east.AlignCenter: alignCentre, east.AlignRight: alignRight}

func (m *markdown) grid(table *east.Table) {
	var alignments []alignment
	for _, align := range table.Alignments {
		alignments = append(alignments, columnAlignments[align])
	}
	var rows [][]*page.Builder
	var starts []int
	for row, look := table.FirstChild(), page.Key|page.Bold; row != nil; row, look = row.NextSibling(), page.Plain {
		var cells []*page.Builder
		start := -1
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			written := new(page.Builder)
			cells = append(cells, written)
			m.inlines(cell, look, func(text string, look page.Look) {
				m.inCells += len(text)
				written.Add(text, look)
			})
			if cell.Lines().Len() > 0 {
				start = cell.Lines().At(0).Start
			}
		}
		rows, starts = append(rows, cells), append(starts, start)
	}
	m.beginSourceRows()
	m.table(rows, alignments, func(row int) {
		if starts[row] >= 0 {
			m.endSourceRows(starts[row], starts[row]+1)
		}
	})
}
