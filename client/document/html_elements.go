package document

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	// hiddenElements hold nothing that a reader of the page sees as text.
	hiddenElements = []atom.Atom{atom.Script, atom.Style, atom.Template, atom.Svg, atom.Noscript, atom.Iframe}
	// lineElements start and end a line, and paragraphElements a paragraph.
	lineElements = []atom.Atom{
		atom.Div, atom.Br, atom.Dt, atom.Dd, atom.Li, atom.Section, atom.Article, atom.Header, atom.Footer, atom.Nav,
		atom.Main, atom.Aside, atom.Form, atom.Option, atom.Summary, atom.Caption, atom.Figcaption,
	}
	paragraphElements = []atom.Atom{
		atom.P, atom.Pre, atom.Blockquote, atom.Table, atom.Dl, atom.Figure, atom.Title, atom.Hr,
	}
	headingElements = []atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}
	voidElements    = []atom.Atom{
		atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link, atom.Meta,
		atom.Param, atom.Source, atom.Track, atom.Wbr,
	}
	// closedBy says which open elements each start tag ends.
	closedBy = map[atom.Atom][]string{
		atom.P:      {"p"},
		atom.Li:     {"p", "li"},
		atom.Dt:     {"p", "dt", "dd"},
		atom.Dd:     {"p", "dt", "dd"},
		atom.Option: {"option"},
		atom.Td:     {"p", "td", "th"},
		atom.Th:     {"p", "td", "th"},
		atom.Tr:     {"p", "td", "th", "tr"},
	}
)

// IsVoidElement reports whether an HTML element never has content or an end tag.
func IsVoidElement(element atom.Atom) bool { return slices.Contains(voidElements, element) }

// ImpliesEndTag reports whether a start tag ends an open element, whose end tag HTML allows to be left out.
func ImpliesEndTag(start atom.Atom, open string) bool { return slices.Contains(closedBy[start], open) }

// headingLevel is 0 for an element that is not a heading.
func headingLevel(element atom.Atom) int { return slices.Index(headingElements, element) + 1 }

// styleByAttributes adds what an element's own attributes say of its text.
func styleByAttributes(token html.Token, style Style) Style {
	css := strings.ToLower(strings.ReplaceAll(attribute(token, "style"), " ", ""))
	style.Struck = style.Struck || strings.Contains(css, "line-through")
	if hasAttribute(token, "hidden") || strings.Contains(css, "display:none") {
		style.Mark = Hidden
	}
	return style
}

// styleBetween is the style of a space, which keeps together words that are struck out or marked alike.
func styleBetween(before, after Style) Style {
	style := Style{Struck: before.Struck && after.Struck}
	if before.Mark == after.Mark {
		style.Mark = after.Mark
	}
	return style
}

// styleInside returns the style of an element's text, given that of the text around the element.
func styleInside(element atom.Atom, style Style) Style {
	switch element {
	case atom.B, atom.Strong, atom.Dt:
		style.Bold = true
	case atom.I, atom.Em:
		style.Italic = true
	case atom.Del, atom.S, atom.Strike:
		style.Struck = true
	case atom.Sup:
		style.Superscript = true
	case atom.Sub:
		style.Subscript = true
	case atom.U, atom.Ins:
		style.Underline = true
	case atom.Code, atom.Pre, atom.Kbd, atom.Tt:
		style.Role = Code
	case atom.Title:
		style.Role = Title
	case atom.Th:
		style.Role, style.Bold = MinorHeading, true
	case atom.H1, atom.H2:
		style.Role = Heading
	case atom.H3, atom.H4, atom.H5, atom.H6:
		style.Role, style.Bold = MinorHeading, true
	}
	return style
}
