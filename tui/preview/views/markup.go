package views

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var (
	xmlView  = View{Name: "XML", Applies: isXML, Render: renderXML, HeadAbove: large}
	htmlView = View{Name: "indented HTML", Applies: isHTML, Render: renderHTML, HeadAbove: large}
)

func isHTML(in *Input) bool { return document.IsHTML(&in.File) }

func isXML(in *Input) bool {
	start := skipSpace(in.Text)
	if !strings.HasPrefix(start, "<") || isHTML(in) {
		return false
	}
	declared := in.IsDeclaredAs("text/xml", "application/xml", "+xml", ".xml", ".svg") || in.Language.Name() == "XML"
	return declared || strings.HasPrefix(start, "<?xml") && !in.IsCode || in.LooksLike("image/svg+xml")
}

// indenter puts each tag on a line of its own, spelt as in the source. An
// element that holds only one line of text stays on one line.
type indenter struct {
	out   strings.Builder
	limit int
	open  []string
	// inline is set while nothing but text, if any, has followed a start tag.
	inline bool
	text   string
	asides []aside
}

func newIndenter(source string) *indenter {
	w := &indenter{limit: content.MaxLaidOut(len(source))}
	w.out.Grow(len(source) + len(source)/2)
	return w
}

// lines writes a piece of source at the current depth, keeping its own indentation after the first line.
func (w *indenter) lines(piece string) {
	margin := "" // that of the first indented line
	for line := range strings.Lines(piece) {
		if skipSpace(line) == "" {
			continue
		}
		if margin == "" {
			margin = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		if w.out.Len() > w.limit {
			return
		}
		if w.out.Len() > 0 {
			w.out.WriteByte('\n')
		}
		for range w.open {
			w.out.WriteString("  ")
		}
		w.out.WriteString(strings.TrimRight(strings.TrimPrefix(line, margin), " \t\r\n"))
	}
}

func (w *indenter) leaf(piece string) {
	w.writeText(w.lines)
	w.inline = false
	from := w.out.Len()
	if w.lines(piece); strings.HasPrefix(piece, "<!") || strings.HasPrefix(piece, "<?") {
		w.asides = append(w.asides, aside{uint32(from), uint32(w.out.Len()), page.Comment})
	}
}

// writeText writes the text that has been waiting.
func (w *indenter) writeText(write func(string)) {
	from := w.out.Len()
	if write(w.text); strings.Contains(w.text, "<") {
		w.asides = append(w.asides, aside{uint32(from), uint32(w.out.Len()), page.Plain})
	}
	w.text = ""
}

func (w *indenter) start(name, tag string) {
	w.leaf(tag)
	w.open, w.inline = append(w.open, name), true
}

func (w *indenter) characters(text string) {
	if w.text != "" {
		w.leaf("")
	}
	w.text = text
}

// end closes the elements from depth inwards.
func (w *indenter) end(depth int, tag string) {
	if w.inline && depth == len(w.open)-1 && !strings.Contains(w.text, "\n") {
		w.writeText(func(text string) { w.out.WriteString(text) })
		w.out.WriteString(tag)
		tag = ""
	}
	w.leaf("")
	w.open = w.open[:depth]
	w.lines(tag)
}

func (w *indenter) err() error {
	switch {
	case len(w.open) > content.MaxDepth:
		return content.ErrTooDeep
	case w.out.Len() > w.limit:
		return content.ErrExpands
	}
	return nil
}

func (w *indenter) page(title, source string) *page.Page {
	w.leaf("")
	laidOut := w.out.String()
	text := page.NewText(laidOut)
	text.Painter = markupPainter(laidOut, w.asides)
	return (&page.Page{Title: title, Body: text, Origin: sameInkOrigin(source, text)}).Numbered()
}

func renderXML(ctx context.Context, in *Input) (*page.Page, error) {
	decoder, w := xml.NewDecoder(in.Reader(ctx, in.Text)), newIndenter(in.Text)
	decoder.Strict = false                                                                         // entities are shown, never looked up
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // it is decoded already
	for w.err() == nil {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		piece := in.Text[start:decoder.InputOffset()]
		if invalid, ok := errors.AsType[*xml.SyntaxError](err); ok && !in.Partial {
			return nil, content.SyntaxErrorAt(in.Text, int(decoder.InputOffset()), invalid.Msg)
		}
		switch {
		case err == nil:
		case in.Partial || errors.Is(err, io.EOF) && len(w.open) == 0:
			return w.page("XML", in.Text), nil
		case errors.Is(err, io.EOF):
			return nil, content.SyntaxErrorAt(in.Text, start, fmt.Sprintf("<%s> is not closed", w.open[len(w.open)-1]))
		default:
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			w.start(token.Name.Local, piece)
		case xml.EndElement:
			if len(w.open) == 0 || w.open[len(w.open)-1] != token.Name.Local {
				return nil, content.SyntaxErrorAt(in.Text, start, fmt.Sprintf("</%s> does not close the open element", token.Name.Local))
			}
			w.end(len(w.open)-1, piece)
		case xml.CharData:
			w.characters(piece)
		default:
			w.leaf(piece)
		}
	}
	return nil, w.err()
}

func renderHTML(ctx context.Context, in *Input) (*page.Page, error) {
	tokens, w, at := html.NewTokenizer(in.Reader(ctx, in.Text)), newIndenter(in.Text), 0
	for w.err() == nil {
		kind := tokens.Next()
		piece := in.Text[at : at+len(tokens.Raw())]
		at += len(piece)
		name, _ := tokens.TagName()
		switch element := atom.Lookup(name); {
		case kind == html.ErrorToken:
			w.leaf(piece)
			return w.page("HTML · indented", in.Text), ctx.Err()
		case kind == html.TextToken:
			w.characters(piece)
		case kind == html.StartTagToken && !document.IsVoidElement(element):
			for len(w.open) > 0 && document.ImpliesEndTag(element, w.open[len(w.open)-1]) {
				w.end(len(w.open)-1, "")
			}
			w.start(string(name), piece)
		case kind == html.EndTagToken && slices.Contains(w.open, string(name)):
			depth := len(w.open) - 1
			for w.open[depth] != string(name) {
				depth--
			}
			w.end(depth, piece)
		default:
			w.leaf(piece)
		}
	}
	return nil, w.err()
}
