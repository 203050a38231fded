package bundle

import (
	"image"
	"image/png"
	"strings"
	"testing"

	"github.com/mcpview/mcpview/client/resource"
)

func imageItem(t *testing.T, width, height int) Item {
	var data strings.Builder
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	reading := &resource.Reading{Parts: []resource.Part{{Data: data.String(), Blob: true}}}
	return Item{Resource: resource.Resource{URI: "img://a.png"}, Fixed: reading}
}

func TestAnImageIsCountedByItsPixels(t *testing.T) {
	item := imageItem(t, 960, 540)
	if cost, err := Count(t.Context(), item, item.Fixed); err != nil || cost != (Cost{700, true}) {
		t.Errorf("%+v: %v", cost, err)
	}
	for _, c := range [][3]int{{1, 1, 1}, {29, 28, 2}, {3840, 2160, 4784}, {9000, 9000, 4761}, {1 << 30, 1, 92}} {
		if got := patches(c[0], c[1]); got != c[2] {
			t.Errorf("%v: %d", c, got)
		}
	}
}
