package wirelog

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/secrets"
	"github.com/mcpview/mcpview/client/support/lenient"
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

// maxName bounds a method and an id, which a server chooses.
const maxName = 100

// Write fills in the time and the server, masks the text and cuts it to MaxText. The file gets up to MaxMessage.
func (w *Writer) Write(entry Entry) {
	if w.Log == nil {
		return
	}
	entry.Time, entry.Server, entry.Method = time.Now(), w.Masker.Mask(w.Server), Clip(entry.Method, maxName)
	entry.ID = w.idOf(entry.ID)
	if entry.Members != nil && w.Log.keepsMessages.Load() {
		entry.message = w.newMessage(entry)
	}
	if w.Log.isBrief && !w.Log.keepsMessages.Load() && (entry.Kind == Request || entry.Kind == Reply) {
		entry.Text, entry.URI = "", ""
	}
	limit := MaxText
	if w.Log.hasFile {
		limit = MaxMessage
	}
	text := entry.Text[:min(len(entry.Text), limit+longestSecret)]
	if entry.Kind == Stderr {
		text = w.stderr.mask(text)
	}
	text = w.Masker.Mask(maskContents(text, entry.URI))
	var line []byte
	if w.Log.hasFile {
		line = entry.line(Clip(text, limit), len(text) > limit || len(entry.Text) > limit+longestSecret)
	}
	entry.Text, entry.URI, entry.Members = Clip(text, MaxText), "", nil
	w.Log.add(entry, line)
}

// idOf makes an id short and valid JSON, whatever a server has sent as one.
func (w *Writer) idOf(id lenient.Value) lenient.Value {
	switch {
	case id.Absent():
		return ""
	case len(id) <= maxName && jsontext.Value(id).Kind() == '0' && jsontext.Value(id).IsValid():
		return lenient.Value(strings.Clone(string(id)))
	}
	return lenient.Quote(w.Excerpt(id.Word(), maxName))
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
