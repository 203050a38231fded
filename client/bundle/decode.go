package bundle

import (
	"context"
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/document"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

// decodedPart is a part with its text, if it has any.
type decodedPart struct {
	resource.Part
	text   string
	isText bool
	// firstLine numbers the text's first line, and lines counts them.
	firstLine, lines int
	// convertedFrom names the format, if text is not simply the part's own. converted has a document's places.
	convertedFrom string
	converted     document.Text
	// lost says what of a document could not be read as text, or is "".
	lost string
	// knownSecrets are those in text that could be told only before it was converted. They are in order.
	knownSecrets []secrets.Match
}

// decode gives each part's text as a context has it. That is decodeDocuments, with a whole table as CSV.
// A range is of the lines that a search or the preview showed, so it is not converted.
func decode(ctx context.Context, item Item, reading *resource.Reading) []decodedPart {
	parts, line := decodeDocuments(ctx, item, reading), 1
	for i := range parts {
		parts[i].firstLine, parts[i].lines = line, content.CountLines(parts[i].text)
		line += parts[i].lines
	}
	if len(parts) == 1 && item.Form != Raw && item.From == 0 {
		parts[0].convertTable()
	}
	return parts
}

// decodeDocuments gives each part's text, which for a document is what the item's Form makes of it.
// It counts no lines.
func decodeDocuments(ctx context.Context, item Item, reading *resource.Reading) []decodedPart {
	options := document.Options{Name: item.Resource.Name, Raw: item.Form == Raw, Readable: item.Form == Readable}
	parts := make([]decodedPart, len(reading.Parts))
	for i, part := range reading.Parts {
		text, err := document.Convert(ctx, part, options)
		lost := strings.Join(text.Notes, "; ")
		if err != nil {
			lost = err.Error()
		}
		parts[i] = decodedPart{
			Part: part, text: text.Content, isText: text.IsText, convertedFrom: text.Format,
			converted: text, lost: lost,
		}
	}
	return parts
}

// unconverted is the part with the text that its server sent.
func (d decodedPart) unconverted() decodedPart {
	if d.convertedFrom != "" {
		d.text, d.isText = content.Decode(d.Part)
	}
	return d
}

// offsetOf is where a line starts in the part's text, or the nearer end if the line is in another part.
func (d decodedPart) offsetOf(line int) int {
	return len(d.text) - len(content.AfterLines(d.text, min(line-d.firstLine, d.lines)))
}
