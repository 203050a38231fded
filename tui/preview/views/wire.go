package views

import (
	"context"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var wireView = View{Name: "the reply", Applies: func(in *Input) bool { return in.Wire != nil }, Render: renderWire}

func renderWire(_ context.Context, in *Input) (*page.Page, error) {
	laidOut, err := content.IndentJSON(in.Wire())
	if err != nil {
		return nil, err
	}
	return jsonPage("Wire", laidOut), nil
}
