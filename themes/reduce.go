package themes

import (
	"image/color"

	"github.com/charmbracelet/x/ansi"
)

// ReduceTo256 gives each role the nearest of xterm's 256 colours. The renderer's
// own choice goes by hue, and so turns a dark blue-grey into a bright teal.
func (t *Theme) ReduceTo256() {
	// The tints beneath a diff become greys, so the words that differ take the colours of their signs.
	if t.AddedWord.Foreground == nil && t.RemovedWord.Foreground == nil {
		t.AddedWord.Foreground, t.AddedWord.Background = t.Added.Foreground, t.AddedLine.Background
		t.RemovedWord.Foreground, t.RemovedWord.Background = t.Removed.Foreground, t.RemovedLine.Background
	}
	for _, style := range t.roles() {
		style.Foreground, style.Background = nearest(style.Foreground), nearest(style.Background)
	}
}

func nearest(colour color.Color) color.Color {
	if _, exact := colour.(color.RGBA); !exact {
		return colour
	}
	const firstFixed = 16 // the colours before this one are whatever the user has set
	palette := make(color.Palette, 0, 256-firstFixed)
	for index := firstFixed; index < 256; index++ {
		palette = append(palette, ansi.IndexedColor(index))
	}
	return palette.Convert(colour)
}
