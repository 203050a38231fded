package views

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

	"github.com/mcpview/mcpview/tui/preview/page"
)

// The tags and attributes with which a README centres its logo and badges. They hide no words, so they are drawn as
// the Markdown that they stand for. Any other HTML shows as it is written, since a model reads it.
var (
	headingTags = []string{"h1", "h2", "h3", "h4", "h5", "h6"}
	lineTags    = append([]string{"br", "center", "div", "p"}, headingTags...)
	layoutTags  = append([]string{"a", "b", "em", "i", "img", "picture", "source", "strong"}, lineTags...)

	oneWordAttributes = []string{"align", "height", "href", "rel", "src", "srcset", "target", "width"}
)

// htmlLink is an <a> whose end has not come yet.
type htmlLink struct {
	target  string
	isBadge bool
}

// layoutTokens splits HTML into text and layout tags. It fails if there is anything else.
func layoutTokens(source []byte) (tokens []html.Token, ok bool) {
	tokenizer := html.NewTokenizer(bytes.NewReader(source))
	for tokenizer.Next() != html.ErrorToken {
		length := len(tokenizer.Raw())
		token := tokenizer.Token()
		// The tokenizer drops whatever follows the name in an end tag.
		dropsWords := token.Type == html.EndTagToken && length > len("</ >")+len(token.Data)
		if dropsWords || token.Type != html.TextToken && !isLayoutTag(token) {
			return nil, false
		}
		tokens = append(tokens, token)
	}
	return tokens, len(tokenizer.Raw()) == 0
}

func isLayoutTag(token html.Token) bool {
	if token.Type == html.CommentToken || token.Type == html.DoctypeToken || !slices.Contains(layoutTags, token.Data) {
		return false
	}
	return !slices.ContainsFunc(token.Attr, func(a html.Attribute) bool {
		switch a.Key {
		case "alt":
			return token.Data != "img"
		case "media":
			return !slices.Contains([]string{"(prefers-color-scheme: dark)", "(prefers-color-scheme: light)"}, a.Val)
		}
		return !slices.Contains(oneWordAttributes, a.Key) || len(strings.Fields(a.Val)) > 1
	})
}

func attribute(token html.Token, name string) string {
	if i := slices.IndexFunc(token.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return token.Attr[i].Val
	}
	return ""
}

func isVisible(token html.Token) bool {
	if token.Type == html.TextToken {
		return strings.TrimSpace(token.Data) != ""
	}
	return token.Data == "img"
}

func (m *markdown) htmlBlock(lines *text.Segments) {
	tokens, ok := layoutTokens(lines.Value(m.source))
	if !ok {
		m.code(lines, "html", "")
		return
	}
	if !slices.ContainsFunc(tokens, isVisible) {
		return
	}
	m.beginSourceRows()
	look, isRowEmpty, spaceIsDue := page.Plain, true, false
	for _, token := range tokens {
		isText := token.Type == html.TextToken
		spaceIsDue = spaceIsDue || isText && strings.TrimLeft(token.Data, " \t\r\n") != token.Data
		if isVisible(token) {
			if spaceIsDue && !isRowEmpty {
				m.write(" ", page.Plain)
			}
			isRowEmpty, spaceIsDue = false, isText && strings.TrimRight(token.Data, " \t\r\n") != token.Data
		}
		if isText {
			if isVisible(token) {
				m.write(strings.Join(strings.Fields(token.Data), " "), look)
			}
			continue
		}
		look = m.layoutTag(token, look, page.Plain, m.write)
		if slices.Contains(lineTags, token.Data) && !isRowEmpty {
			m.endRow()
			isRowEmpty = true
		}
	}
	m.endSourceLines(lines)
}

// inlineHTML writes a tag within a paragraph, and returns the look of what follows it.
func (m *markdown) inlineHTML(source []byte, look, outer page.Look, write func(string, page.Look)) page.Look {
	tokens, ok := layoutTokens(source)
	// Within a sentence, a tag such as <div> is more often spoken of than used.
	if !ok || len(tokens) != 1 || slices.Contains(lineTags, tokens[0].Data) && tokens[0].Data != "br" {
		write(oneLine(string(source)), page.Comment)
		return look
	}
	if tokens[0].Data == "br" {
		write(" ", look)
	}
	return m.layoutTag(tokens[0], look, outer, write)
}

// layoutTag writes what a tag stands for, and returns the look of what follows it. outer is the look outside all tags.
func (m *markdown) layoutTag(tag html.Token, look, outer page.Look, write func(string, page.Look)) page.Look {
	if tag.Type == html.EndTagToken {
		if tag.Data == "a" {
			if !m.link.isBadge {
				writeTarget(m.link.target, write)
			}
			m.link = htmlLink{}
		}
		return outer
	}
	switch tag.Data {
	case "a":
		m.link = htmlLink{target: attribute(tag, "href")}
		return look.As(page.Link)
	case "img":
		m.link.isBadge = true
		write("[", page.Muted)
		write(cmp.Or(oneLine(attribute(tag, "alt")), "image"), look|page.Italic)
		write("]", page.Muted)
	case "b", "strong":
		return look | page.Bold
	case "i", "em":
		return look | page.Italic
	}
	if level := slices.Index(headingTags, tag.Data) + 1; level > 0 {
		return headingLook(level)
	}
	return look
}
