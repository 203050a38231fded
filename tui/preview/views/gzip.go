package views

import (
	"context"

	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// gzipView is a function because, through For, it refers to itself.
func gzipView() View {
	applies := func(in *Input) bool { return document.IsGzip(&in.File) }
	return View{Name: "gzip", Applies: applies, Render: renderGzip, HeadAbove: headSize}
}

func renderGzip(ctx context.Context, in *Input) (*page.Page, error) {
	unpacker, err := document.Unpack(ctx, &in.File)
	if err != nil {
		return nil, err
	}
	var inside *page.Page
	if unpacker.MediaType() == tarType {
		inside, err = listTar(unpacker.Stream(), in.Partial)
	} else {
		inside, err = renderUnpacked(ctx, in, unpacker)
	}
	if err != nil {
		return nil, err
	}
	inside.Title = "Gzip · " + inside.Title
	return inside, nil
}

// renderUnpacked shows the file that a gzip file holds, in that file's default view.
func renderUnpacked(ctx context.Context, in *Input, unpacker *document.Unpacker) (*page.Page, error) {
	limit := document.MaxText
	if in.Partial {
		limit = 2 * headSize
	}
	file, whyCut := unpacker.ReadFile(limit)
	if file == nil {
		return nil, whyCut
	}
	inner := NewInput(file, Options{Width: in.Width, Height: in.Height, Delimiter: in.Delimiter})
	if in.Partial {
		inner = inner.Head()
	}
	offered := For(inner)
	if document.IsGzip(file) || whyCut != nil && !in.Partial {
		offered = nil // a gzip file can hold itself, and half a document does not parse
	}
	inside, _ := Choose(ctx, inner, offered)
	switch {
	case inside == nil:
		return nil, ctx.Err()
	case in.Partial:
		inside.Warning = ""
	case whyCut != nil:
		inside.Warning = "Only the start is shown: " + whyCut.Error()
	}
	return inside, nil
}
