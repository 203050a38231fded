package paint_test

import (
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcpview/mcpview/tui/paint"
)

func TestSimplifiedEmojiAreAsWideByEitherMeasure(t *testing.T) {
	for text, want := range map[string]string{
		"a ⚠\ufe0f b":       "a ⚠  b",
		"ℹ\ufe0f|":          "ℹ |",
		"1\ufe0f\u20e3|":    "1 |",
		"❤\ufe0e|":          "❤|",
		"👩🏽\u200d💻|":        "👩|",
		"🏳\ufe0f\u200d🌈|":   "🏳 |",
		"\x1b[1m✔\ufe0f 日本": "\x1b[1m✔  日本",
		"🙂 e\u0301":         "🙂 e\u0301",
	} {
		got, width := paint.SimplifyEmoji(text), ansi.StringWidth(text)
		if got != want || ansi.StringWidth(got) != width || ansi.StringWidthWc(got) != width {
			t.Errorf("%+q, %d wide, became %+q", text, width, got)
		}
	}
}

func TestAJoinerInAWordIsKept(t *testing.T) {
	if word := "क्\u200dष"; paint.SimplifyEmoji(word) != word {
		t.Errorf("it became %+q", paint.SimplifyEmoji(word))
	}
}
