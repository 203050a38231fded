package paint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// SimplifyEmoji replaces each emoji that is made of several characters with its first, padded to the same width.
//
// It is for terminals that have not agreed to measure whole graphemes. They give "❤" with a variation selector one
// cell or two, and a joined emoji up to eight, so all that follows it on the line would be out of place.
func SimplifyEmoji(screen string) string {
	if !strings.ContainsFunc(screen, modifiesEmoji) {
		return screen
	}
	var out strings.Builder
	for screen != "" {
		cluster, width := ansi.FirstGraphemeCluster(screen, ansi.GraphemeWidth)
		screen = screen[len(cluster):]
		first, size := utf8.DecodeRuneInString(cluster)
		// A joiner after a letter is part of its word, as in Persian or Hindi.
		isEmoji := !unicode.IsLetter(first) || strings.ContainsRune(cluster, emojiSelector)
		if isEmoji && strings.ContainsFunc(cluster[size:], modifiesEmoji) {
			cluster = cluster[:size] + strings.Repeat(" ", max(0, width-cells(cluster[:size])))
		}
		out.WriteString(cluster)
	}
	return out.String()
}

const (
	joiner                      = '\u200d'
	textSelector, emojiSelector = '\ufe0e', '\ufe0f'
	firstSkinTone, lastSkinTone = '\U0001f3fb', '\U0001f3ff'
)

func modifiesEmoji(r rune) bool {
	return r == joiner || r == textSelector || r == emojiSelector || r >= firstSkinTone && r <= lastSkinTone
}
