// Command screenshot runs mcpview's demo in a terminal emulator and draws the
// screen as the README's picture. Run it from the repository's root.
package main

import (
	"fmt"
	"html"
	"image/color"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

const (
	picture               = "docs/screenshot.svg"
	columns, rows         = 112, 32
	cellWidth, cellHeight = 9, 18
	margin                = 12
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	home, err := os.MkdirTemp("", "mcpview-screenshot-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	program := filepath.Join(home, "mcpview")
	if out, err := exec.Command("go", "build", "-o", program, "./cmd/mcpview").CombinedOutput(); err != nil {
		return fmt.Errorf("building: %w\n%s", err, out)
	}
	demo := exec.Command(program, "demo")
	demo.Env = []string{"HOME=" + home, "COLORTERM=truecolor"}
	screen, err := terminal.Start(demo, terminal.Options{Width: columns, Height: rows})
	if err != nil {
		return err
	}
	defer screen.Close()

	if err := screen.Wait("● live"); err != nil {
		return err
	}
	screen.Press("space", "space", "k", "k")
	var svg string
	err = screen.WaitUntil("the document has changed, and is counted", func(text string) bool {
		svg = draw(screen, text)
		counted := strings.Contains(text, "context: 2") && !strings.Contains(text, "tokens…")
		return strings.Contains(text, "3 versions") && counted
	})
	if err != nil {
		return err
	}
	return os.WriteFile(picture, []byte(svg), 0o644)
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
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" `+
		`font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="15" fill="#d7dae0">
<style>text { white-space: pre }</style>
<rect width="100%%" height="100%%" rx="8" fill="#181920"/>
<g transform="translate(%d %[3]d)" xml:space="preserve" shape-rendering="crispEdges">
%s%s</g>
</svg>
`, columns*cellWidth+2*margin, rows*cellHeight+2*margin, margin, &backgrounds, &texts)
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
