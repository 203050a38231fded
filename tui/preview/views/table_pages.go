package views

import (
	"strings"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// WithPages returns the input with the pages that follow it, for the table views to show as one.
func (in *Input) WithPages(later []resource.Part) *Input {
	paged := *in
	paged.laterPages = later
	return &paged
}

// tableText returns the text of all pages as one table: one JSON array, or lines beneath one header.
// It starts with the first page's own lines.
func (in *Input) tableText() string {
	if len(in.laterPages) == 0 || in.Partial {
		return in.Text
	}
	const space = " \t\r\n"
	first, isArray := strings.CutSuffix(strings.TrimRight(in.Text, space), "]")
	isArray = isArray && isObjectArray(in)
	header, _, _ := strings.Cut(in.Text, "\n")
	pieces := []string{in.Text}
	if isArray {
		pieces[0] = strings.TrimRight(first, space)
	}
	for _, part := range in.laterPages {
		text, _ := content.Decode(part)
		if !isArray {
			pieces = append(pieces, "\n", strings.TrimPrefix(text, header+"\n"))
			continue
		}
		text = strings.TrimSuffix(strings.TrimPrefix(strings.Trim(text, space), "["), "]")
		text = strings.Trim(text, space)
		if text != "" {
			pieces = append(pieces, ",\n", text)
		}
	}
	if isArray {
		pieces = append(pieces, "]")
	}
	return strings.Join(pieces, "")
}
