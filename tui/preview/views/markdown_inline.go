package views

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/mcpview/mcpview/tui/preview/page"
)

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
