package views

import (
	"context"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/syntax"
)

// Source shows text line for line.
var Source = View{Name: "source", Applies: hasSource, Render: renderSource}

func hasSource(in *Input) bool { return in.IsText && !in.Part.Link }

func renderSource(_ context.Context, in *Input) (*page.Page, error) {
	language := in.Language
	if !language.Known() && content.LooksLikeJSON(in.Text) {
		language = syntax.Named("json")
	}
	source := sourcePage(language, page.NewText(in.Text))
	if isConverted(in) {
		source.SourceLines, source.Extend = nil, nil // ranges count the lines of its text
	}
	if in.Charset != "utf-8" {
		source.Title += " · " + strings.ToUpper(in.Charset)
		source.Extend = nil // it is decoded whole in any case
	}
	return source, nil
}

func sourcePage(language syntax.Language, text *page.Text) *page.Page {
	source := linesPage(language.Name(), text)
	source.Lazy = syntax.Colour(language, text)
	if source.Lazy == nil {
		text.Painter = levelPainter(text)
	}
	source.Extend = func(longer string) *page.Page { return sourcePage(language, text.Extended(longer)) }
	return source
}

// linesPage is a page whose rows are the lines of the source.
func linesPage(title string, text *page.Text) *page.Page {
	lines := (&page.Page{Title: title, Body: text}).Numbered()
	lines.SourceLines = func(first, last int) (int, int) { return first + 1, last + 1 }
	return lines
}
