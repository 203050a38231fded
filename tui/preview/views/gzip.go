package views

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/page"
)

const gzipType = "application/gzip"

var gzipView View

// The view is set here because it refers, through For, to itself.
func init() {
	gzipView = View{Name: "gzip", Applies: func(in *Input) bool { return in.is(gzipType) }, Render: renderGzip, HeadAbove: headSize}
}

// MaxInflated is how much of a gzip file's content is shown. A tar file inside
// is not kept in memory, and is listed up to tarRatio times the packed size if that is more.
const MaxInflated, tarRatio = 32_000_000, 20

func renderGzip(ctx context.Context, in *Input) (*page.Page, error) {
	inflater, err := gzip.NewReader(in.reader(ctx, in.Part.Data))
	if err != nil {
		return nil, err
	}
	inflated := bufio.NewReader(inflater)
	start, _ := inflated.Peek(inflated.Size()) // an error comes again when it is read
	var inside *page.Page
	if content.Sniff(string(start)) == "application/x-tar" {
		inside, err = listTar(&capped{inflated, 0, max(MaxInflated, tarRatio*len(in.Part.Data))}, in.Partial)
	} else {
		inside, err = renderInflated(ctx, in, inflated)
	}
	if err != nil {
		return nil, err
	}
	inside.Title, inside.Origin = "Gzip · "+inside.Title, nil
	return inside, nil
}

func renderInflated(ctx context.Context, in *Input, inflated io.Reader) (*page.Page, error) {
	limit := MaxInflated
	if in.Partial {
		limit = 2 * headSize
	}
	// A gzip file ends with the size of its content.
	var data strings.Builder
	data.Grow(int(min(binary.LittleEndian.Uint32([]byte(in.Part.Data[len(in.Part.Data)-4:])), uint32(limit))))
	_, cut := io.Copy(&data, &capped{inflated, 0, limit})
	if cut != nil && data.Len() == 0 {
		return nil, cut
	}
	part := resource.Part{Data: data.String(), Blob: true}
	inner := NewInput(part, strings.TrimSuffix(in.Name, path.Ext(in.Name)), Setting{Width: in.Width, Height: in.Height, Progress: in.Progress})
	if in.Partial {
		inner = inner.Head()
	}
	offered := For(inner)
	if inner.is(gzipType) || cut != nil && !in.Partial {
		offered = nil // a gzip file can hold itself, and half a document does not parse
	}
	inside, _ := Choose(ctx, inner, offered)
	switch {
	case inside == nil:
		return nil, ctx.Err()
	case in.Partial:
		inside.Warning = ""
	case cut != nil:
		inside.Warning = "Only the start is shown: " + cut.Error()
	}
	return inside, nil
}

// capped is a reader that fails once it has given more than limit bytes.
type capped struct {
	from        io.Reader
	done, limit int
}

func (c *capped) Read(buffer []byte) (int, error) {
	n, err := c.from.Read(buffer)
	if c.done += n; c.done > c.limit {
		return max(n-(c.done-c.limit), 0), fmt.Errorf("it unpacks to more than %s", content.Size(c.limit))
	}
	return n, err
}
