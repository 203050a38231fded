package views

import (
	"context"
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

var imageView = View{Name: "an image", Render: renderImage, Applies: func(in *Input) bool {
	return in.is("image/png", "image/apng", "image/vnd.mozilla.apng", "image/jpeg", "image/gif", "image/webp", "image/bmp")
}}

const (
	// MaxPixels is the size of the largest image that is decoded.
	MaxPixels = 50_000_000
	// A cell is taken to be of about this many pixels.
	cellWidth, cellHeight = 8, 16
	// maxSide keeps sending the picture to the terminal from stalling a frame.
	maxSide = 1024
)

func renderImage(ctx context.Context, in *Input) (*page.Page, error) {
	config, format, err := image.DecodeConfig(strings.NewReader(in.Part.Data))
	if err != nil {
		return nil, err
	}
	dimensions := fmt.Sprintf("%d × %d", config.Width, config.Height)
	if pixels := int64(config.Width) * int64(config.Height); pixels > MaxPixels || pixels == 0 {
		return nil, fmt.Errorf("it is %s, and the limit is %d megapixels", dimensions, MaxPixels/1_000_000)
	}
	picture, _, err := image.Decode(in.reader(ctx, in.Part.Data))
	if err != nil {
		return nil, err
	}
	return &page.Page{
		Title: "Image", Body: page.NewText(""), Fitted: true,
		Image:   shrink(picture, min(in.Width*cellWidth, maxSide), min(in.Height*cellHeight, maxSide)),
		Summary: strings.ToUpper(format) + " · " + dimensions + " · " + content.Size(len(in.Part.Data)),
	}, nil
}

// shrink fits a picture into a box. Going by way of twice the size averages
// sixteen pixels into one, at a small share of the cost of a true filter.
func shrink(picture image.Image, width, height int) image.Image {
	size := picture.Bounds().Size()
	scale := min(float64(width)/float64(size.X), float64(height)/float64(size.Y))
	for _, step := range []float64{2 * scale, scale} {
		if step < 1 {
			smaller := image.NewRGBA(image.Rect(0, 0, max(int(float64(size.X)*step), 1), max(int(float64(size.Y)*step), 1)))
			draw.ApproxBiLinear.Scale(smaller, smaller.Bounds(), picture, picture.Bounds(), draw.Src, nil)
			picture = smaller
		}
	}
	return picture
}
