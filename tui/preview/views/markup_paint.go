package views

import (
	"sort"
	"strings"

	"github.com/mcpview/mcpview/tui/preview/page"
)

// maxTag bounds the search for the start of the tag that a canvas begins in.
const maxTag = 4096

// untaggedText is a stretch of markup that holds no tags, whatever it looks like: a comment, a script, CDATA.
type untaggedText struct {
	from, to uint32
	look     page.Look
}

// markupPainter colours any stretch of indented markup at once, and keeps nothing but its untagged stretches.
func markupPainter(text string, untagged []untaggedText) func(page.Canvas) {
	return func(canvas page.Canvas) {
		first := sort.Search(len(untagged), func(i int) bool { return int(untagged[i].to) > canvas.From })
		from := max(canvas.From-maxTag, 0)
		if first > 0 {
			from = max(from, int(untagged[first-1].to))
		}
		from += max(strings.LastIndexByte(text[from:canvas.From], '<'), 0)
		for _, next := range untagged[first:] {
			if int(next.from) >= canvas.To() {
				break
			}
			paintTags(text[:next.from], from, canvas)
			canvas.Fill(int(next.from), int(next.to), next.look)
			from = int(next.to)
		}
		paintTags(text[:canvas.To()], from, canvas)
	}
}

func paintTags(text string, from int, canvas page.Canvas) {
	look, quote := page.Plain, byte(0) // the look of the next letter
	for at := from; at < len(text); at++ {
		own := look
		switch b := text[at]; {
		case quote != 0:
			own = page.String
			if b == quote {
				quote = 0
			}
		case b == '<':
			own, look = page.Punctuation, page.Key
		case look == page.Plain:
		case b == '>':
			own, look = page.Punctuation, page.Plain
		case b == '"' || b == '\'':
			own, quote = page.String, b
		case b == '/' || b == '=':
			own = page.Punctuation
		case b <= ' ':
			look = page.Type
		}
		canvas.Fill(at, at+1, own)
	}
}
