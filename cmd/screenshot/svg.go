package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

const (
	cellWidth, cellHeight = 9, 18
	margin                = 12
	secondsPerFrame       = 5
)

// slideshow shows each frame in turn. A viewer that does not animate, or is asked not to, shows the first.
func slideshow(frames []string) string {
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" `+
		`font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="15" fill="#d7dae0">
<style>
text { white-space: pre }
@keyframes turn { 0%% { opacity: 1 } %.2f%%, 100%% { opacity: 0 } }
@media (prefers-reduced-motion: no-preference) { g { animation: turn %ds step-end infinite } }
</style>
<rect width="100%%" height="100%%" rx="8" fill="#181920"/>
`, columns*cellWidth+2*margin, rows*cellHeight+2*margin, 100/float64(len(frames)), len(frames)*secondsPerFrame)
	opacity := 1
	for i, frame := range frames {
		fmt.Fprintf(&svg, `<g opacity="%d" style="animation-delay: %ds" transform="translate(%d %[3]d)" `+
			`xml:space="preserve" shape-rendering="crispEdges">`+"\n%s</g>\n",
			opacity, i*secondsPerFrame, margin, frame)
		opacity = 0
	}
	return svg.String() + "</svg>\n"
}

// draw places each run of one style by itself, so that the grid holds in any font.
func draw(screen *terminal.Terminal, text string) string {
	var backgrounds, texts strings.Builder
	for y, row := range strings.Split(text, "\n") {
		cells := []rune(row)
		for x, end := 0, 0; x < len(cells); x = end {
			style := screen.Style(x, y)
			for end = x + 1; end < len(cells); end++ {
				if next := screen.Style(end, y); !next.Equal(&style) {
					break
				}
			}
			if style.Bg != nil {
				fmt.Fprintf(&backgrounds, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n",
					x*cellWidth, y*cellHeight, (end-x)*cellWidth, cellHeight, hex(style.Bg))
			}
			run := string(cells[x:end])
			if words := strings.TrimSpace(run); words != "" {
				left, length := (x+strings.Index(run, words))*cellWidth, len([]rune(words))*cellWidth
				fmt.Fprintf(&texts, `<text x="%d" y="%d" textLength="%d"%s>%s</text>`+"\n",
					left, y*cellHeight+14, length, attributes(style), html.EscapeString(words))
			}
		}
	}
	return backgrounds.String() + texts.String()
}

func attributes(style uv.Style) (text string) {
	if style.Fg != nil {
		text = ` fill="` + hex(style.Fg) + `"`
	}
	if style.Attrs&uv.AttrBold != 0 {
		text += ` font-weight="bold"`
	}
	return text
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
