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
	body, lazy := syntax.Body(language, in.Text)
	if !language.Known() {
		body.Painter = levelPainter(body)
	}
	source := linesPage(language.Name(), body)
	source.Lazy = lazy
	if isConverted(in) {
		source.SourceLines = nil // ranges count the lines of its text
	}
	if in.Charset != "utf-8" {
		source.Title += " · " + strings.ToUpper(in.Charset)
	}
	return source, nil
}

// linesPage is a page whose rows are the lines of the source.
func linesPage(title string, text *page.Text) *page.Page {
	lines := (&page.Page{Title: title, Body: text}).Numbered()
	lines.SourceLines = func(first, last int) (int, int) { return first + 1, last + 1 }
	return lines
}
