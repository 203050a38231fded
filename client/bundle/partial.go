package bundle

import (
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

// NextPage is the URI of the page that follows a reading, or "".
func NextPage(reading *resource.Reading) string {
	for _, part := range reading.Parts {
		if next := resource.ParseMeta(part.Meta).Next; next != "" {
			return next
		}
	}
	return ""
}

// lostStart says how much of a stream's start is gone, or is "".
func lostStart(reading *resource.Reading) string {
	for _, part := range reading.Parts {
		if dropped := resource.ParseMeta(part.Meta).Dropped; dropped > 0 {
			return "its first " + content.Size(dropped) + " were dropped"
		}
	}
	return ""
}

// Missing says what the server left out of a reading, or "" if it is whole.
func Missing(reading *resource.Reading) string {
	if next := NextPage(reading); next != "" {
		return "this is one page; the next is " + secrets.Masked(next)
	}
	for _, part := range reading.Parts {
		if offset := resource.ParseMeta(part.Meta).Offset; offset > 0 {
			return "this is the last page; it starts after " + content.Count(offset, "row")
		}
	}
	return lostStart(reading)
}
