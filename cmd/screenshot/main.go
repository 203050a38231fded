// Command screenshot runs mcpview's demo in a terminal emulator and draws a few
// of its screens as the README's picture. Run it from the repository's root.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/cmd/internal/terminal"
)

const (
	picture       = "docs/screenshot.svg"
	columns, rows = 112, 32
)

// step is some keys, and the words that the screen then has.
type step struct {
	keys    string
	awaited []string
	isShown bool
}

// tour shows the token map beside a live diff, then a document, and then the context.
var tour = []step{
	{awaited: []string{"● live"}},
	{keys: "t", awaited: []string{"Tokens · ~"}},
	{keys: "= / b u r s t enter space esc", awaited: []string{"context: 1"}},
	{keys: "/ p l a n enter space esc", awaited: []string{"context: 2"}},
	{keys: "/ s t a t u s enter space esc", awaited: []string{"context: 3", "versions"}},
	{keys: "d", awaited: []string{"Preview · Diff", "@@", " lines"}, isShown: true},
	{keys: "esc / p l a n enter esc", awaited: []string{"Preview · Word", "Timeline", " lines"}, isShown: true},
	{keys: "b B 1 k enter", awaited: []string{"1,000", "<documents>", "H serve"}, isShown: true},
}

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
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", program, "./cmd/mcpview")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building: %w\n%s", err, out)
	}
	demo := exec.Command(program, "demo")
	demo.Env = []string{"HOME=" + home, "COLORTERM=truecolor"}
	screen, err := terminal.Start(demo, terminal.Options{Width: columns, Height: rows})
	if err != nil {
		return err
	}
	defer screen.Close()

	var frames []string
	for _, step := range tour {
		frame, err := step.play(screen)
		if err != nil {
			return err
		}
		if step.isShown {
			frames = append(frames, frame)
		}
	}
	return os.WriteFile(picture, []byte(slideshow(frames)), 0o644)
}

// play presses the step's keys, and draws the screen once it has settled.
func (s step) play(screen *terminal.Terminal) (frame string, err error) {
	screen.Press(strings.Fields(s.keys)...)
	err = screen.WaitUntil(fmt.Sprintf("the screen shows %q", s.awaited), func(text string) bool {
		lacks := func(words string) bool { return !strings.Contains(text, words) }
		if slices.ContainsFunc(s.awaited, lacks) || !lacks("counting") || !lacks("tokens…") {
			return false
		}
		frame = draw(screen, text)
		return screen.Screen() == text // or the frame has parts of two screens
	})
	return frame, err
}
