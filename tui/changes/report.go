package changes

import (
	"context"

	"github.com/mcpview/mcpview/client/compare"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview"
	"github.com/mcpview/mcpview/tui/preview/page"
	"github.com/mcpview/mcpview/tui/preview/views"
)

var looks = map[compare.Role]page.Look{
	compare.Heading: page.Bold, compare.Faint: page.Muted, compare.Inserted: page.Added, compare.Deleted: page.Removed,
	compare.Warning: page.Warning,
}

// report is differences as mcpview diff prints them, followed by a note if that is not empty.
func report(label string, differences []compare.Difference, note string) found {
	var spans []compare.Span
	for i, difference := range differences {
		if i > 0 {
			spans = append(spans, compare.Span{Text: "\n"})
		}
		spans = append(spans, difference.Spans()...)
	}
	switch {
	case note != "" && len(spans) > 0:
		spans = append(spans, compare.Span{Text: "\n" + note + "\n", Role: compare.Warning})
	case note != "":
		spans = []compare.Span{{Text: note + "\n", Role: compare.Warning}}
	case len(spans) == 0:
		spans = []compare.Span{{Text: "No differences.\n", Role: compare.Faint}}
	}
	write := func() *page.Builder {
		var out page.Builder
		for _, span := range spans {
			out.Add(span.Text, looks[span.Role])
		}
		return &out
	}
	view := &views.View{Name: "differences", Render: func(context.Context, *views.Input) (*page.Page, error) {
		return &page.Page{Title: "Diff", Body: write().Text()}, nil
	}}
	text := &resource.Reading{Parts: []resource.Part{{MIMEType: "text/plain", Data: write().String()}}}
	return found{preview.Comparison{Label: label, New: text, View: view}, len(differences) > 0}
}
