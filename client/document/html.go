package document

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/mcpview/mcpview/client/content"
)

var htmlFormat = Format{Name: "HTML", IsSource: true, Matches: IsHTML, Convert: convertHTML}

var htmlLabels = []string{"text/html", "application/xhtml+xml", ".html", ".htm", ".xhtml"}

// IsHTML reports whether a file is declared as HTML, or looks like it.
func IsHTML(file *File) bool {
	return file.IsDeclaredAs(htmlLabels...) && file.Text != "" || file.LooksLike("text/html")
}

// htmlConverter writes the text of a document as its tags arrive, without building its tree.
type htmlConverter struct {
	out *Writer
	// open has the elements that have not ended, outermost first, after one that stands for the document.
	open []htmlElement
	// pendingSpace is set when white space has been seen since the last word.
	pendingSpace bool
	// midLine is set once the line has text, and newParagraph until the paragraph has.
	midLine, newParagraph bool

	// lastStyle is that of the latest text.
	lastStyle Style
	// unseen has the hidden stretches that have not been passed, and offset is where the latest token ends.
	unseen []*unseenSource
	offset int

	table htmlTable
	// cell, if set, is the cell of table that takes the text.
	cell *Cell
}

type htmlElement struct {
	name  atom.Atom
	style Style
	href  string // of a link
	list  htmlList
}

func convertHTML(ctx context.Context, file *File, out *Writer) error {
	c := &htmlConverter{out: out, open: []htmlElement{{}}, unseen: unseenInHTML(ctx, file.Text)}
	tokens := html.NewTokenizer(file.Reader(ctx, file.Text))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		c.offset += len(tokens.Raw())
		switch token := tokens.Token(); kind {
		case html.TextToken:
			c.textToken(token.Data)
		case html.StartTagToken, html.SelfClosingTagToken:
			c.start(token)
			if kind == html.SelfClosingTagToken || IsVoidElement(token.DataAtom) {
				c.end(token.DataAtom)
			}
		case html.EndTagToken:
			c.end(token.DataAtom)
		}
		if len(c.open) > content.MaxDepth {
			return content.ErrTooDeep
		}
		if err := out.Err(); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	c.flushTable()
	return out.Err()
}

func (c *htmlConverter) innermost() *htmlElement { return &c.open[len(c.open)-1] }

func (c *htmlConverter) isInside(names ...atom.Atom) bool {
	return slices.ContainsFunc(c.open[1:], func(e htmlElement) bool { return slices.Contains(names, e.name) })
}

// write adds text to the open cell, or else to the current line.
func (c *htmlConverter) write(text string, style Style) {
	c.lastStyle = style
	if c.cell != nil {
		*c.cell = append(*c.cell, Span{text, style})
		return
	}
	c.out.Text(Span{text, style})
	c.midLine, c.newParagraph = true, false
}

// followsText reports whether the open cell, or else the current line, has text already.
func (c *htmlConverter) followsText() bool {
	if c.cell != nil {
		return len(*c.cell) > 0
	}
	return c.midLine
}

func (c *htmlConverter) endLine() {
	c.out.EndLine()
	c.midLine = false
}

// textToken marks text that is hidden by more than its elements' own attributes say.
func (c *htmlConverter) textToken(text string) {
	for len(c.unseen) > 0 && c.unseen[0].end < c.offset {
		c.unseen = c.unseen[1:]
	}
	if len(c.unseen) > 0 && c.unseen[0].start < c.offset {
		style := &c.innermost().style
		defer func(own Mark) { style.Mark = own }(style.Mark)
		style.Mark = Hidden
	}
	c.text(text)
}

func (c *htmlConverter) text(text string) {
	switch {
	case text == "" || c.isInside(hiddenElements...):
	case c.cell == nil && c.isInside(atom.Pre):
		c.preformatted(text)
	default:
		c.words(text)
	}
}

func (c *htmlConverter) preformatted(text string) {
	if c.newParagraph {
		text = strings.TrimPrefix(text, "\n") // HTML ignores a line end right after <pre>
	}
	for line := range strings.Lines(text) {
		if c.out.Err() != nil {
			return
		}
		c.write(line, c.innermost().style)
		c.midLine = !strings.HasSuffix(line, "\n")
	}
}

