package views

import (
	"context"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/syntax"
)

// documentViews has a view for each format that package document turns into text, and then one for that text.
func documentViews() (views []View) {
	for _, format := range document.Formats() {
		view := View{
			Name:      format.Name,
			HeadAbove: largeText,
			Applies:   func(in *Input) bool { return format.Matches(&in.File) },
			Render: func(ctx context.Context, in *Input) (*page.Page, error) {
				return renderDocument(ctx, format, in)
			},
		}
		if format.Unit != "" {
			view.HeadAbove = 1 // a file's size does not tell how long its pages take
		}
		views = append(views, view)
	}
	return append(views, convertedView)
}

// convertedView shows the text that search and a model get, line for line.
var convertedView = View{Name: "text", Applies: isConverted, Render: renderConverted}

func isConverted(in *Input) bool {
	_, found := document.FormatOf(&in.File, false)
	return found || document.IsGzip(&in.File)
}

// NameOfLinesView names the view whose rows are the lines that search counts.
func NameOfLinesView(in *Input) string {
	if isConverted(in) {
		return convertedView.Name
	}
	return Source.Name
}

func renderConverted(ctx context.Context, in *Input) (*page.Page, error) {
	text, err := document.ConvertFile(ctx, &in.File, document.Options{})
	if err != nil {
		return nil, err
	}
	if !text.IsText {
		return nil, errDeclined
	}
	body := page.NewText(text.Content)
	lazy := syntax.Colour(syntax.Detect(text.MIMEType, "", text.Content), body)
	rendered := (&page.Page{Title: capitalised(text.Format) + " · text", Body: body, Lazy: lazy}).Numbered()
	rendered.SourceLines = func(first, last int) (int, int) { return first + 1, last + 1 }
	describeDocument(rendered, text, in)
	return rendered, nil
}

func renderDocument(ctx context.Context, format document.Format, in *Input) (*page.Page, error) {
	drawer := newDocumentDrawer(ctx, in)
	file := in.File
	if in.Partial && !format.IsSource {
		file.Text, _ = content.Decode(in.Part) // half a document does not parse
	}
	text, err := format.Read(ctx, &file, drawer)
	if err != nil {
		return nil, err
	}
	if format.IsSource && text.Content == "" {
		return nil, errDeclined // such as a web app that is all script
	}
	rendered := drawer.finish(capitalised(format.Name))
	if format.IsSource {
		rendered.SourceLines = nil // its lines are counted in the source
	}
	if format.MIMEType == "text/plain" {
		rendered.Prose = false // its lines are as the file has them, with no bullets of ours to wrap beneath
	}
	describeDocument(rendered, text, in)
	return rendered, nil
}

func describeDocument(rendered *page.Page, text document.Text, in *Input) {
	rendered.Pictures = text.Pictures
	if len(text.Sections) > 0 {
		rendered.Summary = content.Count(text.Sections[0].Total, text.Unit) + " · " + content.Size(len(in.Part.Data))
	}
	if !in.Partial {
		rendered.Warning = capitalised(strings.Join(text.Notes, "; "))
	}
}

// capitalised is for words of ours, which start with an ASCII letter.
func capitalised(text string) string {
	first := min(len(text), 1)
	return strings.ToUpper(text[:first]) + text[first:]
}
