package views

import (
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/tui/preview/page"
)

// indenter puts each tag on a line of its own, spelt as in the source. An
// element that holds only one line of text stays on one line.
type indenter struct {
	out   strings.Builder
	limit int
	open  []string
	// inline is set while nothing but text, if any, has followed a start tag.
	inline   bool
	text     string
	untagged []untaggedText
}

func newIndenter(source string) *indenter {
	w := &indenter{limit: content.MaxLaidOut(len(source))}
	w.out.Grow(len(source) + len(source)/2)
	return w
}

// lines writes a piece of source at the current depth, keeping its own indentation after the first line.
func (w *indenter) lines(piece string) {
	margin := "" // that of the first indented line
	for line := range strings.Lines(piece) {
		if skipSpace(line) == "" {
			continue
		}
		if margin == "" {
			margin = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		if w.out.Len() > w.limit {
			return
		}
		if w.out.Len() > 0 {
			w.out.WriteByte('\n')
		}
		for range w.open {
			w.out.WriteString("  ")
		}
		w.out.WriteString(strings.TrimRight(strings.TrimPrefix(line, margin), " \t\r\n"))
	}
}

// leaf writes any waiting text, and then a piece that has no children: a tag, a comment or a declaration.
func (w *indenter) leaf(piece string) {
	w.writeText(w.lines)
	w.inline = false
	from := w.out.Len()
	w.lines(piece)
	if strings.HasPrefix(piece, "<!") || strings.HasPrefix(piece, "<?") {
		w.untagged = append(w.untagged, untaggedText{uint32(from), uint32(w.out.Len()), page.Comment})
	}
}

// writeText writes the text that has been waiting.
func (w *indenter) writeText(write func(string)) {
	from := w.out.Len()
	write(w.text)
	if strings.Contains(w.text, "<") {
		w.untagged = append(w.untagged, untaggedText{uint32(from), uint32(w.out.Len()), page.Plain})
	}
	w.text = ""
}

func (w *indenter) start(name, tag string) {
	w.leaf(tag)
	w.open, w.inline = append(w.open, name), true
}

func (w *indenter) characters(text string) {
	if w.text != "" {
		w.leaf("")
	}
	w.text = text
}

// end closes the elements from depth inwards.
func (w *indenter) end(depth int, tag string) {
	if w.inline && depth == len(w.open)-1 && !strings.Contains(w.text, "\n") {
		w.writeText(func(text string) { w.out.WriteString(text) })
		w.out.WriteString(tag)
		tag = ""
	}
	w.leaf("")
	w.open = w.open[:depth]
	w.lines(tag)
}

func (w *indenter) err() error {
	switch {
	case len(w.open) > content.MaxDepth:
		return content.ErrTooDeep
	case w.out.Len() > w.limit:
		return content.ErrExpands
	}
	return nil
}

func (w *indenter) page(title, source string) *page.Page {
	w.leaf("")
	laidOut := w.out.String()
	text := page.NewText(laidOut)
	text.Painter = markupPainter(laidOut, w.untagged)
	return (&page.Page{Title: title, Body: text, SourceLines: reindentedSourceLines(source, text)}).Numbered()
}
