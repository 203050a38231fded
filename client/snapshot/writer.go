package snapshot

import (
	"encoding/base64"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
)

const (
	flushAbove = 128 << 10
	// bytesPerLine is a multiple of 3, so that base64 pads only the last line of a blob.
	bytesPerLine = 3 << 12
)

// Writer writes a snapshot in the order of its calls. After a failure it writes no more, and Err and End report that.
type Writer struct {
	out     io.Writer
	pending []byte
	sum     uint32
	err     error
}

// NewWriter starts a snapshot. Unread and Gaps are not stored here, since they follow from the rest.
func NewWriter(out io.Writer, about *resource.Snapshot) *Writer {
	w := &Writer{out: out}
	first := header{formatName, Version, about.Masked, about.Local, about.Files, about.Patterns, about.Where}
	w.pending = append(append(w.pending, lenient.Encode(first)...), '\n')
	w.line(serverLine, lenient.Encode(identity{about.Name, about.Version, about.Protocol, about.Capabilities}))
	for line := range strings.Lines(about.Instructions) {
		w.quotedLine(instructionsLine, line)
	}
	return w
}

// Entry adds an entry of a listing, as valid JSON on one line. Resources must come in the byte order of their URIs,
// each followed by its Contents or by Unread.
func (w *Writer) Entry(kind Kind, entry string) { w.line(kind, lenient.Value(entry)) }

// Page starts a further page of the last resource. Its Contents or Unread must follow.
func (w *Writer) Page(uri string) { w.quotedLine(pageLine, uri) }

// Contents adds what a read of uri gave.
func (w *Writer) Contents(uri string, parts []resource.Part) {
	for _, part := range parts {
		var about lenient.Object
		add := func(isWanted bool, name string, value lenient.Value) {
			if isWanted {
				about = append(about, lenient.Member{Name: name, Value: value})
			}
		}
		add(part.URI != uri, "uri", lenient.Quote(part.URI))
		add(part.MIMEType != "", "mimeType", lenient.Quote(part.MIMEType))
		add(part.Blob, "blob", "true")
		add(part.Link, "link", "true")
		add(len(part.Meta) > 0, "_meta", lenient.Value(part.Meta))
		w.line(partLine, about.Value())
		if part.Blob {
			w.binary(part.Data)
			continue
		}
		for line := range strings.Lines(part.Data) {
			if utf8.ValidString(line) {
				w.quotedLine(textLine, line)
			} else {
				w.binary(line)
			}
		}
	}
}

// Unread records why there are no Contents.
func (w *Writer) Unread(why Failure) { w.line(unreadLine, lenient.Encode(why)) }

// Incomplete records why a listing lacks entries.
func (w *Writer) Incomplete(list Kind, why string) {
	w.line(incompleteLine, lenient.Encode(gap{list, why}))
}

// Err is the failure so far.
func (w *Writer) Err() error { return w.err }

// End writes the last line, without which the file counts as cut.
func (w *Writer) End() error {
	w.flush()
	w.pending = fmt.Appendf(w.pending, `{"%s":"%s","crc32c":"%08x"}`+"\n", endLine, formatName, w.sum)
	w.flush()
	return w.err
}

func (w *Writer) binary(data string) {
	for piece := range slices.Chunk([]byte(data), bytesPerLine) {
		w.startLine(base64Line)
		w.pending = append(base64.StdEncoding.AppendEncode(append(w.pending, '"'), piece), '"')
		w.finishLine()
	}
}

func (w *Writer) line(kind Kind, value lenient.Value) {
	w.startLine(kind)
	w.pending = append(w.pending, value...)
	w.finishLine()
}

func (w *Writer) quotedLine(kind Kind, text string) {
	w.startLine(kind)
	w.pending, _ = jsontext.AppendQuote(w.pending, text) // Its only error reports that it replaced invalid UTF-8.
	w.finishLine()
}

func (w *Writer) startLine(kind Kind) {
	w.pending = append(append(append(w.pending, `{"`...), kind...), `":`...)
}

func (w *Writer) finishLine() {
	w.pending = append(w.pending, "}\n"...)
	if len(w.pending) > flushAbove {
		w.flush()
	}
}

func (w *Writer) flush() {
	if w.err == nil {
		w.sum = addToSum(w.sum, w.pending)
		_, w.err = w.out.Write(w.pending)
	}
	w.pending = w.pending[:0]
}
