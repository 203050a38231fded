package bundle

import (
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

// End is the item that holds only what is left of a log among Bundle.Cut.
func (d *Document) End() Item {
	item, end := d.Item, d.sections[0]
	rows := strings.Count(strings.TrimSuffix(end.Text, "\n"), "\n")
	if rows > 0 {
		item.From, item.To = end.firstLine, end.firstLine+rows
		return item
	}
	// A last line that was too long is cut within itself, which no range can say.
	return d.AsFixedText()
}

// AsFixedText is an item that holds the document's text as it is now, and nothing else of its resource.
func (d *Document) AsFixedText() Item {
	item := d.Item
	item.From, item.To, item.Form, item.Fixed = 0, 0, Raw, &resource.Reading{}
	item.Resource.MIMEType, item.isShownText = "text/plain", true
	for _, section := range d.sections {
		item.Fixed.Parts = append(item.Fixed.Parts, resource.Part{MIMEType: "text/plain", Data: section.Text})
	}
	return item
}
