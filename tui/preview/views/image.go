package views

import (
	"context"
	"encoding/binary"
	"fmt"
	"image"
	_ "image/gif" // each registers its format
	_ "image/jpeg"
	_ "image/png"
	"strings"

	_ "golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

var imageView = View{Name: "an image", Applies: isImage, Render: renderImage}

func isImage(in *Input) bool {
	return in.IsBinary("image/png", "image/apng", "image/vnd.mozilla.apng",
		"image/jpeg", "image/gif", "image/webp", "image/bmp")
}

const (
	// maxPixels is the size of the largest image that is decoded.
	maxPixels = 50_000_000
	// A cell is taken to be of about this many pixels.
	cellWidth, cellHeight = 8, 16
	// maxSide keeps sending the picture to the terminal from stalling a frame.
	maxSide = 1024
)

func renderImage(ctx context.Context, in *Input) (*page.Page, error) {
	data := essentialPNG(in.Part.Data)
	config, format, err := image.DecodeConfig(strings.NewReader(data))
	if err != nil {
		return nil, err
	}
	turn := orientationOf(data)
	if turn.transposes() {
		config.Width, config.Height = config.Height, config.Width
	}
	dimensions := fmt.Sprintf("%d × %d", config.Width, config.Height)
	if pixels := int64(config.Width) * int64(config.Height); pixels > maxPixels || pixels == 0 {
		return nil, fmt.Errorf("it is %s, and the limit is %d megapixels", dimensions, maxPixels/1_000_000)
	}
	picture, _, err := image.Decode(in.Reader(ctx, data))
	if err != nil {
		return nil, err
	}
	width, height := min(in.Width*cellWidth, maxSide), min(in.Height*cellHeight, maxSide)
	if turn.transposes() {
		width, height = height, width
	}
	return &page.Page{
		Title: "Image", Body: page.NewText(""), DependsOnSize: true,
		Image:   turn.apply(shrink(picture, width, height)),
		Summary: strings.ToUpper(format) + " · " + dimensions + " · " + content.Size(len(in.Part.Data)),
	}, nil
}

// essentialPNG leaves out the chunks of a PNG file that do not affect its pixels. Go's
// decoder refuses a file for a wrong checksum in one of those, where browsers draw it.
func essentialPNG(data string) string {
	const signature, framing = "\x89PNG\r\n\x1a\n", 12
	rest, isPNG := strings.CutPrefix(data, signature)
	if !isPNG {
		return data
	}
	var kept strings.Builder
	kept.WriteString(signature)
	for len(rest) >= framing {
		size := min(int64(binary.BigEndian.Uint32([]byte(rest[:4])))+framing, int64(len(rest)))
		if kind := rest[4:8]; kind[0] < 'a' || kind == "tRNS" {
			kept.WriteString(rest[:size])
		}
		rest = rest[size:]
	}
	return kept.String()
}

// shrink fits a picture into a box. Going by way of twice the size averages
// sixteen pixels into one, at a small share of the cost of a true filter.
func shrink(picture image.Image, width, height int) image.Image {
	size := picture.Bounds().Size()
	scale := min(float64(width)/float64(size.X), float64(height)/float64(size.Y))
	for _, step := range []float64{2 * scale, scale} {
		if step < 1 {
			bounds := image.Rect(0, 0, max(int(float64(size.X)*step), 1), max(int(float64(size.Y)*step), 1))
			smaller := image.NewRGBA(bounds)
			draw.ApproxBiLinear.Scale(smaller, smaller.Bounds(), picture, picture.Bounds(), draw.Src, nil)
			picture = smaller
		}
	}
	return picture
}
