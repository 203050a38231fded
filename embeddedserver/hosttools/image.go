package hosttools

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // each registers its format
	"image/jpeg"
	_ "image/png"
	"slices"

	_ "golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"
)

const (
	// maxImageSide keeps an image near 3,000 tokens.
	maxImageSide = 1568
	// maxImageBytes keeps it below a megabyte in base64.
	maxImageBytes = 700 << 10
	// maxPixels bounds the memory of an image that must be scaled.
	maxPixels = 64 << 20
)

// formatsOfModels are those that models take as they are.
var formatsOfModels = []string{"png", "jpeg", "gif", "webp"}

func isImage(data []byte) bool {
	_, _, err := image.DecodeConfig(bytes.NewReader(data))
	return err == nil
}

// fitImage returns the image itself if hosts take it, and else a smaller JPEG. It always decodes
// the image, because a damaged one would fail every later request of the model's conversation.
func fitImage(data []byte) (fitted []byte, mimeType string, err error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, "", err
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return nil, "", fmt.Errorf("%d by %d pixels are too many", size.Width, size.Height)
	}
	original, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, "", err
	}
	longest := max(size.Width, size.Height, 1)
	fits := longest <= maxImageSide && len(data) <= maxImageBytes && slices.Contains(formatsOfModels, format)
	for side := min(longest, maxImageSide); !fits; side = side * 3 / 4 {
		scaled := image.NewRGBA(image.Rect(0, 0, max(size.Width*side/longest, 1), max(size.Height*side/longest, 1)))
		draw.Draw(scaled, scaled.Rect, image.White, image.Point{}, draw.Src) // JPEG has no transparency
		draw.BiLinear.Scale(scaled, scaled.Rect, original, original.Bounds(), draw.Over, nil)
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, scaled, &jpeg.Options{Quality: 85}); err != nil {
			return nil, "", err
		}
		data, format, fits = encoded.Bytes(), "jpeg", encoded.Len() <= maxImageBytes
	}
	return data, "image/" + format, nil
}