// words writes text with each run of white space as one space.
func (c *htmlConverter) words(text string) {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) })
	if len(words) > 0 {
		if (c.pendingSpace || text[0] <= ' ') && c.followsText() {
			c.write(" ", styleBetween(c.lastStyle, c.innermost().style))
		}
		c.write(strings.Join(words, " "), c.innermost().style)
	}
	c.pendingSpace = text[len(text)-1] <= ' '
}

// breakAt ends the line or the paragraph, if the element that starts or ends here calls for it.
func (c *htmlConverter) breakAt(name atom.Atom) {
	isList := name == atom.Ul || name == atom.Ol
	isParagraph := isList && !c.isInside(atom.Li) || slices.Contains(paragraphElements, name) || headingLevel(name) > 0
	switch {
	case !isList && !isParagraph && !slices.Contains(lineElements, name):
	case c.cell != nil:
		c.pendingSpace = true
	case isParagraph:
		c.out.EndParagraph()
		c.midLine, c.newParagraph = false, true
	default:
		c.endLine()
	}
}

func attribute(token html.Token, name string) string {
	if i := slices.IndexFunc(token.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return token.Attr[i].Val
	}
	return ""
}

func hasAttribute(token html.Token, name string) bool {
	return slices.ContainsFunc(token.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func numberAttribute(token html.Token, name string, otherwise int) int {
	if number, err := strconv.Atoi(strings.TrimSpace(attribute(token, name))); err == nil {
		return number
	}
	return otherwise
}

func (c *htmlConverter) start(token html.Token) {
	name := token.DataAtom
	for ImpliesEndTag(name, c.innermost().name.String()) {
		c.end(c.innermost().name)
	}
	if name == atom.Table {
		c.flushTable() // a table inside another is for layout, and is written after it
	}
	c.breakAt(name)
	parent := c.innermost()
	opened := htmlElement{name: name, style: styleByAttributes(token, styleInside(name, parent.style))}
	switch name {
	case atom.A:
		opened.href = attribute(token, "href")
		if opened.href != "" {
			opened.style.Role = Link
		}
	case atom.Img:
		if alt := attribute(token, "alt"); alt != "" {
			c.text(" [image: " + alt + "] ")
		}
	case atom.Hr:
		c.out.Rule()
		c.midLine = false
	case atom.Blockquote:
		c.out.Indent(Block{Kind: Quote})
	case atom.Dd, atom.Pre:
		c.out.Indent(Block{Kind: Indented})
	case atom.Input:
		if strings.EqualFold(attribute(token, "type"), "checkbox") {
			c.text(map[bool]string{false: " [ ] ", true: " [x] "}[hasAttribute(token, "checked")])
		}
	case atom.Ol:
		opened.list = newHTMLList(token)
	case atom.Li:
		if parent.name == atom.Ol {
			c.out.Indent(parent.list.nextItem(token))
		} else {
			c.out.Indent(Block{Kind: BulletItem})
		}
	case atom.Thead, atom.Tbody, atom.Tfoot:
		c.table.spanning = nil // no cell spans groups of rows
	case atom.Tr:
		c.startRow()
	case atom.Td, atom.Th:
		c.cell = c.table.startCell(token)
	}
	c.open = append(c.open, opened)
}

// end closes the innermost open element of a name, and all inside it.
func (c *htmlConverter) end(name atom.Atom) {
	if !c.isInside(name) {
		return
	}
	for c.innermost().name != name {
		c.closeInnermost()
	}
	c.closeInnermost()
}

func (c *htmlConverter) closeInnermost() {
	closed := *c.innermost()
	c.open = c.open[:len(c.open)-1]
	switch closed.name {
	case atom.A:
		if IsExternalLink(closed.href) {
			c.write(closed.href, Style{Role: LinkTarget, Mark: closed.style.Mark})
		}
	case atom.Blockquote, atom.Dd, atom.Pre, atom.Li:
		c.out.Outdent()
	case atom.Td, atom.Th:
		c.cell = nil
	case atom.Table:
		c.flushTable()
	}
	if level := headingLevel(closed.name); level > 0 && c.cell == nil {
		c.out.EndHeading(level)
	}
	c.breakAt(closed.name)
}
