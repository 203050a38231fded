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
	item.From, item.To = 0, 0
	item.Fixed = &resource.Reading{Parts: []resource.Part{{MIMEType: "text/plain", Data: end.Text}}}
	return item
}
