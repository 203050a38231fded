package page

import (
	"image/color"
	"math"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/themes"
)

const (
	basicColours = 16
	// minContrast is the ratio of brightness below which text is too close to its background to be noticed.
	minContrast = 1.8
)

var black, white = color.RGBA{A: 255}, color.RGBA{R: 255, G: 255, B: 255, A: 255}

// Legible returns the style that a text's colour codes ask for, with another colour where that would conceal it.
func Legible(asked content.TextStyle, theme *themes.Theme) themes.Style {
	style := themes.Style{
		Foreground: terminalColour(asked.Foreground), Background: terminalColour(asked.Background),
		Bold: asked.Bold, Italic: asked.Italic, Underline: asked.Underline, Reverse: asked.Reverse,
	}
	// A theme may leave these to the terminal, of which only the darkness is known.
	screen := themes.Style{Foreground: black, Background: white}
	if theme.Dark {
		screen = themes.Style{Foreground: white, Background: black}
	}
	screen = theme.Text.Over(screen)

	switch basic, isBasic := style.Foreground.(ansi.BasicColor); {
	case style.Background != nil:
		if contrast(style.Over(screen).Foreground, style.Background) < minContrast {
			style.Foreground = blackOrWhiteOn(style.Background)
		}
	case style.Foreground == nil:
		if asked.Faint {
			style.Foreground = theme.Muted.Foreground
		}
	case isBasic:
		// A terminal's own hues suit its background, but any of its greys may be that background.
		switch basic {
		case ansi.BrightBlack:
			style.Foreground = theme.Muted.Foreground
		case ansi.Black, ansi.White, ansi.BrightWhite:
			style.Foreground = nil
		}
	case contrast(style.Foreground, screen.Background) < minContrast,
		contrast(style.Foreground, theme.Cursor.Over(screen).Background) < minContrast:
		style.Foreground = theme.Muted.Foreground
	}
	return style
}

func terminalColour(colour content.Colour) color.Color {
	switch {
	case colour.Kind == content.TrueColour:
		return color.RGBA{R: colour.Red, G: colour.Green, B: colour.Blue, A: 255}
	case colour.Kind == content.DefaultColour:
		return nil
	case colour.Index < basicColours:
		return ansi.BasicColor(colour.Index)
	}
	return ansi.IndexedColor(colour.Index)
}

func blackOrWhiteOn(background color.Color) color.Color {
	if contrast(black, background) > contrast(white, background) {
		return black
	}
	return white
}

// contrast is the ratio that WCAG defines, from 1 to 21, with a plain gamma curve.
func contrast(a, b color.Color) float64 {
	brightness := func(colour color.Color) float64 {
		linear := func(channel uint32) float64 { return math.Pow(float64(channel)/0xffff, 2.2) }
		red, green, blue, _ := colour.RGBA()
		return 0.2126*linear(red) + 0.7152*linear(green) + 0.0722*linear(blue) + 0.05
	}
	first, second := brightness(a), brightness(b)
	return max(first, second) / min(first, second)
}
