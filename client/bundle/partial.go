package bundle

import (
	"cmp"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

// omissions is what a server says that a reading lacks.
type omissions struct {
	nextPage                 string
	rowsBefore, bytesDropped int64
}

func omissionsOf(reading *resource.Reading) (o omissions) {
	for _, part := range reading.Parts {
		if !resource.MayBePartial(part.Meta) {
			continue
		}
		meta := resource.ParseMeta(part.Meta)
		o.nextPage = cmp.Or(o.nextPage, meta.Next)
		o.rowsBefore = max(o.rowsBefore, meta.Offset)
		o.bytesDropped = max(o.bytesDropped, meta.Dropped)
	}
	return o
}

// lostStart says how much of a stream's start is gone, or is "".
func (o omissions) lostStart() string {
	if o.bytesDropped == 0 {
		return ""
	}
	return "its first " + content.Size(o.bytesDropped) + " were dropped"
}

// NextPage is the URI of the page that follows a reading, or "".
func NextPage(reading *resource.Reading) string { return omissionsOf(reading).nextPage }

// Missing says what the server left out of a reading, or "" if it is whole.
func Missing(reading *resource.Reading) string {
	o := omissionsOf(reading)
	switch {
	case o.nextPage != "":
		return "this is one page; the next is " + secrets.Masked(o.nextPage)
	case o.rowsBefore > 0:
		return "this is the last page; it starts after " + content.Count(o.rowsBefore, "row")
	}
	return o.lostStart()
}
