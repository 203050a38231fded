package bundle

import (
	"image"
	_ "image/gif" // each registers its format
	_ "image/jpeg"
	_ "image/png"
	"math"
	"strings"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"
)

// ImageRule names the published rule by which images are counted.
const ImageRule = "Anthropic's 28-pixel patches"

// A model sees an image as square patches of one token each, after scaling it down to these limits.
const (
	patchPixels    = 28
	longestEdge    = 2576
	maxImageTokens = 4784
)

// imageTokens estimates an image from its header. It is 0 for anything else.
func imageTokens(data string) int {
	size, _, err := image.DecodeConfig(strings.NewReader(data))
	if err != nil || size.Width <= 0 || size.Height <= 0 {
		return 0
	}
	return patches(size.Width, size.Height)
}

// patches counts those of the largest size, in the same proportions, that is within the limits.
func patches(width, height int) int {
	long, short := float64(max(width, height)), float64(min(width, height))
	for edge := min(long, longestEdge); ; edge-- {
		other := max(math.Round(short*edge/long), 1)
		if count := math.Ceil(edge/patchPixels) * math.Ceil(other/patchPixels); count <= maxImageTokens {
			return int(count)
		}
	}
}
