package views

import (
	"context"
	"fmt"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/syntax"
)

var markdownView = View{Name: "Markdown", Render: renderMarkdown, HeadAbove: headSize, Applies: func(in *Input) bool {
	return in.IsDeclaredAs("text/markdown", "text/x-markdown", ".md", ".markdown", ".mdx")
}}

const (
	// maxFencedCode is how many bytes of a document's code blocks are highlighted.
	maxFencedCode = 200_000
	// maxTraced is the size up to which the source lines of each row are kept.
	maxTraced = 2_000_000
)

// origin says that the rows before end, and after those of the origin before, show a stretch of the source.
type origin struct{ end, from, to uint32 }

type markdown struct {
	prose
	source     []byte // the section being written
	base       int    // its offset in the document
	origins    []origin
	codeBudget int
	lists      int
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
		if m.base += len(section); len(in.Text) > maxTraced {
			m.origins = m.origins[:0]
		}
		in.ReportProgress(m.base, len(in.Text))
	}
	rendered := m.page("Markdown")
	if len(m.origins) > 0 {
		rendered.Origin = originLines(in.Text, m.origins)
	}
	return rendered, nil
}

func originLines(source string, origins []origin) func(first, last int) (int, int) {
	return func(first, last int) (int, int) {
		at := func(row int) origin {
			return origins[min(sort.Search(len(origins), func(i int) bool { return int(origins[i].end) > row }), len(origins)-1)]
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

// begin starts a row, noting that any rows since the last note have no source.
func (m *markdown) begin() {
	m.startRow()
	if len(m.origins) == 0 || int(m.origins[len(m.origins)-1].end) < m.rows {
		m.origins = append(m.origins, origin{end: uint32(m.rows)})
	}
}

// note ends a row, and says where the rows since begin came from.
func (m *markdown) note(from, to int) {
	m.endRow()
	m.origins = append(m.origins, origin{uint32(m.rows), uint32(m.base + from), uint32(m.base + min(to, len(m.source)))})
}

func (m *markdown) noteLines(lines *text.Segments) {
	if lines.Len() > 0 {
		m.note(lines.At(0).Start, lines.At(lines.Len()-1).Stop)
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
			m.separate()
		}
		m.block(node)
	}
}

func (m *markdown) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		m.begin()
		if node.Level > 2 {
			m.write(strings.Repeat("#", node.Level)+" ", page.Muted)
		}
		m.inlines(node, headingLook(node.Level), m.write)
		m.noteLines(node.Lines())
		m.underline(node.Level)
	case *ast.Paragraph, *ast.TextBlock:
		if node.HasChildren() {
			m.begin()
			m.inlines(node, page.Plain, m.write)
			m.noteLines(node.Lines())
		}
	case *ast.ThematicBreak:
		m.rule("╌", 100)
	case *ast.Blockquote:
		m.push(quoteBar)
		m.blocks(node)
		m.pop()
	case *ast.List:
		m.list(node)
	case *ast.FencedCodeBlock:
		m.code(node.Lines(), string(node.Language(m.source)), "  ")
	case *ast.CodeBlock:
		m.code(node.Lines(), "", "  ")
	case *ast.HTMLBlock: // a model reads it, comments included, so it is not left out
		if node.HasClosure() {
			node.Lines().Append(node.ClosureLine)
		}
		m.code(node.Lines(), "html", "")
	case *ast.LinkReferenceDefinition: // these too can hold a comment
		m.begin()
		m.write(strings.TrimSpace(oneLine(string(node.Lines().Value(m.source)))), page.Comment)
		m.noteLines(node.Lines())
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
			m.separate()
		}
		m.push(marker)
		m.lists++
		if m.blocks(item); !item.HasChildren() {
			m.startRow()
			m.endRow()
		}
		m.lists--
		m.pop()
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
	m.push(margin)
	at := 0
	for _, line := range lines.Sliced(0, lines.Len()) {
		if m.err() != nil {
			break
		}
		value := string(line.Value(m.source))
		m.begin()
		m.out.AddPainted(code, page.Canvas{From: at, Looks: canvas.Looks[at : at+len(strings.TrimRight(value, "\r\n"))]})
		m.note(line.Start, line.Stop)
		at += len(value)
	}
	m.pop()
}

func (m *markdown) grid(table *east.Table) {
	var alignments []alignment
	for _, align := range table.Alignments {
		alignments = append(alignments, map[east.Alignment]alignment{east.AlignCenter: alignCentre, east.AlignRight: alignRight}[align])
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
	m.begin()
	m.table(rows, alignments, func(row int) {
		if starts[row] >= 0 {
			m.note(starts[row], starts[row]+1)
		}
	})
}

func (m *markdown) inlines(parent ast.Node, look page.Look, write func(string, page.Look)) {
	for node := parent.FirstChild(); node != nil && m.err() == nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			m.words(node, look, write)
		case *ast.String:
			write(oneLine(string(node.Value)), look)
		case *ast.CodeSpan:
			m.inlines(node, look.As(page.Code), write)
		case *ast.Emphasis:
			m.inlines(node, look|[]page.Look{page.Italic, page.Bold}[node.Level-1], write)
		case *east.Strikethrough:
			write("~~", page.Muted)
			m.inlines(node, look.As(page.Muted), write)
			write("~~", page.Muted)
		case *ast.AutoLink:
			write(string(node.Label(m.source)), look.As(page.Link))
		case *ast.Link:
			m.inlines(node, look.As(page.Link), write)
			writeTarget(string(node.Destination), write)
			if len(node.Title) > 0 {
				write(" “"+oneLine(string(node.Title))+"”", page.Comment)
			}
		case *ast.Image:
			write("[image: ", page.Muted)
			m.inlines(node, look|page.Italic, write)
			write("]", page.Muted)
			if _, isBadge := parent.(*ast.Link); !isBadge { // for a badge, where the link leads says enough
				writeTarget(string(node.Destination), write)
			}
		case *ast.RawHTML:
			write(oneLine(string(node.Segments.Value(m.source))), page.Comment)
		}
	}
}

func (m *markdown) words(node *ast.Text, look page.Look, write func(string, page.Look)) {
	value := node.Value(m.source)
	if !node.IsRaw() {
		value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
	}
	write(strings.ReplaceAll(strings.ReplaceAll(string(value), "\r\n", " "), "\n", " "), look)
	switch {
	case node.HardLineBreak():
		m.endRow()
	case node.SoftLineBreak():
		write(" ", look)
	}
}
