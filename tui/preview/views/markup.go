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
	xmlView  = View{Name: "XML", Applies: isXML, Render: renderXML, HeadAbove: largeText}
	htmlView = View{Name: "indented HTML", Applies: isHTML, Render: renderHTML, HeadAbove: largeText}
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

func renderXML(ctx context.Context, in *Input) (*page.Page, error) {
	decoder, w := xml.NewDecoder(in.Reader(ctx, in.Text)), newIndenter(in.Text)
	// Entities are shown and never looked up, and the text is decoded already.
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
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
				reason := fmt.Sprintf("</%s> does not close the open element", token.Name.Local)
				return nil, content.SyntaxErrorAt(in.Text, start, reason)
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
