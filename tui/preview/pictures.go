package preview

import (
	"context"

	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
)

// The pictures in a document, such as a notebook's, follow it as further parts. How many there are is known only
// once the document has been rendered.

// canHavePictures reports whether a reading is one document and nothing else.
func canHavePictures(reading *resource.Reading) bool {
	return partCount(reading) == 1 && !isPrompt(reading)
}

// picturesOf converts a reading's document, which may be slow.
func (r *request) picturesOf(ctx context.Context, reading *resource.Reading) []resource.Part {
	if old := r.pictures; old.of == reading {
		return old.parts
	}
	text, _ := document.Convert(ctx, partOf(r.doc, reading, 0), document.Options{Name: r.doc.Name})
	return text.Pictures // a document that can no longer be read has none
}

// pictures are those of one version of a document.
type pictures struct {
	of    *resource.Reading
	parts []resource.Part
}

// partIn returns the part that is asked for, of one version.
func (r *request) partIn(ctx context.Context, reading *resource.Reading) resource.Part {
	if r.part == 0 || !canHavePictures(reading) {
		return partOf(r.doc, reading, r.part)
	}
	if parts := r.picturesOf(ctx, reading); r.part <= len(parts) {
		return parts[r.part-1]
	}
	return resource.Part{}
}

// partCount counts the parts of a version of the document on the screen, with its pictures.
func (m *Model) partCount(reading *resource.Reading) int {
	if canHavePictures(reading) {
		return 1 + len(m.pictures.parts)
	}
	return partCount(reading)
}
