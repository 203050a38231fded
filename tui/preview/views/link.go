package views

import (
	"context"

	"github.com/mcpview/mcpview/tui/preview/page"
)

var linkView = View{Name: "a link", Applies: func(in *Input) bool { return in.Part.Link }, Render: renderLink}

func renderLink(_ context.Context, in *Input) (*page.Page, error) {
	var out page.Builder
	out.Add("→ ", page.Accent)
	out.Add(in.Part.URI, page.Link)
	summary := "A link to a resource"
	if in.Declared != "" {
		summary += " · " + in.Declared
	}
	return &page.Page{Title: "Link", Body: out.Text(), Summary: summary}, nil
}
