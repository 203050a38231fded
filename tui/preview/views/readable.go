package views

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var readableView = View{Name: "HTML", Applies: isHTML, Render: renderReadable, HeadAbove: large}

// element is an open HTML element that changes how its text is written.
type element struct {
	atom.Atom
	look   page.Look
	target string
	items  int
}

// readable writes the text of an HTML document as its tags arrive, without building its tree.
type readable struct {
	prose
	open []element
	// space is set when white space has been seen since the last word.
	space bool
	// cells is the table being collected, and cell the one that takes the text, if any.
	cells [][]*page.Builder
	cell  *page.Builder
	// held counts the rows and cells in cells.
	held int
}

var (
	unreadElements = []atom.Atom{atom.Script, atom.Style, atom.Template, atom.Svg, atom.Noscript, atom.Iframe}
	rowElements    = []atom.Atom{
		atom.Div, atom.Br, atom.Dt, atom.Dd, atom.Li, atom.Section, atom.Article, atom.Header, atom.Footer, atom.Nav, atom.Main,
		atom.Aside, atom.Form, atom.Option, atom.Summary, atom.Caption, atom.Figcaption,
	}
	paragraphElements = []atom.Atom{atom.P, atom.Pre, atom.Blockquote, atom.Table, atom.Dl, atom.Figure, atom.Title, atom.Hr}
	headings          = []atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}
	elementLooks      = map[atom.Atom]page.Look{
		atom.B: page.Bold, atom.Strong: page.Bold, atom.Dt: page.Bold, atom.I: page.Italic, atom.Em: page.Italic, atom.U: page.Underline,
		atom.Code: page.Code, atom.Pre: page.Code, atom.Kbd: page.Code, atom.Tt: page.Code, atom.Th: page.Key | page.Bold, atom.Title: page.Comment,
	}
)

func renderReadable(ctx context.Context, in *Input) (*page.Page, error) {
	r := &readable{prose: newProse(ctx, in), open: []element{{}}}
	tokens := html.NewTokenizer(in.reader(ctx, in.Text))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		switch token := tokens.Token(); kind {
		case html.TextToken:
			r.text(token.Data)
		case html.StartTagToken, html.SelfClosingTagToken:
			r.start(token)
			if kind == html.SelfClosingTagToken || slices.Contains(voidElements, token.DataAtom) {
				r.end(token.DataAtom)
			}
		case html.EndTagToken:
			r.end(token.DataAtom)
		}
		if len(r.open) > content.MaxDepth {
			return nil, content.ErrTooDeep
		}
		if err := r.err(); err != nil {
			return nil, err
		}
	}
	r.flushTable()
	if err := r.err(); err != nil {
		return nil, err
	}
	if r.out.Len() == 0 {
		return nil, ErrDeclined // such as an app that is all script
	}
	return r.page("HTML"), nil
}

func (r *readable) within(atoms ...atom.Atom) bool {
	return slices.ContainsFunc(r.open, func(e element) bool { return slices.Contains(atoms, e.Atom) })
}

func (r *readable) put(text string, look page.Look) {
	if r.cell != nil {
		r.cell.Add(text, look)
	} else {
		r.write(text, look)
	}
}

func (r *readable) text(text string) {
	look := r.open[len(r.open)-1].look
	switch {
	case r.within(unreadElements...):
	case r.cell == nil && r.within(atom.Pre):
		if r.gap {
			text = strings.TrimPrefix(text, "\n") // the one after <pre>
		}
		for line := range strings.Lines(text) {
			if r.err() != nil {
				return
			}
			if r.write(strings.TrimSuffix(line, "\n"), look); strings.HasSuffix(line, "\n") {
				r.endRow()
			}
		}
	case text != "":
		if words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) }); len(words) > 0 {
			if (r.space || text[0] <= ' ') && (r.cell == nil && r.midRow || r.cell != nil && r.cell.Len() > 0) {
				r.put(" ", page.Plain)
			}
			r.put(strings.Join(words, " "), look)
		}
		r.space = text[len(text)-1] <= ' '
	}
}

// boundary breaks the text where a block starts or ends.
func (r *readable) boundary(name atom.Atom) {
	isList := name == atom.Ul || name == atom.Ol
	isParagraph := isList && !r.within(atom.Li) || slices.Contains(paragraphElements, name) || slices.Contains(headings, name)
	switch {
	case !isList && !isParagraph && !slices.Contains(rowElements, name):
	case r.cell != nil:
		r.space = true
	case isParagraph:
		r.separate()
	default:
		r.endRow()
	}
}

func attribute(token html.Token, name string) string {
	if i := slices.IndexFunc(token.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return token.Attr[i].Val
	}
	return ""
}

func (r *readable) start(token html.Token) {
	name := token.DataAtom
	for slices.Contains(closedBy[name], r.open[len(r.open)-1].String()) {
		r.end(r.open[len(r.open)-1].Atom)
	}
	if name == atom.Table {
		r.flushTable() // one inside another is for layout, and is written after it
	}
	r.boundary(name)
	parent := &r.open[len(r.open)-1]
	opened := element{Atom: name, look: parent.look | elementLooks[name]}
	if role := elementLooks[name].Role(); role != page.Plain {
		opened.look = opened.look.As(role)
	}
	switch name {
	case atom.A:
		if opened.target = attribute(token, "href"); opened.target != "" {
			opened.look = opened.look.As(page.Link)
		}
	case atom.Img:
		if alt := attribute(token, "alt"); alt != "" {
			r.text(" [image: " + alt + "] ")
		}
	case atom.Hr:
		r.rule("╌", 100)
	case atom.Blockquote:
		r.push(quoteBar)
	case atom.Dd, atom.Pre:
		r.push("  ")
	case atom.Li:
		if parent.items++; parent.Atom == atom.Ol {
			r.push(fmt.Sprintf("%d. ", parent.items))
		} else {
			r.push(bullet(len(r.margins)))
		}
	case atom.Tr:
		if r.held > maxTableCells {
			r.flushTable() // the rest is written as another table
		}
		r.cells = append(r.cells, nil)
		r.held++
	case atom.Td, atom.Th:
		if last := len(r.cells) - 1; last >= 0 && len(r.cells[last]) < MaxColumns {
			r.cell = new(page.Builder)
			r.held++
			r.cells[last] = append(r.cells[last], r.cell)
		}
	}
	if level := slices.Index(headings, name) + 1; level > 0 {
		opened.look = headingLook(level)
	}
	r.open = append(r.open, opened)
}

// end closes the innermost open element of a name, and all inside it.
func (r *readable) end(name atom.Atom) {
	for more := slices.ContainsFunc(r.open[1:], func(e element) bool { return e.Atom == name }); more; {
		closed := r.open[len(r.open)-1]
		r.open, more = r.open[:len(r.open)-1], closed.Atom != name
		switch closed.Atom {
		case atom.A:
			writeTarget(closed.target, r.put)
		case atom.Blockquote, atom.Dd, atom.Pre, atom.Li:
			r.pop()
		case atom.Td, atom.Th:
			r.cell = nil
		case atom.Table:
			r.flushTable()
		}
		if level := slices.Index(headings, closed.Atom) + 1; level > 0 && r.cell == nil {
			r.underline(level)
		}
		r.boundary(closed.Atom)
	}
}

func (r *readable) flushTable() {
	rows := slices.DeleteFunc(r.cells, func(row []*page.Builder) bool { return len(row) == 0 })
	r.cells, r.cell, r.held = nil, nil, 0
	if len(rows) > 0 {
		r.endRow()
		r.table(rows, nil, func(int) {})
	}
}
