package wirelog

import (
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/secrets"
)

// Writer adds the entries of one connection to a Log, with its secrets masked. The zero value writes nothing.
type Writer struct {
	// Log may be nil.
	Log    *Log
	Server string
	Masker secrets.Masker

	stderr lineMasker
}

// longestSecret is how far past a cut a text is masked.
const longestSecret = 4096

// Write fills in the time and the server, masks the text and cuts it to MaxText.
func (w *Writer) Write(entry Entry) {
	if w.Log == nil {
		return
	}
	entry.Time, entry.Server, entry.Method = time.Now(), w.Masker.Mask(w.Server), Clip(entry.Method, 100)
	text := entry.Text[:min(len(entry.Text), MaxText+longestSecret)]
	if entry.Kind == Stderr {
		text = w.stderr.mask(text)
	}
	entry.Text, entry.URI = w.Excerpt(maskContents(text, entry.URI), MaxText), ""
	w.Log.add(entry)
}

// Excerpt is the start of a server's text. It masks before it cuts, so that no secret is left half shown.
func (w *Writer) Excerpt(text string, limit int) string {
	return Clip(w.Masker.Mask(text[:min(len(text), limit+longestSecret)]), limit)
}

// Clip cuts text to limit bytes. It copies, so that the start of a large message does not keep all of it in memory.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
