package views

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/mcpview/mcpview/tui/preview/page"
)

func (m *markdown) inlines(parent ast.Node, look page.Look, write func(string, page.Look)) {
	outer := look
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
			if !isBadge(node.FirstChild()) {
				writeTarget(string(node.Destination), write)
			}
			if len(node.Title) > 0 {
				write(" “"+oneLine(string(node.Title))+"”", page.Comment)
			}
		case *ast.Image:
			m.image(node, look|page.Italic, write)
		case *ast.RawHTML:
			look = m.inlineHTML(node.Segments.Value(m.source), look, outer, write)
		}
	}
}

// isBadge reports whether a node is an image that is all of a link. Its addresses would bury the text around it.
func isBadge(node ast.Node) bool {
	return node != nil && node.Kind() == ast.KindImage &&
		node.Parent().Kind() == ast.KindLink && node.Parent().ChildCount() == 1
}

func (m *markdown) image(node *ast.Image, look page.Look, write func(string, page.Look)) {
	write("[", page.Muted)
	if node.HasChildren() {
		m.inlines(node, look, write)
	} else {
		write("image", look)
	}
	write("]", page.Muted)
	if !isBadge(node) {
		writeTarget(string(node.Destination), write)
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
