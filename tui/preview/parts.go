package preview

import (
	"cmp"
	"slices"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/tui/preview/views"
)

// The pane's parts are a reading's own, followed by any structured content. A
// prompt is one part that holds all its messages, followed by those that are not plain text.

func isPrompt(reading *resource.Reading) bool {
	return len(reading.Parts) > 0 && reading.Parts[0].Role != ""
}

func attachments(reading *resource.Reading) []resource.Part {
	isPlainText := func(part resource.Part) bool { return !part.Blob && part.URI == "" }
	return slices.DeleteFunc(slices.Clone(reading.Parts), isPlainText)
}

func partCount(reading *resource.Reading) int {
	switch {
	case isPrompt(reading):
		return 1 + len(attachments(reading))
	case len(reading.Structured) > 0:
		return len(reading.Parts) + 1
	}
	return max(len(reading.Parts), 1)
}

func isStructured(reading *resource.Reading, index int) bool {
	return len(reading.Structured) > 0 && index == len(reading.Parts)
}

// partOf returns a part, or an empty one if there is no such part. A missing URI or type is the document's.
func partOf(doc Document, reading *resource.Reading, index int) (part resource.Part) {
	switch {
	case index >= partCount(reading):
	case isPrompt(reading) && index == 0:
		return resource.Part{MIMEType: "text/plain", Data: views.Transcript(reading.Parts)}
	case isPrompt(reading):
		return attachments(reading)[index-1]
	case isStructured(reading, index):
		return resource.Part{MIMEType: "application/json", Data: string(reading.Structured)}
	case index < len(reading.Parts):
		part = reading.Parts[index]
	}
	part.URI = cmp.Or(part.URI, doc.URI)
	if part.URI == doc.URI {
		part.MIMEType = cmp.Or(part.MIMEType, doc.MIMEType)
	}
	return part
}
